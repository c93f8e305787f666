import { formatTime, toIso } from '../contract/index.ts';
import { whyShut } from '../queue/gate.ts';
import type { ExplainWait } from '../queue/job-reader.ts';
import { findQueue, type QueueRow } from '../queue/queues.ts';
import type { System } from './system.ts';

/** Who is asking for jobs to be run. */
export interface Demands {
  /** `always` queues run by themselves. */
  serves: boolean;
  isDrained: (queue: string) => boolean;
}

/** What keeps a whole queue from running, in words that follow "Waiting for". */
export function explainQueueWait(queue: QueueRow, demands: Demands): string | null {
  if (queue.paused) return 'the queue to be resumed';
  if (demands.isDrained(queue.name)) return null;
  if (queue.when === 'manual') return 'a manual drain';
  return demands.serves ? null : 'an engine to run it';
}

export function explainWait({ context, handlers }: System, demands: Demands): ExplainWait {
  return (job) => {
    const queue = findQueue(context, job.queue);
    if (job.runAt > context.now() && !queue?.paused) {
      const what = job.backoffUntil === null ? 'its start' : `attempt ${job.attempts + 1}`;
      return `${what} at ${formatTime(toIso(job.runAt))}`;
    }
    if (!handlers.byKind.has(job.kind)) return `a handler for "${job.kind}"`;
    const shut = queue?.paused ? null : whyShut(context, job.gate);
    return shut ?? (queue && explainQueueWait(queue, demands)) ?? 'a free slot';
  };
}
