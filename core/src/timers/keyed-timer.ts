import { describeError, toIso, type Timer } from '../contract/index.ts';
import type { Clock } from './clock.ts';
import { TimerRecord } from './timer-record.ts';
import { conditionAfter, planNext, type Arming, type TimerResult, type TimerTask } from './timer-result.ts';

// Timeouts do not advance while a laptop sleeps, and fire at once beyond 24.8 days. Short waits avoid both.
const MAX_WAIT_MS = 15_000;
const CLOCK_NOISE_MS = 1000;
const LAST_DATE = 8.64e15;

/** The requests that a timer received while its task ran. */
interface DuringRun {
  requested: Arming | null;
  notBefore: number;
  ignoresResult: boolean;
}

/** `result` is given when a run has just ended. */
type OnChange = (result?: TimerResult) => void;

/** One timer: armed, running or stopped, and never running twice at once. */
export class KeyedTimer {
  readonly #label: string;
  readonly #clock: Clock;
  readonly #task: TimerTask;
  readonly #onChange: OnChange;
  readonly #runsOnSetBack: boolean;
  readonly #record = new TimerRecord();
  #mode: Timer['mode'] = 'once';
  #generation = 0;
  #armed: { at: number; cancelWait: () => void } | null = null;
  #running: DuringRun | null = null;
  #cancelled = false;
  /** The highest clock reading since the last run began. */
  #latestNow = -Infinity;
  #runEnded: Promise<void> = Promise.resolve();

  constructor(label: string, clock: Clock, task: TimerTask, onChange: OnChange, runsOnSetBack = false) {
    this.#label = label;
    this.#clock = clock;
    this.#task = task;
    this.#onChange = onChange;
    this.#runsOnSetBack = runsOnSetBack;
  }

  get stopped(): boolean {
    return !this.#armed && !this.#running;
  }

  get runEnded(): Promise<void> {
    return this.#runEnded;
  }

  request(arming: Arming): void {
    this.#cancelled = false;
    if (this.#runsOnSetBack) this.#latestNow = Math.max(this.#latestNow, this.#clock.now());
    if (this.#running) {
      this.#running.requested = earlier(this.#running.requested, arming);
      this.#running.notBefore = Math.min(this.#running.notBefore, arming.at);
    } else if (!this.#armed || arming.at < this.#armed.at) this.#arm(arming);
  }

  postpone(at: number): void {
    if (this.#running) this.#running.notBefore = Math.max(this.#running.notBefore, at);
    else if (this.#armed && at > this.#armed.at) this.#arm({ at, mode: 'deadline' });
  }

  rearm(): void {
    if (this.#armed) this.#arm({ at: this.#armed.at, mode: this.#mode });
  }

  cancel(): boolean {
    if (this.stopped || this.#cancelled) return false;
    this.#cancelled = true;
    if (this.#running) Object.assign(this.#running, { requested: null, ignoresResult: true });
    this.#disarm();
    this.#onChange();
    return true;
  }

  snapshot(): Timer {
    return {
      label: this.#label,
      mode: this.#mode,
      registration: this.#running ? 'running' : this.#armed ? 'scheduled' : 'unregistered',
      condition: this.#cancelled ? 'disabled' : conditionAfter(this.#record.last, !this.stopped),
      generation: this.#generation,
      nextDueAt: this.#armed && toIso(Math.max(-LAST_DATE, Math.min(this.#armed.at, LAST_DATE))),
      ...this.#record.snapshot(),
    };
  }

  #disarm(): void {
    this.#armed?.cancelWait();
    this.#armed = null;
  }

  #arm({ at, mode }: Arming): void {
    this.#disarm();
    this.#mode = mode;
    this.#generation += 1;
    this.#record.counts.armings += 1;
    this.#wait(at, this.#generation);
    this.#onChange();
  }

  #wait(at: number, generation: number): void {
    const startedAt = this.#clock.now();
    this.#latestNow = Math.max(this.#latestNow, startedAt);
    const delayMs = Math.max(0, Math.min(at - startedAt, MAX_WAIT_MS));
    const cancelWait = this.#clock.after(delayMs, () => {
      if (generation !== this.#generation || !this.#armed) this.#record.counts.staleWakeUps += 1;
      else {
        const now = this.#clock.now();
        // A wait given as a duration keeps that duration when the clock is set back, or a heartbeat would stall for hours.
        const setBackMs = this.#mode === 'deadline' ? 0 : Math.max(0, startedAt + delayMs - now);
        const dueAt = setBackMs > CLOCK_NOISE_MS ? at - setBackMs : at;
        // A deadline of "now" or "in a second" by the old clock could otherwise be days away.
        const clockWentBack = this.#runsOnSetBack && now < this.#latestNow - CLOCK_NOISE_MS;
        if (now < dueAt && !clockWentBack) this.#wait(dueAt, generation);
        else this.#runEnded = this.#run();
      }
    });
    this.#armed = { at, cancelWait };
  }

  async #run(): Promise<void> {
    const during: DuringRun = { requested: null, notBefore: -Infinity, ignoresResult: false };
    this.#armed = null;
    this.#running = during;
    this.#latestNow = this.#clock.now();
    this.#record.counts.runs += 1;
    this.#onChange();

    let result: TimerResult;
    let planned: Arming | null = null;
    try {
      result = await this.#task();
      planned = planNext(result, this.#clock.now());
    } catch (error) {
      result = {
        outcome: 'invariant-failure',
        error: describeError(error),
        thrown: error,
        next: { type: 'stop' },
      };
    }
    this.#running = null;
    this.#record.add(result, this.#clock.now());

    const next = earlier(during.ignoresResult ? null : planned, during.requested);
    if (next && result.outcome !== 'invariant-failure')
      this.#arm({ ...next, at: Math.max(next.at, during.notBefore) });
    this.#onChange(result);
  }
}

function earlier(a: Arming | null, b: Arming | null): Arming | null {
  return a && (!b || a.at <= b.at) ? a : b;
}
