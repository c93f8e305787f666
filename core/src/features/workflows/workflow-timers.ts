import { withRetry } from '../../timers/with-retry.ts';
import { worked, type TimerResult } from '../../timers/timer-result.ts';
import { fireDueTimers } from './sweep.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';

const WORKFLOWS = 'workflows';

/** Fires durable timers as they fall due. Those that a sleep made late are left to its recovery, which counts them. */
export function startWorkflowTimers(runtime: Runtime, isWaking: () => boolean): void {
  const { context, timers, stopping } = runtime;
  async function run(): Promise<TimerResult> {
    context.presence.touch();
    if (isWaking()) return worked(0, { type: 'recur', afterMs: 100 });
    const { fired, nextAt } = await fireDueTimers(context, stopping);
    return worked(fired, nextAt === null ? { type: 'stop' } : { type: 'at', at: nextAt });
  }
  timers.ensure(WORKFLOWS, withRetry(run));
  runtime.onTimer = (dueAt) => timers.request(WORKFLOWS, dueAt);
}
