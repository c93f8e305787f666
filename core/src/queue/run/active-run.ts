import {
  describeError,
  LIMITS,
  LullError,
  parseInput,
  progress,
  tooLong,
  type Progress,
} from '../../contract/index.ts';
import { startStopwatch, type Clock } from '../../timers/clock.ts';
import { saveCarry, type Claim } from '../claim/claims.ts';
import { decode, encodeCarry, joinResults } from '../codec.ts';
import { stepResultsOf, type QueueContext, type Wait } from '../context.ts';
import { neededPathsOf } from '../gate.ts';
import type { AbortReason, Registration, Work } from '../handlers.ts';
import { snoozeIfHung } from '../hung-start.ts';
import { hasFreedSlot, type LiveRun, type RunLink } from '../live-run.ts';
import type { Ending, StoredEnding } from '../outcome.ts';
import { noteStopping } from './pausing.ts';
import { RunView } from './run-view.ts';

const ENDINGS = new Set(['done', 'retry', 'abandon', 'snooze', 'interrupted', 'lost', 'unstarted']);

const SUCCESSES = new Map<unknown, Ending['success']>([
  ['warn', 'warning'],
  ['skip', 'skipped'],
]);

/** The ending of every run that succeeded with nothing to store. */
export const BARE_SUCCESS: StoredEnding = { type: 'done' };

/** A rule of the run's queue, a need that has lapsed, or its user. None ends another's pause. */
export type PauseCause = 'queue' | 'need' | 'user';

const STOP_WORDS: Record<AbortReason | NonNullable<LiveRun['stoppedBy']>, string | null> = {
  cancelled: 'It was cancelled',
  interrupted: 'The engine is stopping',
  lost: 'Its lease was lost',
  left: null,
  request: 'An earlier engine asked it to end',
  timeout: 'It timed out',
  shutdown: 'The system is shutting down',
  memory: 'It went over its memory limit',
};

interface RunListeners {
  clock: Clock;
  onProgress: () => void;
  onLive: () => void;
  onSending: () => void;
}

/** A claimed job while its handler works on it. */
export class ActiveRun implements RunLink {
  readonly claim: Claim;
  readonly registration: Registration;
  progress: Progress | null = null;
  /** A drain counts this run and waits for it, so no idle rule pauses or interrupts it. */
  forced = false;
  /** It was started by hand, which has the same effect. */
  isForcedByUser = false;
  /** A recovery has reported how it ended, and only its clean-up is left. */
  isReported = false;
  /** The reason that was given to `interrupt`, if that is what stopped the run. */
  interruptedFor: string | null = null;
  /** Has the last word on how the run ended. It must not reject. */
  reviewEnding: ((ending: StoredEnding) => Promise<StoredEnding>) | null = null;
  #pauses: Map<PauseCause, Wait> | undefined;
  readonly #context: QueueContext;
  readonly #listeners: RunListeners;
  #live: { reported: LiveRun; ageMs: () => number } | null = null;
  // Created on first use: most handlers never read their signal, and creating one costs as much as a claim.
  #controller: AbortController | undefined;

  constructor(context: QueueContext, claim: Claim, registration: Registration, listeners: RunListeners) {
    this.#context = context;
    this.claim = claim;
    this.registration = registration;
    this.#listeners = listeners;
  }

  /** What its processes are stopped for. Only `pausing.ts` changes it. */
  get pauses(): Map<PauseCause, Wait> {
    return (this.#pauses ??= new Map());
  }

  get paused(): boolean {
    return (this.#pauses?.size ?? 0) > 0;
  }

  /** Null unless it is paused. */
  get pausedFor(): Wait | null {
    const [need, queue] = [this.#pauses?.get('need'), this.#pauses?.get('queue')];
    if (this.#pauses?.has('user')) return this.#pauses.get('user') ?? null;
    if (!need || !queue) return need ?? queue ?? null;
    return { reason: need.reason, words: `${queue.words}, and for ${need.words}` };
  }

  /** Why it is being ended, or null. Until it has ended, its processes run. */
  get stoppingFor(): string | null {
    const cause = this.aborted ? (this.signal.reason as AbortReason) : this.#live?.reported.stoppedBy;
    return this.interruptedFor ?? (cause ? STOP_WORDS[cause] : null);
  }

  get aborted(): boolean {
    return this.#controller?.signal.aborted ?? false;
  }

  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  get steps(): Record<string, unknown> {
    const { workflowId } = this.claim;
    if (workflowId === null) return {};
    return JSON.parse(joinResults(stepResultsOf(this.#context, workflowId))) as Record<string, unknown>;
  }

  get neededPaths(): string[] {
    return neededPathsOf(this.claim.gate);
  }

  /** Null until its command has started, and for any other kind of job. */
  get live(): LiveRun | null {
    if (!this.#live) return null;
    const { reported, ageMs } = this.#live;
    return reported.isActive ? { ...reported, activeMs: reported.activeMs + Math.round(ageMs()) } : reported;
  }

  get hasFreedSlot(): boolean {
    return hasFreedSlot(this.#live?.reported);
  }

  /** Only its flush or its `finally` hook is left, which nothing pauses or interrupts. */
  get hasDoneItsWork(): boolean {
    const live = this.#live?.reported;
    return Boolean(live?.flushing) || live?.hook === 'finally';
  }

  reportLive(reported: LiveRun): void {
    this.#live = { reported, ageMs: startStopwatch(this.#listeners.clock) };
    // The next renewal stores it, for a run that is then lost.
    this.progress = reported.progress ?? this.progress;
    noteStopping(this.#context, this);
    this.#listeners.onLive();
  }

  reportSending(): void {
    this.#listeners.onSending();
  }

  saveCarry(value: unknown): void {
    if (saveCarry(this.#context, this.claim, encodeCarry(this.registration.task, value))) return;
    this.abort('lost');
    const { runId, jobId } = this.claim;
    throw new LullError('conflict', `Run ${runId} no longer owns job ${jobId}.`, 'Stop working on it.');
  }

  report(value: Progress): void {
    this.progress = parseInput(progress, value);
    if (this.progress.note) this.progress.note = this.progress.note.slice(0, LIMITS.reasonLength);
    this.#listeners.onProgress();
  }

  abort(reason: AbortReason): void {
    (this.#controller ??= new AbortController()).abort(reason);
    noteStopping(this.#context, this);
  }

  interrupt(reason: string): void {
    if (!this.aborted) this.interruptedFor = reason;
    this.abort('interrupted');
  }

  /** Calls the handler and returns how the run ended. Never rejects. */
  async perform(work: Work<unknown, unknown>): Promise<StoredEnding | 'left'> {
    let ending = await this.#callHandler(work);
    if (ending === 'left') return ending;
    if (ending.type === 'interrupted' && this.interruptedFor)
      ending = { ...ending, reason: this.interruptedFor };
    return this.reviewEnding ? this.reviewEnding(ending) : ending;
  }

  async #callHandler(work: Work<unknown, unknown>): Promise<StoredEnding | 'left'> {
    const { task } = this.registration;
    const decoded = decode(task, this.claim);
    if ('unreadable' in decoded) return { type: 'abandon', reason: decoded.unreadable };
    try {
      const ending = await work(new RunView(this, decoded), this);
      const { kept, cleanUp } = this.registration;
      return ending === 'left' && (kept || cleanUp) ? ending : this.#toStoredEnding(ending);
    } catch (error) {
      if (this.aborted) return { type: 'interrupted' };
      const snooze = snoozeIfHung(error, this.#context.now(), decoded.payload);
      if (snooze) return snooze;
      return { type: task.onThrow === 'fail' ? 'abandon' : 'retry', reason: describeError(error) };
    }
  }

  /**
   * Validates what a handler returned. A value that the catalog refused would fail the commit that other jobs share.
   */
  #toStoredEnding(returned: unknown): StoredEnding {
    const given = returned as Ending<unknown> | null | undefined;
    const asked = SUCCESSES.get(given?.type);
    const ending = asked ? ({ ...given, type: 'done', success: asked } as Ending<unknown>) : given;
    if (!ending || !ENDINGS.has(ending.type)) return BARE_SUCCESS;
    if (ending.type === 'done' && Object.keys(ending).length === 1) return BARE_SUCCESS;
    const wait =
      ending.type === 'snooze' ? ending.until : ending.type === 'retry' ? (ending.afterMs ?? 0) : 0;
    if (!Number.isFinite(wait)) {
      return { type: 'abandon', reason: `The handler asked to ${ending.type}, but its time is not a number` };
    }
    const { carry, reason, success, tail, ...rest } = ending;
    const output = ending.type === 'done' && this.claim.workflowId !== null ? ending.output : undefined;
    const result = output === undefined ? undefined : JSON.stringify(output);
    if (result && result.length > LIMITS.resultLength)
      return {
        type: 'abandon',
        reason: describeError(tooLong('Its result', result.length, LIMITS.resultLength)),
      };
    return {
      ...rest,
      ...((success === 'warning' || success === 'skipped') && { success }),
      ...(typeof tail === 'string' && { tail }),
      ...(result !== undefined && { result }),
      ...(reason !== undefined && { reason: describeError(reason) }),
      ...(carry !== undefined && { carry: encodeCarry(this.registration.task, carry) }),
    } as StoredEnding;
  }
}
