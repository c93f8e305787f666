import { MINUTE, tryOr, type Topic } from '../../contract/index.ts';
import { engineClosing, timerRan } from '../../queue/events.ts';
import { startStopwatch } from '../../timers/clock.ts';
import type { OwnerRuntime } from '../feature.ts';
import { needProbed } from '../needs/events.ts';
import { HEARTBEAT } from '../presence/sleep-monitor.ts';
import { bringTermsToNow } from './job-terms.ts';
import { listHolds } from './list-holds.ts';
import { keyOfSubject, type Hold } from './subjects.ts';
import { closeAllSpans, closeSpan, forgetFutureSpans, openSpan } from './wait-spans.ts';

/** Changes within this time share one look, which keeps the recorder off the path of each job. */
const LOOK_AFTER_MS = 250;
/** A need is probed only while nothing else keeps its jobs from starting, and then at least twice a minute. */
const NEED_STALE_MS = 2 * MINUTE;

const TOPICS = new Set<Topic>(['jobs', 'queues', 'drains', 'activity', 'batches', 'remotes', 'presence']);

type OpenSpans = Map<string, Hold & { id: number }>;

/** Records when queues, needs, locks and the like hold jobs. It writes when one of those changes, and never for a job. */
export class WaitRecorder {
  readonly #runtime: OwnerRuntime;
  readonly #elapsedMs: () => number;
  /** When each need that is not known to be met was last probed. */
  readonly #unmetNeeds = new Map<string, number>();
  /** Null if the stored spans cannot be continued: at the start, after a failed write, or a clock set back. */
  #open: OpenSpans | null = null;
  /** The stored spans were true until this time. */
  #trueUntil = Infinity;
  #due: { changedAt: number; cancel: () => void } | null = null;
  #isRecording = false;

  constructor(runtime: OwnerRuntime) {
    this.#runtime = runtime;
    this.#elapsedMs = startStopwatch(runtime.clock);
  }

  start(): void {
    const { catalog, clock, stopping } = this.#runtime;
    this.#isRecording = true;
    catalog.onChange((topic) => TOPICS.has(topic) && this.#noteChange());
    catalog.on(timerRan, ({ label }) => label === HEARTBEAT && this.#noteChange());
    catalog.on(needProbed, ({ key, met }) => {
      if (this.#unmetNeeds.has(key) === Boolean(met)) this.#noteChange();
      if (met) this.#unmetNeeds.delete(key);
      else this.#unmetNeeds.set(key, this.#elapsedMs());
    });
    stopping.addEventListener('abort', () => this.#noteChange());
    catalog.on(engineClosing, () => {
      this.flush();
      this.#isRecording = false;
      const at = this.#open ? clock.now() : Math.min(this.#trueUntil, clock.now());
      tryOr(() => catalog.transact(() => closeAllSpans(catalog, at)), undefined);
    });
    this.#look(clock.now());
  }

  /** Takes the look that is due, if any. Call outside a transaction. */
  flush(): void {
    const due = this.#due;
    this.#due = null;
    due?.cancel();
    if (due && this.#runtime.catalog.db.open) this.#look(due.changedAt);
  }

  #noteChange(): void {
    if (this.#due || !this.#isRecording) return;
    const { clock } = this.#runtime;
    this.#due = { changedAt: clock.now(), cancel: clock.after(LOOK_AFTER_MS, () => this.flush()) };
  }

  #listNeeds(): Hold[] {
    const staleBefore = this.#elapsedMs() - NEED_STALE_MS;
    for (const [key, probedAt] of this.#unmetNeeds) if (probedAt < staleBefore) this.#unmetNeeds.delete(key);
    return [...this.#unmetNeeds.keys()].map((name) => ({ type: 'need', name, cause: 'need', detail: null }));
  }

  #look(changedAt: number): void {
    const now = this.#runtime.clock.now();
    // The machine may have slept since the change, and what is seen now says nothing of the time before that.
    const at = changedAt <= now && now - changedAt < this.#runtime.tickMs ? changedAt : now;
    const before = at < this.#trueUntil ? null : this.#open;
    const trueUntil = Math.min(this.#trueUntil, at);
    // A full disk must not stop the engine. The time until a later look succeeds is left unrecorded.
    this.#open = tryOr(() => this.#save(before, at, trueUntil), null);
    this.#trueUntil = this.#open || before ? at : trueUntil;
  }

  #save(before: OpenSpans | null, at: number, trueUntil: number): OpenSpans {
    const { catalog, clock } = this.#runtime;
    const holds = [...listHolds(this.#runtime), ...this.#listNeeds()];
    const open: OpenSpans = new Map();
    const changed: Hold[] = [];
    for (const hold of holds) {
      const span = before?.get(keyOfSubject(hold));
      if (span?.cause === hold.cause && span.detail === hold.detail) open.set(keyOfSubject(hold), span);
      else changed.push(hold);
    }
    if (changed.length === 0 && open.size === before?.size) return open;

    catalog.transact(() => {
      if (!before) {
        closeAllSpans(catalog, trueUntil);
        forgetFutureSpans(catalog, at);
        bringTermsToNow(catalog, clock.now());
      }
      for (const [key, { id }] of before ?? []) if (!open.has(key)) closeSpan(catalog, id, at);
      for (const hold of changed) open.set(keyOfSubject(hold), { ...hold, id: openSpan(catalog, hold, at) });
      catalog.mark('waits');
    });
    return open;
  }
}
