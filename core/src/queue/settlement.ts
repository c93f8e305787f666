import { MAX_DURATION_MS, type RunOutcome } from '../contract/index.ts';
import { backoffMs, type Backoff } from './backoff.ts';
import type { StoredState } from './job-state.ts';
import type { StoredEnding } from './outcome.ts';

const MAX_TIMES_LOST = 3;
const FAILS_ON_CRASH = 'It is set to fail after a crash, so it will not run again';

export interface RetryState {
  id: number;
  /** Counted since the last manual retry, including this run. */
  attempts: number;
  attemptLimit: number;
  backoff: Partial<Backoff>;
  timesLost: number;
  failOnCrash: boolean;
  cancelling: boolean;
  /** A newer job with its key, or the next job of its schedule. */
  replacedBy?: number | null;
  schedule?: string | null;
}

export interface Settlement {
  state: Exclude<StoredState, 'running'>;
  outcome: RunOutcome;
  reason: string | null;
  /** If absent, a requeued job keeps its place in the queue. */
  runAt?: number;
  refundsAttempt?: boolean;
}

export const describeReplacedRun = (newId: number, when: 'ran' | 'waited'): string =>
  `Replaced while it ${when} by job ${newId}, the next run of its schedule`;

export function planSettlement(job: RetryState, ending: StoredEnding, now: number): Settlement {
  const plan = planByEnding(job, ending, now);
  if (plan.state !== 'pending' || !job.replacedBy) return plan;
  const replaced = `Job ${job.replacedBy}, which has the same key, runs in its place`;
  return {
    state: 'cancelled',
    outcome: 'cancelled',
    reason: [plan.reason, replaced].filter(Boolean).join('. '),
  };
}

function planByEnding(job: RetryState, ending: StoredEnding, now: number): Settlement {
  const reason = ending.reason ?? null;
  const later = (delayMs: number): number => now + Math.min(Math.max(1, Math.ceil(delayMs)), MAX_DURATION_MS);
  // A run that succeeded before the cancel reached it did its work, so it must not be shown as cancelled.
  if (ending.type === 'done') return { state: 'succeeded', outcome: 'succeeded', reason };
  if (job.cancelling) {
    const leftovers = ending.cause?.code === 'survivors' ? `. ${reason}` : '';
    const why =
      job.schedule && job.replacedBy ? describeReplacedRun(job.replacedBy, 'ran') : 'Cancelled while it ran';
    return { state: 'cancelled', outcome: 'cancelled', reason: `${why}${leftovers}` };
  }

  if (ending.lapse) {
    if (job.failOnCrash)
      return { state: 'failed', outcome: 'failed', reason: `${reason}. ${FAILS_ON_CRASH}` };
    const { waitMs } = ending.lapse;
    return {
      state: 'pending',
      outcome: 'interrupted',
      reason,
      refundsAttempt: true,
      ...(waitMs > 0 && { runAt: later(waitMs) }),
    };
  }

  switch (ending.type) {
    case 'abandon':
      return { state: 'failed', outcome: 'abandoned', reason };
    case 'interrupted':
    case 'unstarted':
      return { state: 'pending', outcome: ending.type, reason, refundsAttempt: true };
    case 'snooze':
      if (ending.hungMount !== undefined)
        return { state: 'pending', outcome: 'snoozed', reason, refundsAttempt: true };
      return {
        state: ending.delegates ? 'delegated' : 'pending',
        outcome: 'snoozed',
        reason,
        runAt: later(ending.until - now),
        refundsAttempt: true,
      };
    case 'retry': {
      if (job.attempts >= job.attemptLimit) return { state: 'failed', outcome: 'failed', reason };
      const delayMs = ending.afterMs ?? backoffMs(job.backoff, job.id, job.attempts);
      return { state: 'pending', outcome: 'retried', reason, runAt: later(delayMs) };
    }
    case 'lost': {
      const fail = (why: string): Settlement => ({
        state: 'failed',
        outcome: 'lost',
        reason: `${reason}. ${why}`,
      });
      if (job.failOnCrash) return fail(FAILS_ON_CRASH);
      if (job.timesLost + 1 >= MAX_TIMES_LOST)
        return fail('It has been lost three times, so it will not run again');
      return { state: 'pending', outcome: 'lost', reason };
    }
  }
}
