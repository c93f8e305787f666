import type { Policy } from '../../queue/context.ts';
import { engineClosing } from '../../queue/events.ts';
import { servesQueues, type Feature } from '../feature.ts';
import { idleHandlers } from './api.ts';
import { IdleMonitor } from './idle-monitor.ts';

export const idleFeature = {
  setUp: (runtime): Policy => ({
    whyQueueWaits: (queue) =>
      servesQueues(runtime) && !runtime.stopping.aborted
        ? runtime.get(IdleMonitor).explain(queue)
        : undefined,
  }),
  beforeRecovery(runtime) {
    // The recovery's settlements belong to no idle drain.
    runtime.get(IdleMonitor).closeCrashedDrains();
    runtime.catalog.on(engineClosing, () => runtime.get(IdleMonitor).finish());
  },
  start: (runtime) => runtime.get(IdleMonitor).start(servesQueues(runtime)),
  api: idleHandlers,
} satisfies Feature;
