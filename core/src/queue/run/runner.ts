import type { RunOutcome } from '../../contract/index.ts';
import { renew, type Claim } from '../claim/claims.ts';
import type { Consumer } from '../claim/consumer.ts';
import { Dispatcher, type Assignment } from '../claim/dispatcher.ts';
import type { QueueContext } from '../context.ts';
import { isStandalone } from '../events.ts';
import type { Handlers, Registration, Work } from '../handlers.ts';
import type { StoredEnding } from '../outcome.ts';
import type { PriorityOrder } from '../priority-picker.ts';
import type { Owners } from '../store/owners.ts';
import { recordLosses, type RecoveredJob } from '../store/recovery-log.ts';
import { ActiveRun, BARE_SUCCESS } from './active-run.ts';
import { settle, settleBareSuccesses } from './settle.ts';

const PROGRESS_DELAY_MS = 250;

export interface RunnerOptions {
  priorities: PriorityOrder;
  /** Asks for a call of `renewLeases` by this time. */
  renewBy: (at: number) => void;
}

interface Slot {
  run: ActiveRun;
  demand: Consumer | null;
  /** Set when the handler has returned. The slot is kept until that is committed. */
  ending: StoredEnding | 'left' | null;
  returned: Promise<void>;
}

/** Runs jobs for whoever demands it. Each step settles all that have ended and refills the slots, in one commit. */
export class Runner {
  readonly #context: QueueContext;
  readonly #handlers: Handlers;
  readonly #owners: Owners;
  readonly #dispatcher: Dispatcher;
  readonly #renewBy: RunnerOptions['renewBy'];
  readonly #slots = new Map<number, Slot>();
  /** The demands that wait to hear of runs on workers, by run. */
  readonly #away = new Map<number, Consumer>();
  #demands: Consumer[] = [];
  #stepDue: NodeJS.Immediate | undefined;

  constructor(context: QueueContext, handlers: Handlers, owners: Owners, options: RunnerOptions) {
    this.#context = context;
    this.#handlers = handlers;
    this.#owners = owners;
    this.#dispatcher = new Dispatcher(context, handlers, options.priorities);
    this.#renewBy = options.renewBy;
  }

  get runs(): ActiveRun[] {
    return [...this.#slots.values()].map((slot) => slot.run);
  }

  find(runId: number): ActiveRun | undefined {
    return this.#slots.get(runId)?.run;
  }

  /** Resolves when the run's handler has returned. */
  returned(run: ActiveRun): Promise<void> {
    return this.#slots.get(run.claim.runId)?.returned ?? Promise.resolve();
  }

  /** The newest demand is served first, so a drain goes before the standing order. */
  add(demand: Consumer): void {
    this.#demands = [demand, ...this.#demands];
    this.wake();
  }

  remove(demand: Consumer): void {
    this.#demands = this.#demands.filter((other) => other !== demand);
    for (const [runId, waiting] of this.#away) if (waiting === demand) this.#away.delete(runId);
  }

  /** A run on a worker has been settled, which makes room for another. */
  noteSettledOnWorker(runId: number, jobId: number, outcome: RunOutcome): void {
    this.#away.get(runId)?.ended?.(jobId, outcome, true);
    this.#away.delete(runId);
    this.wake();
  }

  /** Takes over a run whose process outlived its engine. */
  adopt(claim: Claim, registration: Registration, resume: Work<unknown, unknown>): ActiveRun {
    return this.#start(claim, registration, resume, null);
  }

  /** Steps on the next turn of the event loop, by when more runs may have ended and can share the commit. */
  wake(): void {
    if (this.#stepDue || (this.#demands.length === 0 && this.#slots.size === 0)) return;
    this.#stepDue = setImmediate(() => {
      this.#stepDue = undefined;
      try {
        this.step();
      } catch {
        // The demands have been told, and the endings are kept for the next step.
      }
    });
  }

  /** Answers with how many runs it settled and started. */
  step(): number {
    const ended = [...this.#slots.values()].filter((slot) => slot.ending !== null);
    if (ended.length === 0 && this.#demands.length === 0) return 0;
    try {
      const now = this.#context.now();
      const ownerId = this.#owners.register();
      const assignments = this.#context.catalog.transact(() => {
        this.#settle(ended);
        return this.#dispatcher.fill(this.#demands, this.#taken(), ownerId, now);
      });
      for (const slot of ended) this.#release(slot);
      for (const assignment of assignments) this.#begin(assignment);
      for (const demand of this.#demands) if (demand.stepped?.(now)) this.remove(demand);
      return ended.length + assignments.length;
    } catch (error) {
      // A wake for a job that the rolled-back step made ready would repeat the step without a pause.
      clearImmediate(this.#stepDue);
      this.#stepDue = undefined;
      for (const demand of this.#demands) if (demand.failed(error)) this.remove(demand);
      this.#renewBy(this.#context.now() + 1000);
      throw error;
    }
  }

  /** Renews every lease and stores progress. Answers with how long the next renewal can wait, if there is one. */
  renewLeases(): number | null {
    const { runs } = this;
    if (runs.length === 0) return null;
    const now = this.#context.now();
    const answers = this.#context.catalog.transact(() => {
      this.#context.catalog.mark('jobs');
      return runs.map((run) =>
        renew(this.#context, run.claim.runId, now + run.registration.leaseMs, run.progress),
      );
    });
    answers.forEach((answer, index) => answer !== 'renewed' && runs[index]?.abort(answer));
    return Math.floor(Math.min(...runs.map((run) => run.registration.leaseMs)) / 3);
  }

  #taken(): Map<string, number> {
    const taken = new Map<string, number>();
    for (const { run, ending } of this.#slots.values()) {
      if (ending === null) taken.set(run.claim.queue, (taken.get(run.claim.queue) ?? 0) + 1);
    }
    return taken;
  }

  #settle(ended: Slot[]): void {
    const losses: RecoveredJob[] = [];
    const isBare = ({ run, ending }: Slot): boolean =>
      ending === BARE_SUCCESS && run.progress === null && isStandalone(run.claim);
    const stale = settleBareSuccesses(
      this.#context,
      ended.filter(isBare).map(({ run }) => run.claim),
    );
    for (const slot of ended) {
      const { run, demand, ending } = slot;
      const { runId, jobId, name } = run.claim;
      if (isBare(slot)) {
        demand?.ended?.(jobId, stale.includes(runId) ? null : 'succeeded');
        continue;
      }
      if (ending === null || ending === 'left') {
        demand?.ended?.(jobId, 'interrupted');
        continue;
      }
      const options = { backoff: run.registration.task.backoff, progress: run.progress };
      const plan = settle(this.#context, runId, ending, options);
      demand?.ended?.(jobId, plan?.outcome ?? null);
      if (plan?.outcome === 'lost' && run.registration.kept) losses.push({ jobId, name, settlement: plan });
    }
    if (losses.length > 0) recordLosses(this.#context, losses, 'keeper');
  }

  #release({ run, ending }: Slot): void {
    this.#slots.delete(run.claim.runId);
    if (ending !== 'left') run.registration.keptRuns?.forget(run.claim.runId);
  }

  #begin({ claim, demand, away }: Assignment): void {
    if (away && demand.ended) this.#away.set(claim.runId, demand);
    const registration = this.#handlers.byKind.get(claim.kind);
    if (registration && !away) this.#start(claim, registration, registration.work, demand);
  }

  #start(
    claim: Claim,
    registration: Registration,
    work: Work<unknown, unknown>,
    demand: Consumer | null,
  ): ActiveRun {
    const onProgress = (): void => this.#renewBy(this.#context.now() + PROGRESS_DELAY_MS);
    const run = new ActiveRun(this.#context, claim, registration, onProgress);
    run.forced = demand?.forcesRuns ?? false;
    // The handler begins after this step has returned, so it can call back into the engine.
    const returned = Promise.resolve().then(async () => {
      slot.ending = await run.perform(work);
      this.wake();
    });
    const slot: Slot = { run, demand, ending: null, returned };
    this.#slots.set(claim.runId, slot);
    this.#renewBy(this.#context.now() + Math.floor(registration.leaseMs / 3));
    return run;
  }
}
