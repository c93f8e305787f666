import { formatZonedTime } from '../../contract/index.ts';
import { askPolicies, remoteStateOf, type QueueContext, type Wait } from '../context.ts';
import { decodeGate } from '../gate.ts';
import { PAUSED_BY_USER } from '../marks.ts';
import type { QueueRow } from '../queue-row.ts';
import { whyAfter } from '../store/dependency-reader.ts';
import { isNeedMet, waitForNeeds, whyGateClosed } from '../store/gates.ts';
import type { ExplainWait } from '../store/job-reader.ts';
import { whyLocked } from '../store/lock-waits.ts';
import { findQueue } from '../store/queues.ts';
import { whyRateHolds } from '../store/rates.ts';
import { Runtime } from './runtime.ts';

const REDIS: Wait = { reason: 'redis', words: 'Redis to be reachable' };
const WORKER: Wait = { reason: 'worker', words: 'a worker' };

/** Why a whole queue is not running jobs, or null if nothing prevents it. */
export function explainQueueWait(context: QueueContext, queue: QueueRow): Wait | null {
  const { name, remote, when } = queue;
  if (queue.paused)
    return { reason: 'queue-paused', words: 'the queue to be resumed', on: { type: 'queue', name } };
  if (remote !== null && remoteStateOf(context, { queue: name, url: remote }) === 'down') return REDIS;
  if (askPolicies(context, (policy) => policy.isDrained?.(name))) return whyRateHolds(context, queue);
  if (when === 'manual') return { reason: 'drain', words: 'a manual drain', on: { type: 'queue', name } };
  const held = askPolicies(context, (policy) => policy.whyQueueWaits?.(queue));
  // A program that uses the library cannot tell whether an engine runs, but it can tell that the rate is used up.
  return held ?? whyRateHolds(context, queue) ?? (held === undefined ? waitForEngine(queue) : null);
}

/** No rule of its queue holds a job that was started by hand. It only needs something to run it. */
function explainForcedWait(context: QueueContext, queue: QueueRow): Wait | null {
  const { name, remote } = queue;
  if (remote !== null && remoteStateOf(context, { queue: name, url: remote }) === 'down') return REDIS;
  if (askPolicies(context, (policy) => policy.isDrained?.(name))) return null;
  const held = askPolicies(context, (policy) => policy.whyQueueWaits?.(queue));
  if (held === undefined) return waitForEngine({ ...queue, when: 'always', onAc: 0 });
  return held?.reason === 'engine' ? held : null;
}

export function waitForEngine({ when, onAc }: QueueRow): Wait {
  return {
    reason: when === 'idle' ? 'lull' : onAc ? 'power' : 'engine',
    words: `an engine to run it${when === 'idle' ? ' in a lull' : ''}${onAc ? ' on mains power' : ''}`,
  };
}

/** Explains why a job has not started. It is pending, or was handed over and no worker has taken it yet. */
export function explainWait({ context, handlers }: Runtime): ExplainWait {
  return (job) => {
    const ofWorkflow = job.workflowId !== null && { on: { type: 'workflow', id: job.workflowId } as const };
    if (job.state === 'delegated')
      return { reason: 'workflow', words: 'its workflow to finish', ...ofWorkflow };
    if (job.remote !== null) {
      const route = { queue: job.queue, url: job.remote };
      if (remoteStateOf(context, route) === 'down') return REDIS;
      return askPolicies(context, (policy) => policy.whyNoWorkerTakes?.(route, job.id)) ?? WORKER;
    }
    const { paused, forced } = decodeGate(job.gate);
    if (paused) return PAUSED_BY_USER;
    const queue = findQueue(context, job.queue);
    if (job.runAt > context.now() && !queue?.paused && !forced) {
      const at = formatZonedTime(
        job.runAt,
        askPolicies(context, (policy) => policy.zoneOf?.(job)),
      );
      return job.backoffUntil === null
        ? { reason: 'start-time', words: `its start at ${at}` }
        : { reason: 'backoff', words: `attempt ${job.attempts + 1} at ${at}` };
    }
    if (!handlers.byKind.has(job.kind)) return { reason: 'handler', words: `a handler for "${job.kind}"` };

    const ofQueue = queue ? (forced ? explainForcedWait : explainQueueWait)(context, queue) : null;
    let ofGate = whyGateClosed(context, job.gate) ?? whyLocked(context, job);
    if (ofGate?.reason === 'after') ofGate = whyAfter(context, job.id) ?? ofGate;
    if (ofGate?.reason === 'workflow-paused') ofGate = { ...ofGate, ...ofWorkflow };
    if (ofGate)
      return queue?.paused && !forced && ofQueue
        ? { ...ofQueue, words: `${ofQueue.words} and for ${ofGate.words}` }
        : ofGate;

    // A batch's first need is its own folder, which is mentioned only once it is known to be missing.
    const { needs = [], batch } = decodeGate(job.gate);
    const unprobed = needs
      .slice(batch === undefined ? 0 : 1)
      .filter((need) => isNeedMet(context, need) === null);
    if (unprobed.length === 0)
      return ofQueue ?? (queue?.remote ? WORKER : { reason: 'slot', words: 'a free slot' });
    const ofNeeds = waitForNeeds(unprobed);
    return ofQueue ? { ...ofNeeds, words: `${ofQueue.words}, and for ${ofNeeds.words}` } : ofNeeds;
  };
}
