import type { Policy } from '../../queue/context.ts';
import { drainStarted } from '../../queue/events.ts';
import { successResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { Feature } from '../feature.ts';
import { IdleMonitor } from '../idle/idle-monitor.ts';
import { machineWoke } from '../presence/events.ts';
import { ProbeCache } from './probe-cache.ts';
import { probeNeed } from './probe.ts';

const NEEDS = 'needs';

export const needsFeature = {
  setUp(runtime): Policy {
    const { catalog, clock, runner, stopping, timers } = runtime;
    const wake = withRetry(() => {
      runner.wake();
      return successResult(1, { type: 'stop' });
    });
    const cache = new ProbeCache({
      now: clock.now,
      probe: (need) =>
        probeNeed(need, {
          clock,
          stopping,
          login: runtime.get(BuiltInTasks).login,
          power: runtime.get(IdleMonitor).sensors.power,
        }),
      onChange: () => catalog.mark('activity'),
      wakeBy(at) {
        if (at <= clock.now()) return runner.wake();
        timers.ensure(NEEDS, wake, { initialDelayMs: at - clock.now() });
        timers.request(NEEDS, at);
      },
    });
    catalog.on(drainStarted, () => cache.clear());
    catalog.on(machineWoke, () => cache.clear());
    return {
      isNeedMet: (need) => cache.lastKnown(need) ?? null,
      confirmNeeds: (needs) => cache.confirm(needs),
    };
  },
} satisfies Feature;
