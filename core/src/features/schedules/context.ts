import { MINUTE, type ScheduleSettings } from '../../contract/index.ts';
import type { Machine } from '../../platform/machine.ts';
import type { QueueContext } from '../../queue/context.ts';
import { FeatureRuntime } from '../feature.ts';
import { Presence } from '../presence/presence.ts';

export interface ScheduleContext extends QueueContext {
  machine: Machine;
  presence: Presence;
  /** An occurrence this late is still on time. */
  graceMs: number;
}

export function scheduleContext(runtime: FeatureRuntime): ScheduleContext {
  const { context, machine, tickMs } = runtime;
  return { ...context, machine, presence: runtime.get(Presence), graceMs: Math.max(MINUTE, 2 * tickMs) };
}

/** A schedule with no zone of its own follows the machine's. */
export function zoneFor({ machine }: ScheduleContext, { tz }: ScheduleSettings): string {
  return tz ?? machine.zone();
}
