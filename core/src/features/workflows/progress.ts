import type { WorkflowState } from '../../contract/index.ts';

export const DEADLINE = 'deadline';
export const REPEAT = 'repeat';

export const timerOf = (step: string): string => `step:${step}`;

export function describeTimer(timer: string): string {
  if (timer === DEADLINE) return 'the deadline';
  return timer === REPEAT
    ? 'the wait before the next run'
    : `the timer of step "${timer.replace(/^step:/, '')}"`;
}

/** A line of history. A `result` is JSON text. */
export type Happening =
  | {
      type: 'started' | 'paused' | 'resumed' | 'retried' | 'succeeded' | 'cancelled' | 'timed-out';
      subject?: null;
    }
  | { type: 'failed'; subject?: null; reason: string }
  | { type: 'step-started'; subject: string; jobId?: number; sleeps?: true }
  | { type: 'step-succeeded'; subject: string; result?: string | undefined; signalId?: number }
  | { type: 'step-failed'; subject: string; reason: string }
  | { type: 'timer-armed'; subject: string; dueAt: number }
  | { type: 'timer-fired' | 'timer-cancelled'; subject: string; arming: number }
  | { type: 'signalled'; subject: string; result?: string | undefined };

export type Event = Happening & { id: number; at: number };

export interface StepProgress {
  state: 'active' | 'succeeded' | 'failed';
  startedAt: number;
  endedAt: number | null;
  jobId: number | null;
  sleeps: boolean;
  result: string | null;
  reason: string | null;
}

export interface TimerProgress {
  state: 'armed' | 'fired' | 'cancelled';
  arming: number;
  dueAt: number;
  endedAt: number | null;
  /** The id of the event that ended it. */
  endedBy?: number;
}

/** All that a run's history says. */
export class Progress {
  state: WorkflowState = 'running';
  reason: string | null = null;
  readonly steps = new Map<string, StepProgress>();
  readonly timers = new Map<string, TimerProgress>();
  /** Those that no wait has taken yet, by the id of their event. */
  readonly signals = new Map<number, { name: string; result: string | undefined }>();

  constructor(events: Event[]) {
    for (const event of events) this.apply(event);
  }

  get finished(): boolean {
    return this.state !== 'running' && this.state !== 'paused';
  }

  apply(event: Event): void {
    switch (event.type) {
      case 'started':
      case 'resumed':
        this.state = 'running';
        return;
      case 'paused':
      case 'succeeded':
      case 'cancelled':
      case 'timed-out':
        this.state = event.type;
        return;
      case 'failed':
        [this.state, this.reason] = ['failed', event.reason];
        return;
      case 'retried':
        return this.#reopen();
      case 'signalled':
        return void this.signals.set(event.id, { name: event.subject, result: event.result });
      case 'step-started': {
        const step = {
          startedAt: event.at,
          endedAt: null,
          jobId: event.jobId ?? null,
          sleeps: event.sleeps === true,
          result: null,
          reason: null,
        };
        return void this.steps.set(event.subject, { state: 'active', ...step });
      }
      case 'step-succeeded':
        if (event.signalId !== undefined) this.signals.delete(event.signalId);
        return this.#endStep(event.subject, {
          state: 'succeeded',
          endedAt: event.at,
          result: event.result ?? null,
        });
      case 'step-failed':
        return this.#endStep(event.subject, { state: 'failed', endedAt: event.at, reason: event.reason });
      case 'timer-armed':
        return void this.timers.set(event.subject, {
          state: 'armed',
          arming: event.id,
          dueAt: event.dueAt,
          endedAt: null,
        });
      case 'timer-fired':
      case 'timer-cancelled': {
        const timer = this.timers.get(event.subject);
        // Between a fire and a cancel, the first recorded wins.
        if (timer?.state !== 'armed' || timer.arming !== event.arming) return;
        Object.assign(timer, {
          state: event.type === 'timer-fired' ? 'fired' : 'cancelled',
          endedAt: event.at,
          endedBy: event.id,
        });
      }
    }
  }

  #endStep(name: string, end: Partial<StepProgress>): void {
    const step = this.steps.get(name);
    if (step?.state === 'active') Object.assign(step, end);
  }

  /** A step that did not succeed begins again. A sleep that is over stays so, as its timer says. */
  #reopen(): void {
    [this.state, this.reason] = ['running', null];
    this.timers.delete(DEADLINE);
    for (const [name, step] of this.steps) {
      const timer = this.timers.get(timerOf(name));
      if (step.state !== 'succeeded' && !(step.sleeps && timer?.state === 'fired')) this.steps.delete(name);
    }
  }
}
