import { messageOf, SECOND, type IdleReading } from '../contract/index.ts';
import { startStopwatch, withTimeout, type Clock } from '../timers/clock.ts';
import type { DesktopSample, DesktopSources, DesktopWatch, SleepEvent } from './base/hardware.ts';

// Two such waits and one poll still stop idle work within a second of input.
const ANSWER_WITHIN_MS = 350;
const FRESH_FOR_MS = 500;
const SILENT_AFTER_MS = 10 * SECOND;
// The wall clock runs on while the machine sleeps, and the monotonic one may not.
const SLEPT_AFTER_MS = 2 * SECOND;
// A sleep that was called off may never be followed by a resume.
const SUSPENDS_WITHIN_MS = 60 * SECOND;

export const NO_SOURCES: DesktopSources = { input: null, lock: null, inhibitors: null };
const PRESENT = { idleMs: 0, awayMs: 0, locked: false };

type Stopwatch = () => number;

/** Turns the desktop's answers into idle readings. A late or stale answer, or one from before a sleep, means present. */
export class DesktopSensor {
  readonly #clock: Clock;
  readonly #open: () => DesktopWatch;
  readonly #byCpu: () => IdleReading;
  #watch: DesktopWatch | null = null;
  #closed = false;
  #asking: Promise<void> | null = null;
  #answer: { sample: DesktopSample; sinceAsked: Stopwatch } | null = null;
  #wallLeadMs: number;
  #sinceSuspend: Stopwatch | null = null;
  #sinceWake: Stopwatch = () => Infinity;
  /** Null while there is an inhibitor. */
  #sinceInhibited: Stopwatch | null = () => Infinity;

  constructor(clock: Clock, open: () => DesktopWatch, byCpu: () => IdleReading) {
    this.#clock = clock;
    this.#open = open;
    this.#byCpu = byCpu;
    this.#wallLeadMs = this.#readWallLead();
  }

  /** Call just before `read`. It asks twice, because an answer is also late when this process was held up. */
  async refresh(): Promise<void> {
    await withTimeout(this.#clock, ANSWER_WITHIN_MS, this.#ask());
    if (this.#isFresh()) return;
    const again = Promise.resolve(this.#asking).then(() => (this.#isFresh() ? undefined : this.#ask()));
    await withTimeout(this.#clock, ANSWER_WITHIN_MS, again);
  }

  /** The desktop's own answer, however long it takes. Null once closed. */
  async inspect(): Promise<DesktopSample | null> {
    await this.#ask();
    return this.#answer?.sample ?? null;
  }

  /** False once the system has said that nobody has a desktop. `read` then samples the processor. */
  get hasSession(): boolean {
    return this.#answer?.sample.type !== 'no-session';
  }

  read(): IdleReading {
    const isCurrent = this.#isFresh() && (this.#sinceSuspend?.() ?? Infinity) > SUSPENDS_WITHIN_MS;
    if (!this.#answer || this.#answer.sinceAsked() > SILENT_AFTER_MS)
      return { source: 'unknown', ...PRESENT, problem: 'The desktop has not answered.' };

    const { sample } = this.#answer;
    if (sample.type === 'no-session') {
      const reading = this.#byCpu();
      return { ...reading, idleMs: isCurrent ? this.#sinceWakeAtMost(reading.idleMs) : 0 };
    }
    const locked = isCurrent && sample.locked;
    if (sample.type === 'unreadable')
      return { source: 'unknown', ...PRESENT, locked, problem: sample.problem };
    const idleMs = isCurrent ? this.#sinceWakeAtMost(sample.idleMs) : 0;
    const awayMs = Math.floor(Math.min(idleMs, this.#sinceInhibited?.() ?? 0));
    return { source: 'input', idleMs, locked, inhibitors: sample.inhibitors, awayMs };
  }

  /** Whoever woke the machine may not have touched it yet, so idle time starts again at a wake. */
  noteSleep(event: SleepEvent): void {
    this.#sinceSuspend = event === 'suspend' ? startStopwatch(this.#clock) : null;
    if (event === 'resume') this.#sinceWake = startStopwatch(this.#clock);
  }

  close(): void {
    this.#closed = true;
    this.#watch?.close();
    this.#watch = null;
  }

  #sinceWakeAtMost(ms: number): number {
    return Math.floor(Math.min(ms, this.#sinceWake()));
  }

  #readWallLead(): number {
    return this.#clock.now() - (this.#clock.monotonic ?? this.#clock.now)();
  }

  #noticeWake(): void {
    const before = this.#wallLeadMs;
    this.#wallLeadMs = this.#readWallLead();
    if (this.#wallLeadMs - before > SLEPT_AFTER_MS) this.noteSleep('resume');
  }

  #isFresh(): boolean {
    this.#noticeWake();
    const sinceWakeMs = this.#sinceWake();
    return (this.#answer?.sinceAsked() ?? Infinity) <= Math.min(FRESH_FOR_MS, sinceWakeMs);
  }

  #ask(): Promise<void> {
    if (this.#closed) return Promise.resolve();
    return (this.#asking ??= this.#takeSample().finally(() => (this.#asking = null)));
  }

  async #takeSample(): Promise<void> {
    this.#noticeWake();
    const sinceAsked = startStopwatch(this.#clock);
    let sample: DesktopSample;
    try {
      sample = await (this.#watch ??= this.#open()).read();
    } catch (error) {
      const problem = `The desktop cannot be read: ${messageOf(error).replace(/\.$/, '')}.`;
      sample = { type: 'unreadable', problem, locked: false, sources: NO_SOURCES };
    }
    this.#answer = { sample, sinceAsked };
    if (sample.type !== 'read') return;
    // Someone who watched a film to its end is still there, however long ago they touched anything.
    if (sample.inhibitors?.length) this.#sinceInhibited = null;
    else this.#sinceInhibited ??= startStopwatch(this.#clock);
  }
}
