import type { Clock } from '../../../src/timers/clock.ts';

/** The guarantees that are checked. */
export type Check =
  | 'no job is lost'
  | 'no job runs twice at once'
  | 'no job starts early'
  | 'the ledger balances'
  | 'schedules keep their policies'
  | 'an arming fires once, and never early'
  | 'steps run in order, and succeed once'
  | 'sweep counts add up'
  | 'a change reaches the work that waits'
  | 'no file runs twice at once'
  | 'a batch takes the right files, once'
  | 'an occurrence runs once'
  | 'a noisy source evicts no other'
  | 'green means done'
  | 'a failure stays in sight'
  | 'every place shows the same number'
  | 'a need holds at the start'
  | 'work that is held does not start'
  | 'a run gives way, and goes on'
  | 'a notice arrives, or its channel shows as failing'
  | 'a wrong clock prunes and mutes nothing'
  | 'no lock is held twice'
  | 'no lock is held for ever'
  | 'an owed hook is never lost'
  | 'an owed hook runs once'
  | 'before and finally bracket each run'
  | 'no rate is exceeded'
  | 'a rate strands nothing'
  | 'a paused job does not start'
  | 'the front goes first'
  | 'only forced runs exceed the slots'
  | 'a job waits for what it names'
  | 'a chain is cancelled and comes back'
  | 'pruning breaks no chain'
  | 'a receipt adds up'
  | 'a receipt gives true causes'
  | 'a rehearsal matches the ledger'
  | 'all work ends'
  | 'the engine never spins'
  | 'only injected errors occur';

export const COUNTED = [
  'simulated years',
  'commits',
  'jobs',
  'merges',
  'runs replaced',
  'runs',
  'runs lost',
  'runs adopted',
  'occurrences',
  'occurrences fired',
  'since timings fired',
  'events fired',
  'occurrences merged',
  'occurrences within a least gap',
  'sources that flapped',
  'rehearsed as on time',
  'rehearsed as late',
  'rehearsed as missed',
  'rehearsed near a sleep or a stop',
  'rehearsed at the limit of a catch-up',
  'workflows',
  'timers fired',
  'timers swept',
  'recoveries',
  'crashes',
  'failed writes',
  'sleeps and jumps forward',
  'clocks set back',
  'zone changes',
  'jobs started after another',
  'jobs cancelled with another',
  'jobs brought back',
  'links that outlived their job',
  'starts under a rate',
  'clocks moved under a rate',
  'spells with a wrong clock',
  'calls by the user',
  'calls with no engine running',
  'commands run',
  'commands run with a need',
  'commands run in a lull',
  'commands run after an edit reached them',
  'commands run within hours',
  'commands run with a lock',
  'commands paused',
  'turns changed',
  'runs paused by hand',
  'runs from the front',
  'forced runs past the slots',
  'runs bracketed by hooks',
  'finally hooks run by a recovery',
  'owed hooks run',
  'hooks run again after a reboot',
  'flushes waited for',
  'needs taken away',
  'files run',
  'files changed',
  'files moved',
  'files deleted',
  'folders renamed',
  'batches edited',
  'batches retried',
  'batches halted',
  'batches cancelled',
  'batches removed',
  'batches moved',
  'trials discarded',
  'schedules edited',
  'schedules renamed',
  'schedules removed',
  'backfills',
  'configs applied',
  'jobs edited',
  'jobs copied',
  'jobs retried',
  'jobs cancelled',
  'jobs pruned',
  'pauses',
  'drains',
  'backups',
  'restores',
  'notices delivered',
  'notices refused',
  'failing channels seen',
  'looks at the Overview',
  'failures seen in sight',
  'failures dismissed',
  'receipts added up',
  'causes in receipts checked',
  'overdue schedules seen',
  'missing folders seen',
  'green batches checked',
] as const;

export type Counted = (typeof COUNTED)[number];
export type Totals = Partial<Record<Counted, number>>;

export interface Failure {
  check: Check;
  detail: string;
}

export interface SeedResult {
  seed: number;
  failure: Failure | null;
  totals: Totals;
  /** Empty unless asked for. */
  lines: string[];
}

export const iso = (at: number): string => new Date(at).toISOString();

/** What happened in one seed, and the first check that failed. */
export class Trace {
  failure: Failure | null = null;
  readonly #clock: Clock;
  readonly #totals: Totals = {};
  readonly #lines: [at: number, text: string][] = [];

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  note(text: string): void {
    if (!this.failure) this.#lines.push([this.#clock.now(), text]);
  }

  count(what: Counted, more = 1): void {
    this.#totals[what] = (this.#totals[what] ?? 0) + more;
  }

  /** It does not throw, since checks run inside calls whose errors the engine would catch. */
  fail(check: Check, detail: string): void {
    this.note(`BROKEN: ${check}. ${detail}`);
    this.failure ??= { check, detail };
  }

  result(seed: number, withLines: boolean): SeedResult {
    return {
      seed,
      failure: this.failure,
      totals: this.#totals,
      lines: withLines ? this.#lines.map(([at, text]) => `${iso(at)}  ${text}`) : [],
    };
  }
}
