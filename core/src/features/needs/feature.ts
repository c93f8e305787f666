import type { Need } from '../../contract/index.ts';
import { BRIEFLY } from '../../platform/user-files/user-files.ts';
import type { Policy } from '../../queue/context.ts';
import { drainStarted, engineClosing, runBegan, slotFreed } from '../../queue/events.ts';
import { decodeGate } from '../../queue/gate.ts';
import { successResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { BuiltInTasks } from '../commands/built-in-tasks.ts';
import type { Feature, OwnerRuntime } from '../feature.ts';
import { IdleMonitor } from '../idle/idle-monitor.ts';
import { machineWoke } from '../presence/events.ts';
import { NeedMonitor } from './need-monitor.ts';
import { withoutProcessesOf } from './own-processes.ts';
import { explainUnmet, probeNeed, type Finding, type ProbeParts } from './probe.ts';
import { RunWatcher } from './run-watcher.ts';

const NEEDS = 'needs';
const RUN_NEEDS = 'needs during runs';

export function probeWith(
  runtime: OwnerRuntime,
  need: Need,
  how: Pick<ProbeParts, 'patience' | 'stopping' | 'withoutOwn'>,
): Finding | Promise<Finding> {
  const { catalog, clock, owner } = runtime;
  const [{ login }, { sensors }] = [runtime.get(BuiltInTasks), runtime.get(IdleMonitor)];
  return probeNeed(need, { catalog, clock, home: owner.home, login, sensors, ...how });
}

function watchRuns(runtime: OwnerRuntime): void {
  const { catalog, clock, context, runner, timers } = runtime;
  // An engine that is stopping may wait for its runs, and goes on watching them.
  const closed = new AbortController();
  const look = withRetry(() => {
    const afterMs = watcher.look();
    return successResult(1, afterMs === null ? { type: 'stop' } : { type: 'recur', afterMs });
  });
  const watcher = new RunWatcher({
    context,
    clock,
    probe: (need, runs) =>
      probeWith(runtime, need, {
        // The job itself may keep its share too busy for a brief probe.
        patience: {},
        stopping: closed.signal,
        withoutOwn: (pids) => withoutProcessesOf(runtime.get(BuiltInTasks).files, runs, pids),
      }),
    lookIn(delayMs) {
      if (closed.signal.aborted) return;
      timers.ensure(RUN_NEEDS, look, { initialDelayMs: delayMs });
      timers.request(RUN_NEEDS, clock.now() + delayMs);
    },
  });
  catalog.on(engineClosing, () => closed.abort());
  catalog.on(runBegan, ({ runId, isAdopted }) => {
    const run = runner.find(runId);
    if (run) watcher.watch(run, isAdopted);
  });
}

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
      probe: (need) => probeWith(runtime, need, { patience: BRIEFLY, stopping }),
      onChange: () => catalog.mark('activity'),
      wakeIn(delayMs) {
        if (delayMs <= 0) return runner.wake();
        timers.ensure(NEEDS, wake, { initialDelayMs: Math.ceil(delayMs) });
        timers.request(NEEDS, clock.now() + Math.ceil(delayMs));
      },
    });
    watchRuns(runtime);
    catalog.on(drainStarted, () => monitor.clear());
    catalog.on(machineWoke, () => monitor.clear());
    catalog.on(slotFreed, ({ gate }) => monitor.expire(decodeGate(gate).needs ?? []));
    return {
      isNeedMet: (need) => monitor.lastKnown(need)?.met ?? null,
      whyNeedUnmet: (need) => explainUnmet(need, monitor.lastKnown(need)),
      confirmNeeds: (needs, lane, isClaim) => monitor.confirm(needs, lane, isClaim),
      reviewLanes: (queue, readyBy) => monitor.review(queue, readyBy),
    };
  },
} satisfies Feature;
