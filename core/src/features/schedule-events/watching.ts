import { tryOr } from '../../contract/index.ts';
import { engineClosing, timerRan } from '../../queue/events.ts';
import { successResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import type { FeatureRuntime } from '../feature.ts';
import { SCHEDULES } from '../schedules/ticking.ts';
import { listPolledTriggers } from '../schedules/triggers.ts';
import { completeSensors, type EngineSensors } from '../sensors/sensors.ts';
import { EventWatcher, LOOK_EVERY_MS } from './event-watcher.ts';

const EVENTS = 'schedule events';

/** A host has a timer for this only while an active schedule waits for an event that Lull has to look for. */
export function startWatching(runtime: FeatureRuntime, sensors: () => EngineSensors): void {
  const { catalog, context, machine, timers, stopping } = runtime;
  const watcher = new EventWatcher({ context, machine, sensors });
  const task = withRetry(() => {
    const { sources } = watcher.look();
    return successResult(sources, sources > 0 ? { type: 'recur', afterMs: LOOK_EVERY_MS } : { type: 'stop' });
  });
  const isNeeded = (): boolean => !stopping.aborted && listPolledTriggers(context, 1).length > 0;
  // Before the first tick, so that a drive that came while Lull was off is caught up with everything else.
  if (isNeeded()) void task();
  // A tick follows each change of a schedule, and also finds those that another process has made.
  // Nothing would catch an error here, and the next tick asks again.
  catalog.on(timerRan, ({ label }) => {
    if (label === SCHEDULES && tryOr(isNeeded, false) && !timers.ensure(EVENTS, task))
      timers.request(EVENTS, context.now() + LOOK_EVERY_MS);
  });
}

/** The library has no timers, so it looks for events at each tick. It opens the sensors when a timing first needs them. */
export function createLibraryWatcher({ catalog, clock, context, machine }: FeatureRuntime): EventWatcher {
  let sensors: EngineSensors | undefined;
  catalog.on(engineClosing, () => sensors?.desktop?.close());
  return new EventWatcher({
    context,
    machine,
    sensors: () => (sensors ??= completeSensors({ env: process.env }, clock)),
  });
}
