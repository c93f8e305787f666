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

/** Lists the open runs on this machine. Runs on workers are recovered by the remote feature. */
export function listOpenRuns({ catalog }: QueueContext): OpenRun[] {
  return catalog.sql<OpenRun>(OPEN_RUNS).all();
}

/** Returns false if the run was settled, renewed or adopted since it was read. It must then be left alone. */
export function isUnchanged({ catalog }: QueueContext, run: OpenRun): boolean {
  const same = `
    SELECT 1 AS value FROM runs WHERE id = ? AND ended_at IS NULL AND owner_id IS ? AND lease_expires_at = ?`;
  return catalog.number(same, run.runId, run.ownerId, run.leaseExpiresAt) !== null;
}

export function setRunOwner(
  { catalog }: QueueContext,
  runId: number,
  ownerId: number | null,
  until: number,
): void {
  catalog.sql('UPDATE runs SET owner_id = ?, lease_expires_at = ? WHERE id = ?').run(ownerId, until, runId);
  catalog.mark('jobs');
}

/** For a restored catalog. Clears each open run's owner and `kept` flag, so that the next recovery reclaims it. */
export function disownRuns(catalog: Catalog): void {
  catalog.db.exec(`
    UPDATE runs SET owner_id = NULL, kept = 0 WHERE ended_at IS NULL;
    UPDATE handovers SET epoch = 'restored';
    DELETE FROM owners`);
}

/** `self-inactive` means that this process owns the run but is not working on it. */
type OwnerStatus = Liveness | 'self-inactive';

/** Returns why a run may be taken from its owner, or null if it may not. */
export function whyReclaimable(owner: OwnerStatus, leaseExpiresAt: number, now: number): string | null {
  switch (owner) {
    case 'alive':
      return null;
    case 'dead':
      return 'Lull ended while it ran';
    case 'rebooted':
      return 'The machine restarted while it ran';
    case 'self-inactive':
      return now >= leaseExpiresAt ? 'Its lease expired after its owner stopped working on it' : null;
    case 'unknown':
      return now >= leaseExpiresAt ? 'Its lease expired, and its owner cannot be checked' : null;
  }
}
