import type { Policy } from '../../queue/context.ts';
import { drainStarted, slotFreed } from '../../queue/events.ts';
import { decodeGate } from '../../queue/gate.ts';
import { waitForMount, waitForNeeds } from '../../queue/store/gates.ts';
import { successResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { Feature } from '../feature.ts';
import { IdleMonitor } from '../idle/idle-monitor.ts';
import { machineWoke } from '../presence/events.ts';
import { NeedMonitor } from './need-monitor.ts';
import { probeNeed } from './probe.ts';

const NEEDS = 'needs';

export const needsFeature = {
  setUp(runtime): Policy {
    const { catalog, clock, context, runner, stopping, timers } = runtime;
    const wake = withRetry(() => {
      runner.wake();
      return successResult(1, { type: 'stop' });
    });
    const monitor = new NeedMonitor({
      context,
      clock,
      stopping,
      probe: (need) =>
        probeNeed(need, {
          catalog,
          clock,
          stopping,
          home: runtime.owner.home,
          login: runtime.get(BuiltInTasks).login,
          power: runtime.get(IdleMonitor).sensors.power,
        }),
      onChange: () => catalog.mark('activity'),
      wakeIn(delayMs) {
        if (delayMs <= 0) return runner.wake();
        timers.ensure(NEEDS, wake, { initialDelayMs: Math.ceil(delayMs) });
        timers.request(NEEDS, clock.now() + Math.ceil(delayMs));
      },
    });
    catalog.on(drainStarted, () => monitor.clear());
    catalog.on(machineWoke, () => monitor.clear());
    catalog.on(slotFreed, ({ gate }) => monitor.expire(decodeGate(gate).needs ?? []));
    return {
      isNeedMet: (need) => monitor.lastKnown(need)?.met ?? null,
      whyNeedUnmet(need) {
        const { hungMount, problem } = monitor.lastKnown(need) ?? {};
        if (hungMount !== undefined) return waitForMount(hungMount);
        const wait = waitForNeeds([need]);
        return problem === undefined ? wait : { ...wait, words: `${wait.words}. ${problem}` };
      },
      confirmNeeds: (needs, lane, isClaim) => monitor.confirm(needs, lane, isClaim),
      reviewLanes: (queue, readyBy) => monitor.review(queue, readyBy),
    };
  },
} satisfies Feature;
