import type { TimerSweep } from '../../../src/contract/index.ts';
import type { Observer } from '../common/observer.ts';
import type { Trace } from '../common/trace.ts';

const FATES = [
  'fired',
  'redelivered',
  'retired',
  'superseded',
  'retireFailures',
  'fireFailures',
  'orphans',
] as const;

/** Independently counts the timers that were due at each recovery's sweep, and those that it fired. */
export class SweepModel {
  readonly #byRecovery = new Map<number, { due: number; fired: number; listed: string[] }>();
  readonly #observer: Observer;
  readonly #trace: Trace;
  #lastId = 0;

  constructor(observer: Observer, trace: Trace) {
    [this.#observer, this.#trace] = [observer, trace];
  }

  /** Call after a commit, with the armings that were due before it and the number that it fired. */
  observe(due: { workflowId: number }[], fired: number): void {
    const rows = this.#observer.swept(this.#lastId);
    const last = rows.at(-1);
    if (!last) return;
    this.#lastId = last.id;
    const counts = this.#byRecovery.get(last.recoveryId) ?? { due: 0, fired: 0, listed: [] };
    counts.due += due.filter(({ workflowId }) => rows.some((row) => row.workflowId === workflowId)).length;
    counts.fired += fired;
    counts.listed.push(...rows.map(({ fate }) => fate));
    this.#byRecovery.set(last.recoveryId, counts);
    this.#trace.note(`recovery ${last.recoveryId} sweeps: ${rows.map(({ fate }) => fate).join(', ')}`);
    this.#trace.count('timers swept', rows.length);
  }

  /** Checks the counts of every recovery, including interrupted ones, and returns how many there were. */
  audit(): number {
    const recoveries = this.#observer.recoveries();
    for (const { id, timers } of recoveries) {
      const stored = JSON.parse(timers ?? '{}') as Partial<TimerSweep>;
      const { due = 0, fired = 0, listed = [] } = this.#byRecovery.get(id) ?? {};
      const addsUp =
        (stored.due ?? 0) === due &&
        (stored.fired ?? 0) === fired &&
        FATES.reduce((sum, fate) => sum + (stored[fate] ?? 0), 0) === due &&
        FATES.every((fate) => (stored[fate] ?? 0) === listed.filter((other) => other === fate).length);
      if (!addsUp)
        this.#trace.fail(
          'sweep counts add up',
          `Recovery ${id} had ${due} due and fired ${fired}, and says ${timers}.`,
        );
    }
    return recoveries.length;
  }
}
