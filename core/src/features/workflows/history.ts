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

/** How a step's job succeeded, if that was a warning or a skip. */
interface JobEnding {
  success: 'warning' | 'skipped';
  reason: string | null;
  tail?: string | undefined;
}

/**
 * An event that is about to be appended to a workflow's history. `result` is JSON text. With `long` it is only the start
 * of that, and the whole is stored apart.
 */
export type NewHistoryEvent =
  | {
      type: 'started' | 'paused' | 'resumed' | 'retried' | 'succeeded' | 'cancelled' | 'timed-out';
      subject?: null;
    }
  | { type: 'failed'; subject?: null; reason: string }
  | { type: 'step-started'; subject: string; jobId?: number; sleeps?: true }
  | ({
      type: 'step-succeeded';
      subject: string;
      result?: string | undefined;
      signalId?: number;
      long?: true;
    } & Partial<JobEnding>)
  /** Its job's success became a warning after the step had ended. */
  | { type: 'step-warned'; subject: string; reason: string }
  | { type: 'step-failed'; subject: string; reason: string; tail?: string | undefined }
  | { type: 'timer-armed'; subject: string; dueAt: number }
  | { type: 'timer-fired' | 'timer-cancelled'; subject: string; arming: number }
  | { type: 'signalled'; subject: string; result?: string | undefined };

export type HistoryEvent = NewHistoryEvent & { id: number; at: number };

export interface StepSnapshot {
  state: 'active' | 'succeeded' | 'failed';
  startedAt: number;
  endedAt: number | null;
  jobId: number | null;
  sleeps: boolean;
  result: string | null;
  /** The event that holds the whole result, if `result` is only its start. */
  longResultId?: number;
  reason: string | null;
  success?: JobEnding['success'];
  tail?: string | undefined;
}

export interface TimerSnapshot {
  state: 'armed' | 'fired' | 'cancelled';
  arming: number;
  dueAt: number;
  endedAt: number | null;
  /** The id of the event that fired or cancelled the timer. */
  endedBy?: number;
}

/** The state of one run of a workflow, rebuilt by replaying its history. */
export class WorkflowSnapshot {
  state: WorkflowState = 'running';
  reason: string | null = null;
  readonly steps = new Map<string, StepSnapshot>();
  /** The job that each step had when a retry reset it. */
  readonly earlierJobs = new Map<string, number>();
  readonly timers = new Map<string, TimerSnapshot>();
  /** The signals that no wait step has used yet, by the id of their event. */
  readonly signals = new Map<number, { name: string; result: string | undefined }>();

  constructor(events: HistoryEvent[]) {
    for (const event of events) this.apply(event);
  }

  get finished(): boolean {
    return this.state !== 'running' && this.state !== 'paused';
  }

  apply(event: HistoryEvent): void {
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
        return this.#resetForRetry();
      case 'signalled':
        return void this.signals.set(event.id, { name: event.subject, result: event.result });
      case 'step-started':
        return void this.steps.set(event.subject, {
          state: 'active',
          startedAt: event.at,
          endedAt: null,
          jobId: event.jobId ?? null,
          sleeps: event.sleeps === true,
          result: null,
          reason: null,
        });
      case 'step-succeeded':
        if (event.signalId !== undefined) this.signals.delete(event.signalId);
        return this.#endStep(event, {
          state: 'succeeded',
          result: event.result ?? null,
          ...(event.long && { longResultId: event.id }),
          ...(event.success && { success: event.success, reason: event.reason ?? null, tail: event.tail }),
        });
      case 'step-warned':
        return void Object.assign(this.steps.get(event.subject) ?? {}, {
          success: 'warning',
          reason: event.reason,
        });
      case 'step-failed':
        return this.#endStep(event, { state: 'failed', reason: event.reason, tail: event.tail });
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
        // If a timer is both fired and cancelled, the event recorded first wins.
        if (timer?.state !== 'armed' || timer.arming !== event.arming) return;
        Object.assign(timer, {
          state: event.type === 'timer-fired' ? 'fired' : 'cancelled',
          endedAt: event.at,
          endedBy: event.id,
        });
      }
    }
  }

  #endStep({ subject, at }: { subject: string; at: number }, end: Partial<StepSnapshot>): void {
    const step = this.steps.get(subject);
    if (step?.state === 'active') Object.assign(step, end, { endedAt: at });
  }

  /** Forgets the steps that did not succeed, so that they start again. A sleep whose timer has fired stays done. */
  #resetForRetry(): void {
    [this.state, this.reason] = ['running', null];
    this.timers.delete(DEADLINE);
    for (const [name, step] of this.steps) {
      const timer = this.timers.get(timerOf(name));
      if (step.state !== 'succeeded' && step.jobId !== null) this.earlierJobs.set(name, step.jobId);
      if (step.state !== 'succeeded' && !(step.sleeps && timer?.state === 'fired')) this.steps.delete(name);
    }
  }
}
