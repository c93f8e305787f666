import { isNeedCostly, type Job } from '../../contract/index.ts';
import { BRIEFLY } from '../../platform/user-files/user-files.ts';
import { decodeGate, encodeGate } from '../../queue/gate.ts';
import { explainQueueWait } from '../../queue/runtime/explain-wait.ts';
import { whyGateClosed } from '../../queue/store/gates.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import { findQueue } from '../../queue/store/queues.ts';
import type { OwnerRuntime } from '../feature.ts';
import { probeWith } from './feature.ts';
import { explainUnmet } from './probe.ts';

/**
 * What a job that was just added will really wait for. Its `waitingFor` names every need that no claim has probed yet,
 * though it may hold. A costly need is left to the claim, and is not mentioned before that.
 */
export async function findExpectedWait(runtime: OwnerRuntime, job: Job): Promise<string | null> {
  if (job.waitReason !== 'need') return job.waitingFor;
  const { context, stopping } = runtime;
  const [queue, { gate }] = [findQueue(context, job.queue), requireJob(context, job.id)];
  if (!queue || (!job.forced && explainQueueWait(context, queue))) return job.waitingFor;
  for (const need of decodeGate(gate).needs ?? []) {
    if (isNeedCostly(need)) continue;
    const finding = await probeWith(runtime, need, { patience: BRIEFLY, stopping });
    if (!finding.met) return explainUnmet(need, finding).words;
  }
  const costly = decodeGate(gate).needs?.filter(isNeedCostly);
  return whyGateClosed(context, encodeGate({ needs: costly }))?.words ?? null;
}
