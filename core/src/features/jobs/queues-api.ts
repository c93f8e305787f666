import { HOUR, toIso, type Queue } from '../../contract/index.ts';
import { explainQueueWait } from '../../queue/runtime/explain-wait.ts';
import { countFinishedSince, countJobs, earliestReady, pendingLanes } from '../../queue/store/backlog.ts';
import {
  listQueues,
  removeQueue,
  requireQueue,
  setQueue,
  setQueuePaused,
  type QueueRow,
} from '../../queue/store/queues.ts';
import { forgetResumed } from '../upkeep/restored.ts';
import type { ApiContext, Handlers, MethodOf } from '../feature.ts';

function present({ runtime: { context }, demands }: ApiContext, queue: QueueRow): Queue {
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
  'queues.list': (api) => listQueues(api.runtime.context).map((queue) => present(api, queue)),
  'queues.set': async (api, { name, ...settings }) => {
    const queue = setQueue(api.runtime.context, name, settings);
    // Its user is about to copy the key to a worker, perhaps before any engine has run.
    if (settings.remote) (await import('../remote/key.ts')).ensureKey(api.home, api.folder.env);
    return present(api, queue);
  },
  'queues.pause': (api, { name }) => present(api, setQueuePaused(api.runtime.context, name, true)),
  'queues.resume': (api, { name }) => {
    const queue = setQueuePaused(api.runtime.context, name, false);
    forgetResumed(api.runtime.context);
    return present(api, queue);
  },
  'queues.remove': (api, { name }) => {
    const queue = present(api, requireQueue(api.runtime.context, name));
    removeQueue(api.runtime.context, name);
    return queue;
  },
};
