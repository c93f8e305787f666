import { DAY, MINUTE, SECOND, type Progress } from '../contract/index.ts';
import { pendingLanes } from './backlog.ts';
import type { QueueContext } from './context.ts';
import { decodeGate, mayPass } from './gate.ts';
import { LEVELS, type Level, type Rotation } from './rotation.ts';

/** A job that an owner may work on. `runId` is its token. */
export interface Claim {
  runId: number;
  jobId: number;
  queue: string;
  kind: string;
  name: string;
  attempt: number;
  payload: string;
  carry: string | null;
  runAt: number;
  gate: string;
  schedule: string | null;
  scheduledFor: number | null;
  workflowId: number | null;
}

export interface ClaimTerms {
  leaseMs: number;
  kept: boolean;
}

export interface ClaimRequest {
  queue: string;
  limit: number;
  /** Only jobs that were ready by this time. Now, unless given. */
  readyBy?: number;
  ownerId: number;
  /** The kinds that may be claimed. */
  kinds: ReadonlyMap<string, ClaimTerms>;
  rotation: Rotation;
}

type Candidate = Omit<Claim, 'runId'>;

export const READY = `
  SELECT id AS jobId, queue, kind, name, attempts + 1 AS attempt, payload, carry, run_at AS runAt, gate, schedule,
         scheduled_for AS scheduledFor, workflow_id AS workflowId
  FROM jobs INDEXED BY jobs_ready
  WHERE state = 'pending' AND queue = ? AND kind = ? AND gate = ? AND priority = ? AND run_at <= ?
  ORDER BY run_at, id LIMIT +?`;

const OPEN_RUN = `
  INSERT INTO runs (job_id, attempt, owner_id, kept, lease_expires_at, started_at) VALUES (?, ?, ?, ?, ?, ?)`;

const START_JOB = `
  UPDATE jobs SET state = 'running', attempts = attempts + 1, run_id = ?, reason = NULL WHERE id = ?`;

export function clampLease(leaseMs: number = MINUTE): number {
  return Math.min(Math.max(leaseMs, SECOND), 365 * DAY);
}

/** Claims up to `limit` ready jobs of one queue, inside the caller's transaction. */
export function claim(context: QueueContext, request: ClaimRequest, now: number): Claim[] {
  const { catalog } = context;
  const { queue, limit, kinds, readyBy = now } = request;
  const lanes = pendingLanes(context, queue).filter(({ kind }) => kinds.has(kind));
  const byLevel: (Candidate[] | undefined)[] = LEVELS.map(() => undefined);
  const ready = (level: Level): Candidate[] =>
    (byLevel[level] ??= lanes
      .filter(({ priority }) => priority === level)
      .flatMap(({ kind, gate }) => {
        const found = catalog
          .sql<Candidate>(READY)
          .all(queue, kind, gate, level, readyBy, decodeGate(gate).turn ? 1 : limit);
        return found.length > 0 && mayPass(context, gate) ? found : [];
      })
      .sort((a, b) => b.runAt - a.runAt || b.jobId - a.jobId));

  const claims: Claim[] = [];
  while (claims.length < limit) {
    const level = request.rotation.next((candidate) => ready(candidate).length > 0);
    const job = level === undefined ? undefined : ready(level).pop();
    const terms = job && kinds.get(job.kind);
    if (!job || !terms) break;
    // A job claimed a moment ago from another lane may have taken this one's turn.
    if (claims.length > 0 && !mayPass(context, job.gate)) continue;

    const { lastInsertRowid } = catalog
      .sql(OPEN_RUN)
      .run(job.jobId, job.attempt, request.ownerId, Number(terms.kept), now + terms.leaseMs, now);
    catalog.sql(START_JOB).run(lastInsertRowid, job.jobId);
    claims.push({ ...job, runId: Number(lastInsertRowid) });
  }
  if (claims.length > 0) catalog.mark('jobs');
  return claims;
}

const RENEW = `
  UPDATE runs SET lease_expires_at = ?, progress = coalesce(?, progress)
  WHERE id = ? AND ended_at IS NULL RETURNING cancelling AS value`;

/** `lost` means the job was taken back, and the caller must stop working on it. */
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

/** False when the token is an old one. */
export function saveCarry({ catalog }: QueueContext, { jobId, runId }: Claim, carry: string): boolean {
  return catalog.transact(() => {
    catalog.mark('jobs');
    const update = `UPDATE jobs SET carry = ? WHERE id = ? AND run_id = ? AND state = 'running'`;
    return catalog.sql(update).run(carry, jobId, runId).changes === 1;
  });
}
