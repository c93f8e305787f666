import { successResult, type TimerResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import type { FeatureRuntime } from '../feature.ts';
import { Presence } from '../presence/presence.ts';
import { SleepMonitor } from '../presence/sleep-monitor.ts';
import { timerArmed } from './events.ts';
import { fireDueTimers } from './sweep.ts';

const WORKFLOWS = 'workflows';

/** Fires workflow timers when they are due. Timers made late by a sleep are left for the recovery to count. */
export function startWorkflowTimers(runtime: FeatureRuntime): void {
  const { catalog, context, timers, stopping } = runtime;
  async function run(): Promise<TimerResult> {
    runtime.get(Presence).touch();
    if (runtime.get(SleepMonitor).waking) return successResult(0, { type: 'recur', afterMs: 100 });
    const { fired, nextAt } = await fireDueTimers(context, stopping);
    return successResult(fired, nextAt === null ? { type: 'stop' } : { type: 'at', at: nextAt });
  }
  timers.ensure(WORKFLOWS, withRetry(run));
  // Wait for the commit: an arming that is rolled back must not shorten this timer's backoff after a failure.
  catalog.on(timerArmed, ({ dueAt }) => catalog.afterCommit(() => timers.request(WORKFLOWS, dueAt)));
}
