import type { Policy } from '../../queue/context.ts';
import { engineClosing } from '../../queue/events.ts';
import { waitForEngine } from '../../queue/runtime/explain-wait.ts';
import { findQueue } from '../../queue/store/queues.ts';
import { servesQueues, type Feature } from '../feature.ts';
import { idleHandlers } from './api.ts';
import { toWait } from './holds.ts';
import { closeAllIdleDrains } from './idle-drains.ts';
import { IdleMonitor } from './idle-monitor.ts';
import { QueueHours } from './queue-hours.ts';

export const idleFeature = {
  setUp: (runtime): Policy => ({
    whyQueueWaits(queue) {
      if (servesQueues(runtime) && !runtime.stopping.aborted)
        return runtime.get(IdleMonitor).explainWait(queue);
      const closed = runtime.get(QueueHours).holdOf(queue, runtime.clock.now());
      if (runtime.owner.host && runtime.stopping.aborted) {
        const { reason } = closed ? toWait(closed) : waitForEngine(queue);
        return { reason, words: 'the next engine, because this one is stopping' };
      }
      return closed
        ? { ...toWait(closed), words: `an engine to run it, and for ${closed.words}` }
        : undefined;
    },
    isOutsideHours(name) {
      const queue = findQueue(runtime.context, name);
      return queue !== undefined && runtime.get(QueueHours).holdOf(queue, runtime.clock.now()) !== null;
    },
  }),
  beforeRecovery(runtime) {
    // Runs that the recovery settles must not be counted in an idle drain.
    closeAllIdleDrains(runtime.context, 'crashed');
    runtime.catalog.on(engineClosing, () => runtime.get(IdleMonitor).close());
  },
  start: (runtime) => runtime.get(IdleMonitor).start(servesQueues(runtime)),
  api: idleHandlers,
} satisfies Feature;
