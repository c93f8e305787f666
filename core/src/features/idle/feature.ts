import type { Policy } from '../../queue/context.ts';
import { engineClosing } from '../../queue/events.ts';
import { servesQueues, type Feature } from '../feature.ts';
import { idleHandlers } from './api.ts';
import { closeAllIdleDrains } from './idle-drains.ts';
import { IdleMonitor } from './idle-monitor.ts';

export const idleFeature = {
  setUp: (runtime): Policy => ({
    whyQueueWaits: (queue) =>
      servesQueues(runtime) && !runtime.stopping.aborted
        ? runtime.get(IdleMonitor).explainWait(queue)
        : undefined,
  }),
  beforeRecovery(runtime) {
    // Runs that the recovery settles must not be counted in an idle drain.
    closeAllIdleDrains(runtime.context, 'crashed');
    runtime.catalog.on(engineClosing, () => runtime.get(IdleMonitor).close());
  },
  start: (runtime) => runtime.get(IdleMonitor).start(servesQueues(runtime)),
  api: idleHandlers,
} satisfies Feature;
