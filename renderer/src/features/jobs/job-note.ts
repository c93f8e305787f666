import { A_LULL, describeJob } from '@lull/core/internal/contract';
import type { Job } from '@lull/core/internal/contract';
import { findOpening } from './opening.ts';

/** The words beside a job's state. They repeat neither the state nor the queue's name. */
export function noteOf(job: Job): string {
  const isHeld = job.paused && !job.cancelling && !job.uncollected;
  const waitingFor = job.waitingFor ?? (isHeld ? (job.pausedFor ?? A_LULL) : null);
  const opening = findOpening(waitingFor, job.queue);
  return opening ? `Its queue opens ${opening}` : describeJob({ ...job, waitingFor, worker: null });
}
