import { z } from 'zod';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { count, time } from '../protocol/schemas.ts';

const timerOutcome = z.enum(['success', 'no-work', 'retryable-failure', 'invariant-failure']);
export type TimerOutcome = z.infer<typeof timerOutcome>;

const timer = z.object({
  label: z.string(),
  /** How it was last armed. */
  mode: z.enum(['once', 'interval', 'deadline', 'continuation', 'retry']),
  registration: z.enum(['unregistered', 'scheduled', 'running']),
  condition: z.enum(['active', 'idle', 'retrying', 'failed', 'disabled']),
  generation: count,
  nextDueAt: time.nullable(),
  lastOutcome: timerOutcome.nullable(),
  lastWorkCount: count,
  lastError: z.string().nullable(),
  lastErrorCode: z.string().nullable(),
  lastSuccessAt: time.nullable(),
  lastFailureAt: time.nullable(),
  failureStreak: count,
  /** Since launch. */
  counts: z.object({
    armings: count,
    runs: count,
    successes: count,
    retryableFailures: count,
    invariantFailures: count,
    staleWakeUps: count,
  }),
});
export type Timer = z.infer<typeof timer>;

export function countTimerFailures({ counts }: Pick<Timer, 'counts'>): number {
  return counts.retryableFailures + counts.invariantFailures;
}

export const timerMethods = {
  'timers.list': { input: nothing, output: z.array(timer), reads: ['timers'] },
} satisfies MethodTable;
