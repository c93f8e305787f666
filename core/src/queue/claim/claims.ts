import type { Progress } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { emitJobChanged, isStandalone, runsStarted } from '../events.ts';
import { decodeGate } from '../gate.ts';
import { takeLocks } from '../store/locks.ts';
import { chooseJobs, type Choice, type Claim } from './choose-jobs.ts';

export type { Claim };

export interface ClaimRequest extends Choice {
  /** Claims only jobs that were ready by this time. Defaults to now. */
  readyBy?: number;
  /** Null for runs that go to workers. */
  ownerId: number | null;
}

const OPEN_RUNS = `
  INSERT INTO runs (job_id, attempt, owner_id, kept, lease_expires_at, started_at)
  SELECT value, (SELECT attempts + 1 FROM jobs WHERE id = value), ?, ?, ?, ? FROM json_each(?)`;

const START_JOBS = `
  UPDATE jobs SET state = 'running', attempts = attempts + 1, reason = NULL,
                  run_id = (SELECT id FROM runs INDEXED BY runs_open WHERE job_id = jobs.id AND ended_at IS NULL)
  WHERE id IN (SELECT value FROM json_each(?))`;

/** Claims up to `limit` ready jobs of one queue, inside the caller's transaction. */
export function claim(context: QueueContext, request: ClaimRequest, now: number): Claim[] {
  return openRuns(context, chooseJobs(context, request, request.readyBy ?? now), request, now);
}

/** Claims jobs that have been chosen, inside the caller's transaction. */
export function openRuns(
  context: QueueContext,
  claims: Claim[],
  request: Pick<ClaimRequest, 'kinds' | 'ownerId'>,
  now: number,
): Claim[] {
  const { catalog } = context;
  for (const [kind, { kept, leaseMs }] of request.kinds) {
    const ofKind = claims.filter((job) => job.kind === kind);
    if (ofKind.length === 0) continue;
    const ids = JSON.stringify(ofKind.map(({ jobId }) => jobId));
    const opened = catalog.sql(OPEN_RUNS).run(request.ownerId, Number(kept), now + leaseMs, now, ids);
    catalog.sql(START_JOBS).run(ids);
    const firstRunId = Number(opened.lastInsertRowid) - ofKind.length + 1;
    ofKind.forEach((job, index) => (job.runId = firstRunId + index));
    for (const job of ofKind) if (job.gate !== '') takeLocks(context, decodeGate(job.gate), job.runId);
    for (const job of ofKind) if (!isStandalone(job)) emitJobChanged(context, job.jobId);
    if (request.ownerId !== null) catalog.emit(runsStarted, ofKind);
    catalog.mark('jobs');
  }
  return claims;
}

const RENEW = `
  UPDATE runs SET lease_expires_at = ?, progress = coalesce(?, progress)
  WHERE id = ? AND ended_at IS NULL RETURNING cancelling AS value`;

/** Extends a run's lease. `lost` means the run was reclaimed, and the caller must stop working on it. */
export function renew(
  { catalog }: QueueContext,
  runId: number,
  until: number,
  progress: Progress | null,
): 'renewed' | 'cancelled' | 'lost' {
  const cancelling = catalog.number(RENEW, until, progress && JSON.stringify(progress), runId);
  if (cancelling === null) return 'lost';
  return cancelling === 1 ? 'cancelled' : 'renewed';
}

/** Returns false if the run no longer owns the job. */
export function saveCarry({ catalog }: QueueContext, { jobId, runId }: Claim, carry: string): boolean {
  return catalog.transact(() => {
    catalog.mark('jobs');
    const update = `UPDATE jobs SET carry = ? WHERE id = ? AND run_id = ? AND state = 'running'`;
    return catalog.sql(update).run(carry, jobId, runId).changes === 1;
  });
}
