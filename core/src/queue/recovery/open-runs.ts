import { Catalog } from '../../catalog/catalog.ts';
import type { Liveness } from '../../platform/process-probe.ts';
import type { Claim } from '../claim/claims.ts';
import type { QueueContext } from '../context.ts';

export interface OpenRun extends Claim {
  ownerId: number | null;
  leaseExpiresAt: number;
  kept: number;
  cancelling: number;
}

const OPEN_RUNS = `
  SELECT runs.id AS runId, job_id AS jobId, queue, kind, name, attempt, payload, carry, run_at AS runAt,
         gate, schedule, scheduled_for AS scheduledFor, batch, workflow_id AS workflowId,
         owner_id AS ownerId, lease_expires_at AS leaseExpiresAt, kept, cancelling
  FROM runs INDEXED BY runs_open JOIN jobs ON jobs.id = runs.job_id WHERE ended_at IS NULL
    AND NOT EXISTS (SELECT 1 FROM handovers WHERE handovers.run_id = runs.id)`;

/** Those of this machine. Only its bridge can judge a remote run. */
export function listOpenRuns({ catalog }: QueueContext): OpenRun[] {
  return catalog.sql<OpenRun>(OPEN_RUNS).all();
}

/** False when the run was settled, renewed or adopted since it was read, and so must be left alone. */
export function isUnchanged({ catalog }: QueueContext, run: OpenRun): boolean {
  const same = `
    SELECT 1 AS value FROM runs WHERE id = ? AND ended_at IS NULL AND owner_id IS ? AND lease_expires_at = ?`;
  return catalog.number(same, run.runId, run.ownerId, run.leaseExpiresAt) !== null;
}

export function handOver(
  { catalog }: QueueContext,
  runId: number,
  ownerId: number | null,
  until: number,
): void {
  catalog.sql('UPDATE runs SET owner_id = ?, lease_expires_at = ? WHERE id = ?').run(ownerId, until, runId);
  catalog.mark('jobs');
}

/** In a restored catalog. With no owner and no process to look for, the next recovery reclaims each open run. */
export function disownRuns(catalog: Catalog): void {
  catalog.db.exec(`
    UPDATE runs SET owner_id = NULL, kept = 0 WHERE ended_at IS NULL;
    UPDATE handovers SET epoch = 'restored';
    DELETE FROM owners`);
}

/** `let-go`: this process owns the run and is not working on it. */
export type Attendance = Liveness | 'let-go';

/** Why a run may be taken from its owner, or null when it may not. */
export function judge(owner: Attendance, leaseExpiresAt: number, now: number): string | null {
  switch (owner) {
    case 'alive':
      return null;
    case 'dead':
      return 'Lull ended while it ran';
    case 'rebooted':
      return 'The machine restarted while it ran';
    case 'let-go':
      return now >= leaseExpiresAt ? 'Its lease ran out, and its owner had let go of it' : null;
    case 'unknown':
      return now >= leaseExpiresAt ? 'Its lease ran out, and its owner cannot be checked' : null;
  }
}
