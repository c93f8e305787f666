import { formatTime, toIso } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { decodeGate, whyShut } from '../gate.ts';
import type { ExplainWait } from '../store/job-reader.ts';
import { describeNeed } from '../need.ts';
import { findQueue, type QueueRow } from '../store/queues.ts';
import type { Runtime } from './runtime.ts';

/** Who is asking for jobs to be run. */
export interface Demands {
  /** Queues run by themselves. */
  serves: boolean;
  isDrained: (queue: string) => boolean;
  /** What an idle rule, a power rule or a pause is known to hold the queue for. */
  holdOf: (queue: QueueRow) => string | undefined;
}

/** What keeps a whole queue from running, in words that follow "Waiting for". */
export function explainQueueWait(context: QueueContext, queue: QueueRow, demands: Demands): string | null {
  if (queue.paused) return 'the queue to be resumed';
  if (queue.remote !== null && context.remoteState({ queue: queue.name, url: queue.remote }) === 'down')
    return 'Redis to be reachable';
  if (demands.isDrained(queue.name)) return null;
  if (queue.when === 'manual') return 'a manual drain';
  if (demands.serves) return demands.holdOf(queue) ?? null;
  return `an engine to run it${queue.when === 'idle' ? ' in a lull' : ''}${queue.onAc ? ' on mains power' : ''}`;
}

export function explainWait({ context, handlers }: Runtime, demands: Demands): ExplainWait {
  return (job) => {
    if (job.remote !== null)
      return context.remoteState({ queue: job.queue, url: job.remote }) === 'down'
        ? 'Redis to be reachable'
        : 'a worker';
    const queue = findQueue(context, job.queue);
    if (job.runAt > context.now() && !queue?.paused) {
      const what = job.backoffUntil === null ? 'its start' : `attempt ${job.attempts + 1}`;
      return `${what} at ${formatTime(toIso(job.runAt))}`;
    }
    if (!handlers.byKind.has(job.kind)) return `a handler for "${job.kind}"`;
    const [ofQueue, shut] = [
      queue ? explainQueueWait(context, queue, demands) : null,
      whyShut(context, job.gate),
    ];
    if (shut) return queue?.paused ? `${ofQueue} and for ${shut}` : shut;

    // A batch's first need is its own folder, which is not worth a word until it is missing.
    const { needs = [], batch } = decodeGate(job.gate);
    const unprobed = needs
      .slice(batch === undefined ? 0 : 1)
      .filter((need) => context.needs.lastKnown(need) === undefined);
    return (
      [ofQueue ?? [], unprobed.map(describeNeed)].flat().join(', and for ') ||
      (queue?.remote ? 'a worker' : 'a free slot')
    );
  };
}
