import { HOUR, toIso, type Queue } from '../../contract/index.ts';
import { askPolicies } from '../../queue/context.ts';
import { resumedByUser } from '../../queue/events.ts';
import { asToldByOwner } from '../../queue/marks.ts';
import { hoursOf, type QueueRow } from '../../queue/queue-row.ts';
import { explainQueueWait } from '../../queue/runtime/explain-wait.ts';
import { countFinishedSince, countJobs, earliestInQueue } from '../../queue/store/backlog.ts';
import { listQueues, removeQueue, requireQueue, setQueue, setQueuePaused } from '../../queue/store/queues.ts';
import { tallyQueue } from '../../queue/store/tally.ts';
import type { ApiHandlers, MethodOf, OwnerRuntime } from '../feature.ts';
import { QueueHours } from '../idle/queue-hours.ts';
import { ensureKey } from '../remote/shared-key.ts';

function present(runtime: OwnerRuntime, queue: QueueRow): Queue {
  const { context, runner } = runtime;
  const now = context.now();
  const counts = countJobs(context, queue.name);
  const earliest = earliestInQueue(context, queue.name);
  const { succeeded, failed, cancelled } = countFinishedSince(context, now - HOUR, queue.name);
  const { opensAt, closesAt } = runtime.get(QueueHours).nextTimes(queue, now);
  const runs = runner.runs.filter((run) => run.claim.queue === queue.name);
  const paused = runs.find((run) => run.paused);
  const wait =
    counts.pending > 0
      ? (explainQueueWait(context, queue) ??
        askPolicies(context, (policy) => policy.whyBatchesHold?.(queue.name, counts.pending)))
      : null;
  return {
    ...queue,
    hours: hoursOf(queue),
    zone: runtime.machine.zone(),
    hoursOpenAt: toIso(opensAt),
    hoursCloseAt: toIso(closesAt),
    ignoreInhibitors: queue.ignoreInhibitors === 1,
    paused: queue.paused === 1,
    onAc: queue.onAc === 1,
    keepAwake: queue.keepAwake === 1,
    counts,
    tally: tallyQueue(context, queue.name),
    flushing: runs.filter((run) => run.hasFreedSlot).length,
    oldestReadyAt: earliest !== null && earliest <= now ? toIso(earliest) : null,
    finishedLastHour: succeeded + failed + cancelled,
    waitingFor: (wait ?? (paused && asToldByOwner(paused.pausedFor, paused.claim.jobId)))?.words ?? null,
  };
}

export const queueHandlers: ApiHandlers<MethodOf<'queues'>> = {
  'queues.list': (runtime) => listQueues(runtime.context).map((queue) => present(runtime, queue)),
  'queues.set': async (runtime, { name, ...settings }) => {
    const queue = setQueue(runtime.context, name, settings);
    // Create the key now: the user may copy it to a worker before any engine has run.
    if (settings.remote) ensureKey(runtime.owner.home, runtime.owner.env);
    return present(runtime, queue);
  },
  'queues.previewHours': (runtime, { hours }) => {
    const { opensAt, closesAt } = runtime.get(QueueHours).nextTimesOf(hours, runtime.context.now());
    return { hoursOpenAt: toIso(opensAt), hoursCloseAt: toIso(closesAt), zone: runtime.machine.zone() };
  },
  'queues.pause': (runtime, { name }) => present(runtime, setQueuePaused(runtime.context, name, true)),
  'queues.resume': (runtime, { name }) => {
    const queue = setQueuePaused(runtime.context, name, false);
    runtime.catalog.emit(resumedByUser, undefined);
    return present(runtime, queue);
  },
  'queues.remove': (runtime, { name }) => {
    const queue = present(runtime, requireQueue(runtime.context, name));
    removeQueue(runtime.context, name);
    return queue;
  },
};
