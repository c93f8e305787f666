import { MINUTE, type CatchUp, type Overlap } from '../../../src/contract/index.ts';
import type { SimulatedMachine } from '../common/machine.ts';
import type { SeenRange } from '../common/observer.ts';
import { nextOccurrence, occurrences, offsetAt, type DailyTiming } from '../common/occurrences.ts';
import { iso, type Trace } from '../common/trace.ts';
import type { ModelJob } from './job-model.ts';

const GRACE_MS = MINUTE;

export interface Policies {
  catchUp: CatchUp;
  catchUpMax: number;
  windowMs: number;
  overlap: Overlap;
}

/** How many of a sorted list are at or before `at`. */
function rank(sorted: number[], at: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? Infinity) <= at) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Lists every occurrence of one schedule. From the catalog it learns only when an engine ticked, and what got a job.
 */
export class ScheduleModel {
  readonly name: string;
  readonly policies: Policies;
  timing: DailyTiming;
  pinned: string | null;
  zone = '';
  /** The first occurrence that is not accounted for. Null while paused. */
  next: number | null = null;
  /** The position last read from the catalog. Null after a user's change, which the model has already applied. */
  position: string | null = null;
  /** Every occurrence that has fallen due, in order. */
  readonly #due: number[] = [];
  readonly #fired = new Set<number>();
  /** The latest job of each that has fired. */
  readonly #jobs = new Map<number, ModelJob>();
  /** Those that its timing started, and not a backfill. */
  readonly #timedJobs = new Set<ModelJob>();
  /** The local dates and times of those that fired at a fixed time. */
  readonly #firedWallTimes = new Set<number | null>();
  /** The zone in which each occurrence fell due, and in which one was last asked for. */
  readonly #dueIn = new Map<number, string>();
  readonly #askedIn = new Map<number, string | undefined>();
  readonly #backfilled = new Set<number>();
  readonly #toFire = new Set<number>();
  readonly #machine: SimulatedMachine;
  readonly #trace: Trace;
  #accountedAt = 0;
  #timedSince = 0;

  constructor(
    given: Pick<ScheduleModel, 'name' | 'policies' | 'timing' | 'pinned'>,
    machine: SimulatedMachine,
    trace: Trace,
  ) {
    ({ name: this.name, policies: this.policies, timing: this.timing, pinned: this.pinned } = given);
    [this.#machine, this.#trace] = [machine, trace];
    this.#activate();
  }

  get total(): number {
    return this.#due.length + [...this.#fired].filter((at) => !this.#isDue(at)).length;
  }

  /** Whether a running engine should account for the schedule now. */
  get behind(): boolean {
    const now = this.#machine.clock.now();
    if (this.next === null) return false;
    return this.next <= now || this.#accountedAt > now || this.zone !== this.#wantedZone;
  }

  get #wantedZone(): string {
    return this.pinned ?? this.#machine.zone();
  }

  paused(): void {
    this.#changed();
    this.next = null;
  }

  resumed(): void {
    if (this.next !== null) return;
    this.#changed();
    this.#activate();
  }

  edited(timing: DailyTiming, pinned: string | null): void {
    const isNewZone = pinned !== this.pinned && (pinned ?? this.#machine.zone()) !== this.zone;
    // Any other edit leaves due what is due.
    const isRetimed = timing !== this.timing || isNewZone;
    if (isRetimed) this.#changed();
    [this.timing, this.pinned] = [timing, pinned];
    if (isRetimed && this.next !== null) this.#activate();
    else if (isRetimed) this.zone = this.#wantedZone;
  }

  /** Call before the engine is asked for these runs. */
  mayBackfill(from: number, to: number): void {
    for (const at of occurrences(this.timing, this.#wantedZone, from - 1, to)) {
      this.#backfilled.add(at);
      this.#askedIn.set(at, this.#wantedZone);
    }
  }

  mayMakeUp({ first, last }: SeenRange, latest: number): void {
    const due = this.#due.slice(rank(this.#due, first - 1), rank(this.#due, last));
    // Any that has had a run, or may have by then, can be passed over for an earlier one.
    const passed = due.filter((at) => this.#fired.has(at) || this.#backfilled.has(at)).length;
    for (const at of due.slice(-latest - passed)) {
      this.#backfilled.add(at);
      this.#askedIn.set(at, this.#dueIn.get(at));
    }
  }

  /** Call when an engine has just accounted for the schedule. Returns those of its unfinished jobs that are replaced. */
  ticked(unfinished: ModelJob[]): ModelJob[] {
    const { catchUp, catchUpMax, windowMs, overlap } = this.policies;
    const from = this.#machine.clock.now() - (catchUp === 'skip' ? GRACE_MS : Math.max(windowMs, GRACE_MS));
    const wanted = this.#account()
      .slice(catchUp === 'all' ? -catchUpMax : -1)
      .filter((at) => at >= from && !this.#fired.has(at));
    if (overlap === 'skip' && unfinished.length > 0) return [];
    for (const at of overlap === 'skip' || overlap === 'replace' ? wanted.slice(-1) : wanted)
      this.#toFire.add(at);
    return overlap === 'replace' && wanted.length > 0
      ? unfinished.filter((job) => this.#timedJobs.has(job))
      : [];
  }

  gotJob(at: number, job: ModelJob): void {
    const earlier = this.#jobs.get(at)?.seen?.state;
    this.#jobs.set(at, job);
    if (this.#toFire.has(at)) this.#timedJobs.add(job);
    // The user may ask again for an occurrence whose work was left undone. It stays counted once.
    if (this.#backfilled.has(at) && (earlier === 'failed' || earlier === 'cancelled')) return;
    if (this.#fired.has(at)) this.#failLedger(`${iso(at)} fired twice`);
    const zone = (this.#toFire.has(at) ? this.#dueIn : this.#askedIn).get(at) ?? this.zone;
    if (!this.timing.followsClock) this.#firedWallTimes.add(this.#wallTime(at, zone));
    if (!this.#toFire.delete(at) && !this.#backfilled.has(at))
      this.#failPolicy(`${iso(at)} should not have fired`);
    this.#fired.add(at);
    this.#trace.count('occurrences fired');
  }

  /** Call once a commit's new jobs have been seen. */
  checkFired(): void {
    for (const at of this.#toFire) this.#failPolicy(`${iso(at)} should have fired`);
  }

  /** Checks that each occurrence fired or is in exactly one missed range, and that the stored counts agree. */
  audit({ counted, ranges }: { counted: number | null; ranges: SeenRange[] }): void {
    const fired = [...this.#fired].filter((at) => this.#isDue(at)).sort((a, b) => a - b);
    let [unexplained, reached] = [this.#due.length - fired.length, -Infinity];
    for (const { first, last, count, madeUp } of ranges) {
      const within = (sorted: number[]): number => rank(sorted, last) - rank(sorted, first - 1);
      const missed = within(this.#due) - within(fired);
      if (first <= reached || !this.#isDue(first) || !this.#isDue(last) || missed !== count - madeUp)
        this.#failLedger(
          `the range from ${iso(first)} to ${iso(last)} has ${count} with ${madeUp} made up, and ${missed} never ran`,
        );
      [unexplained, reached] = [unexplained - missed, last];
    }
    if (unexplained !== 0) this.#failLedger(`${unexplained} occurrences neither fired nor are in a range`);
    if (counted !== this.total)
      this.#failLedger(`it counts ${counted} occurrences, and there were ${this.total}`);
  }

  #changed(): void {
    this.#account();
    this.position = null;
  }

  #activate(): void {
    [this.zone, this.#timedSince] = [this.#wantedZone, this.#machine.clock.now()];
    this.#setNextOccurrence(this.#timedSince);
  }

  #setNextOccurrence(after: number): void {
    do this.next = after = nextOccurrence(this.timing, this.zone, after);
    while (
      this.#fired.has(after) ||
      (this.pinned === null && this.#firedWallTimes.has(this.#wallTime(after, this.zone)))
    );
    this.#accountedAt = this.#machine.clock.now();
  }

  /** Returns the occurrences that have become due since the last call. */
  #account(): number[] {
    const now = this.#machine.clock.now();
    if (this.#accountedAt > now) {
      this.#due.length = rank(this.#due, now);
      this.#accountedAt = now;
      if (this.next !== null) this.#setNextOccurrence(now);
    }
    let newlyDue: number[] = [];
    if (this.next !== null && this.next <= now) {
      // Correcting a clock that was behind creates no misses from before the schedule had this timing.
      newlyDue =
        this.next < this.#timedSince && this.#timedSince <= now
          ? occurrences(this.timing, this.zone, this.#timedSince, now)
          : [this.next, ...occurrences(this.timing, this.zone, this.next, now)];
      for (const at of newlyDue) {
        this.#due.push(at);
        this.#dueIn.set(at, this.zone);
      }
      this.#setNextOccurrence(now);
    }
    if (this.zone !== this.#wantedZone) this.#changeZone(now);
    return newlyDue;
  }

  /**
   * After a zone change, a fixed time that repeats is not due again, and skipped ones become one occurrence, due now.
   */
  #changeZone(now: number): void {
    const reached = occurrences(this.timing, this.zone, now, (this.next ?? now) - 1).at(-1) ?? now;
    const sameWallTime = reached + offsetAt(this.zone, reached) - offsetAt(this.#wantedZone, now);
    this.zone = this.#wantedZone;
    if (this.next === null) return;
    if (this.timing.followsClock) return this.#setNextOccurrence(now);
    this.#setNextOccurrence(
      Math.max(sameWallTime, this.#due.at(-1) ?? 0, ...[...this.#fired].filter((at) => at <= now)),
    );
    this.next = Math.max(this.next, now);
  }

  #wallTime(at: number, zone: string): number | null {
    return this.timing.followsClock ? null : at + offsetAt(zone, at);
  }

  #isDue(at: number): boolean {
    return this.#due[rank(this.#due, at) - 1] === at;
  }

  #failLedger(detail: string): void {
    this.#trace.fail('the ledger balances', `Schedule ${this.name}: ${detail}.`);
  }

  #failPolicy(detail: string): void {
    this.#trace.fail('schedules keep their policies', `Schedule ${this.name}: ${detail}.`);
  }
}
