import type { Policy } from '../../queue/context.ts';
import { listPausedRuns } from '../../queue/runtime/paused-runs.ts';
import { servesQueues, type Feature } from '../feature.ts';
import { IdleMonitor } from '../idle/idle-monitor.ts';
import { drainHandlers, Drains } from './drains.ts';
import { editingHandlers } from './editing-api.ts';
import { jobHandlers } from './jobs-api.ts';
import { OpenDrains } from './open-drains.ts';
import { queueHandlers } from './queues-api.ts';
import { recoveryHandlers } from './recoveries-api.ts';
import { serveQueues } from './serve-queues.ts';
import { turnHandlers } from './turns-api.ts';

export const jobsFeature = {
  setUp: (runtime): Policy => ({
    pausedRuns: () => listPausedRuns(runtime).map(({ runId }) => runId),
    isDrained: (queue) => runtime.get(Drains).covers(queue),
    recover: async (recoveryId) => runtime.get(OpenDrains).recover(recoveryId),
  }),
  start(runtime) {
    if (servesQueues(runtime)) serveQueues(runtime, runtime.get(IdleMonitor));
  },
  api: {
    ...jobHandlers,
    ...turnHandlers,
    ...editingHandlers,
    ...queueHandlers,
    ...drainHandlers,
    ...recoveryHandlers,
  },
} satisfies Feature;
