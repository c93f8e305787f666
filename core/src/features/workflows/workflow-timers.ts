import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { FeatureRuntime } from '../feature.ts';
import { Presence } from '../presence/presence.ts';
import { SleepMonitor } from '../presence/sleep-monitor.ts';
import { timerArmed } from './events.ts';
import { fireDueTimers } from './sweep.ts';

const WORKFLOWS = 'workflows';

/** Fires durable timers as they fall due. Those that a sleep made late are left to its recovery, which counts them. */
export function startWorkflowTimers(runtime: FeatureRuntime): void {
  const { catalog, context, timers, stopping } = runtime;
  async function run(): Promise<TimerResult> {
    runtime.get(Presence).touch();
    if (runtime.get(SleepMonitor).waking) return successResult(0, { type: 'recur', afterMs: 100 });
    const { fired, nextAt } = await fireDueTimers(context, stopping);
    return successResult(fired, nextAt === null ? { type: 'stop' } : { type: 'at', at: nextAt });
  }
  timers.ensure(WORKFLOWS, withRetry(run));
  // After the commit, since an arming that is rolled back must not cut short the backoff of the timer that made it.
  catalog.on(timerArmed, ({ dueAt }) => catalog.afterCommit(() => timers.request(WORKFLOWS, dueAt)));
}
