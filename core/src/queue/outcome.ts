/** How a handler says that its run ended. Returning nothing means `done`. */
export type Outcome<Carry = never> = { carry?: Carry; reason?: string } &
  /** In a workflow, `output` is stored as JSON for the later steps. */
  (
    | { type: 'done'; output?: unknown }
    /** Costs an attempt. The job waits its backoff, or `afterMs` if given. */
    | { type: 'retry'; afterMs?: number }
    /** Fails at once, whatever attempts are left. */
    | { type: 'abandon' }
    /** Comes back at `until`, at no attempt. */
    | { type: 'snooze'; until: number }
    /** Goes back at no attempt, and ends the drain that started it. */
    | { type: 'interrupted' }
  );

/** An outcome, or one of the ends that only Lull's own tasks and recovery report. */
export type Ending<Carry = never> = {
  /** With `snooze`: the job becomes `delegated`, and is not claimed again. */
  delegates?: true;
  exitCode?: number | null;
  outputBytes?: number;
  stamp?: string | undefined;
  /** A step's output as JSON text. */
  result?: string | undefined;
} & (Outcome<Carry> | { type: 'lost' | 'unstarted'; carry?: Carry; reason: string });

/** An ending with its carry as JSON. */
export type StoredEnding = Ending<string>;
