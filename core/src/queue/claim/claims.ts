import type { Progress } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { emitJobChanged, isStandalone } from '../events.ts';
import { decodeGate } from '../gate.ts';
import type { ClaimTerms } from '../handlers.ts';
import { LEVELS, type Level, type PriorityPicker } from '../priority-picker.ts';
import { pendingLanes, type Lane } from '../store/backlog.ts';
import { confirmGateOpen } from '../store/gates.ts';

/** A job that an owner has claimed. `runId` is the fencing token. */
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
  batch: string | null;
  workflowId: number | null;
}

export interface ClaimRequest {
  queue: string;
  limit: number;
  /** Claims only jobs that were ready by this time. Defaults to now. */
  readyBy?: number;
  /** Null for runs that go to workers. */
  ownerId: number | null;
  /** The kinds that may be claimed. */
  kinds: ReadonlyMap<string, ClaimTerms>;
  /** An extra filter on the lanes of those kinds. */
  accepts?: ((lane: Lane) => boolean) | undefined;
  picker: PriorityPicker;
}

// With a bare parameter SQLite would plan the statement again for each value. The unary plus prevents that.
export const READY = `
  SELECT id, name, attempts + 1, payload, carry, run_at, schedule, scheduled_for, batch, workflow_id
  FROM jobs INDEXED BY jobs_ready
  WHERE state = 'pending' AND queue = +? AND kind = +? AND gate = +? AND priority = +? AND run_at <= +?
  ORDER BY run_at, id LIMIT +?`;

type ReadyRow = [
  number,
  string,
  number,
  string,
  string | null,
  number,
  string | null,
  number | null,
  string | null,
  number | null,
];

const OPEN_RUNS = `
  INSERT INTO runs (job_id, attempt, owner_id, kept, lease_expires_at, started_at)
  SELECT value, (SELECT attempts + 1 FROM jobs WHERE id = value), ?, ?, ?, ? FROM json_each(?)`;

const START_JOBS = `
  UPDATE jobs SET state = 'running', attempts = attempts + 1, reason = NULL,
                  run_id = (SELECT id FROM runs INDEXED BY runs_open WHERE job_id = jobs.id AND ended_at IS NULL)
  WHERE id IN (SELECT value FROM json_each(?))`;

/** Returns the next jobs to claim, in order. Their runs are not opened yet. */
function chooseJobs(context: QueueContext, request: ClaimRequest, readyBy: number): Claim[] {
  const { queue, limit, kinds, accepts, picker } = request;
  const lanes = pendingLanes(context, queue).filter(
    (lane) => kinds.has(lane.kind) && (accepts?.(lane) ?? true),
  );
  const byLevel: (Claim[] | undefined)[] = LEVELS.map(() => undefined);
  const ready = (level: Level): Claim[] =>
    (byLevel[level] ??= lanes
      .filter(({ priority }) => priority === level)
      .flatMap(({ kind, gate }) => {
        const found = context.catalog
          .sql<ReadyRow>(READY)
          .raw()
          .all(queue, kind, gate, level, readyBy, decodeGate(gate).turn ? 1 : limit);
        if (found.length === 0 || !confirmGateOpen(context, gate)) return [];
        // prettier-ignore
        return found.map(([jobId, name, attempt, payload, carry, runAt, schedule, scheduledFor, batch, workflowId]): Claim => (
          { runId: 0, jobId, queue, kind, gate, name, attempt, payload, carry, runAt, schedule, scheduledFor, batch, workflowId }
        ));
      })
      .sort((a, b) => b.runAt - a.runAt || b.jobId - a.jobId));
  const hasWork = (level: Level): boolean => ready(level).length > 0;

  const chosen: Claim[] = [];
  while (chosen.length < limit) {
    const level = picker.next(hasWork);
    const job = level === undefined ? undefined : ready(level).pop();
    if (!job) break;
    // A job of the same schedule may have just been chosen from another lane, and the two must not overlap.
    const turn = job.gate === '' ? undefined : decodeGate(job.gate).turn;
    if (turn === undefined || !chosen.some(({ schedule }) => schedule === turn)) chosen.push(job);
  }
  return chosen;
}

/** Claims up to `limit` ready jobs of one queue, inside the caller's transaction. */
export function claim(context: QueueContext, request: ClaimRequest, now: number): Claim[] {
  const { catalog } = context;
  const claims = chooseJobs(context, request, request.readyBy ?? now);
  for (const [kind, { kept, leaseMs }] of request.kinds) {
    const ofKind = claims.filter((job) => job.kind === kind);
    if (ofKind.length === 0) continue;
    const ids = JSON.stringify(ofKind.map(({ jobId }) => jobId));
    const opened = catalog.sql(OPEN_RUNS).run(request.ownerId, Number(kept), now + leaseMs, now, ids);
    catalog.sql(START_JOBS).run(ids);
    const firstRunId = Number(opened.lastInsertRowid) - ofKind.length + 1;
    ofKind.forEach((job, index) => (job.runId = firstRunId + index));
    for (const job of ofKind) if (!isStandalone(job)) emitJobChanged(context, job.jobId);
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
