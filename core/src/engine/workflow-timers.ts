import { persistent } from '../timers/persistent.ts';
import { worked, type TimerResult } from '../timers/timer-result.ts';
import { fireDueTimers } from '../workflows/sweep.ts';
import type { System } from './system.ts';

const WORKFLOWS = 'workflows';

/** Fires durable timers as they fall due. Those that a sleep made late are left to its recovery, which counts them. */
export function startWorkflowTimers(system: System, isWaking: () => boolean): void {
  const { context, timers, stopping } = system;
  async function run(): Promise<TimerResult> {
    context.presence.touch();
    if (isWaking()) return worked(0, { type: 'recur', afterMs: 100 });
    const { fired, nextAt } = await fireDueTimers(context, stopping);
    return worked(fired, nextAt === null ? { type: 'stop' } : { type: 'at', at: nextAt });
  }
  timers.ensure(WORKFLOWS, persistent(run));
  system.onTimer = (dueAt) => timers.request(WORKFLOWS, dueAt);
}
