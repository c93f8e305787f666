import { HOUR, toIso, type Queue } from '../contract/index.ts';
import { explainQueueWait } from '../engine/waiting.ts';
import { countFinishedSince, countJobs, earliestReady, pendingLanes } from '../queue/backlog.ts';
import {
  listQueues,
  removeQueue,
  requireQueue,
  setQueue,
  setQueuePaused,
  type QueueRow,
} from '../queue/queues.ts';
import { forgetResumed } from '../upkeep/restored.ts';
import type { ApiContext, Handlers, MethodOf } from './context.ts';

function present({ system: { context }, demands }: ApiContext, queue: QueueRow): Queue {
  const now = context.now();
  const counts = countJobs(context, queue.name);
  const lanes = pendingLanes(context, queue.name);
  const earliest = earliestReady(context, lanes);
  const { succeeded, failed, cancelled } = countFinishedSince(context, now - HOUR, queue.name);
  return {
    ...queue,
    paused: queue.paused === 1,
    onAc: queue.onAc === 1,
    keepAwake: queue.keepAwake === 1,
    counts,
    oldestReadyAt: earliest !== null && earliest <= now ? toIso(earliest) : null,
    finishedLastHour: succeeded + failed + cancelled,
    waitingFor: counts.pending > 0 ? explainQueueWait(context, queue, demands) : null,
  };
}

export const queueHandlers: Handlers<MethodOf<'queues' | 'remotes'>> = {
  'remotes.list': ({ remotes }) => remotes.list(),
  'queues.list': (api) => listQueues(api.system.context).map((queue) => present(api, queue)),
  'queues.set': async (api, { name, ...settings }) => {
    const queue = setQueue(api.system.context, name, settings);
    // Its user is about to copy the key to a worker, perhaps before any engine has run.
    if (settings.remote) (await import('../remote/key.ts')).ensureKey(api.home, api.folder.env);
    return present(api, queue);
  },
  'queues.pause': (api, { name }) => present(api, setQueuePaused(api.system.context, name, true)),
  'queues.resume': (api, { name }) => {
    const queue = setQueuePaused(api.system.context, name, false);
    forgetResumed(api.system.context);
    return present(api, queue);
  },
  'queues.remove': (api, { name }) => {
    const queue = present(api, requireQueue(api.system.context, name));
    removeQueue(api.system.context, name);
    return queue;
  },
};
