import { describeTarget, type AfterTarget } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { IS_BROKEN, isBroken, listDependencies, targetOf, type DependencyRow } from './dependency-rows.ts';
import { writeJournal } from './journal.ts';
import { findQueue } from './queues.ts';

/** The job or pass at the top of a chain of cancels, and how it ended. */
export interface CancelCause {
  target: AfterTarget;
  outcome: 'failed' | 'cancelled';
}

type CauseRow = Pick<DependencyRow, 'otherId' | 'batch'> & Pick<CancelCause, 'outcome'>;

const CAUSE = 'cause_job_id AS otherId, cause_batch AS batch, cause_outcome AS outcome';

const toCause = (row: CauseRow): CancelCause => ({ target: targetOf(row), outcome: row.outcome });

/** Undefined unless Lull has cancelled the job for a dependency, and would bring it back. */
export function findCancelCause({ catalog }: QueueContext, jobId: number): CancelCause | undefined {
  const row = catalog.sql<CauseRow>(`SELECT ${CAUSE} FROM dependency_cancels WHERE job_id = ?`).get(jobId);
  return row && toCause(row);
}

const RECORD = `
  INSERT OR REPLACE INTO dependency_cancels (job_id, cause_job_id, cause_batch, cause_outcome) VALUES (?, ?, ?, ?)`;

/** Records that the job is cancelled for this dependency, and returns the cause. */
export function recordCancel(context: QueueContext, jobId: number, broken: DependencyRow): CancelCause {
  const above = `SELECT ${CAUSE} FROM dependency_cancels WHERE job_id = ?`;
  const row = context.catalog.sql<CauseRow>(above).get(broken.otherId) ?? {
    otherId: broken.otherId,
    batch: broken.otherId === null ? broken.batch : null,
    outcome: broken.outcome === 'failed' ? 'failed' : 'cancelled',
  };
  context.catalog.sql(RECORD).run(jobId, row.otherId, row.batch, row.outcome);
  return toCause(row);
}

export function forgetCancel({ catalog }: QueueContext, jobId: number): boolean {
  return catalog.sql('DELETE FROM dependency_cancels WHERE job_id = ?').run(jobId).changes > 0;
}

export function describeCause({ target, outcome }: CancelCause): string {
  return `${describeTarget(target)} ${outcome === 'failed' ? 'failed' : 'was cancelled'}`;
}

export function describeCancel(broken: DependencyRow, cause: CancelCause): string {
  const target = targetOf(broken);
  if (broken.batch !== null && broken.batchId === null && broken.outcome === 'cancelled')
    return `It waited for ${describeTarget(target)}, and that batch has been removed`;
  const ending = broken.outcome === 'failed' ? 'failed' : 'was cancelled';
  const because = cause.target === target ? '' : ` because ${describeCause(cause)}`;
  return `It waited for ${describeTarget(target)}, which ${ending}${because}`;
}

/** A user's cancel of a job that Lull has cancelled: no retry of another brings it back. False for any other job. */
export function keepCancelled(context: QueueContext, jobId: number): boolean {
  if (!forgetCancel(context, jobId)) return false;
  writeJournal(context, jobId, 'cancelled', 'By hand, so a retry of what it waited for leaves it cancelled');
  return true;
}

const CAN_COME_BACK = `
  SELECT 1 AS value FROM dependency_cancels JOIN dependencies USING (job_id)
  WHERE job_id = ? AND ${IS_BROKEN} AND iif(other_id IS NULL, batch_id IS NOT NULL, other_id IN (SELECT id FROM jobs))
  LIMIT 1`;

/** Whether a retry of something that still exists could bring this job back, in which case it is not pruned. */
export const canComeBack = ({ catalog }: QueueContext, jobId: number): boolean =>
  catalog.number(CAN_COME_BACK, jobId) !== null;

const CANCELLED_FOR = `
  SELECT jobs.id, queue FROM dependencies CROSS JOIN dependency_cancels USING (job_id) CROSS JOIN jobs ON jobs.id = job_id
  WHERE other_id = ? AND ${IS_BROKEN} ORDER BY job_id`;

/** The jobs that a retry of this one would bring back, the nearest first. */
export function listComingBack(context: QueueContext, jobId: number): number[] {
  const back = new Set<number | null>([jobId]);
  const cancelledFor = context.catalog.sql<{ id: number; queue: string }>(CANCELLED_FOR);
  const found: number[] = [];
  for (const above of back) {
    for (const { id, queue } of cancelledFor.all(above)) {
      if (back.has(id) || !findQueue(context, queue)) continue;
      if (listDependencies(context, id).some((row) => isBroken(row) && !back.has(row.otherId))) continue;
      back.add(id);
      found.push(id);
    }
  }
  return found;
}

const UNDISMISSED = `
  SELECT ${CAUSE}, count(*) AS total, min(job_id) AS firstJobId
  FROM dependency_cancels INDEXED BY dependency_cancels_by_cause WHERE dismissed = 0
  GROUP BY cause_job_id, cause_batch ORDER BY max(job_id) DESC`;

/** The cancels that ask for attention, counted by their cause. The cause of the newest job comes first. */
export function countCancels({
  catalog,
}: QueueContext): (CancelCause & { total: number; firstJobId: number })[] {
  return catalog
    .sql<CauseRow & { total: number; firstJobId: number }>(UNDISMISSED)
    .all()
    .map((row) => ({ ...toCause(row), total: row.total, firstJobId: row.firstJobId }));
}

const DISMISS =
  'UPDATE dependency_cancels INDEXED BY dependency_cancels_by_cause SET dismissed = 1 WHERE dismissed = 0';

/** Stops the cancels with this cause, or all, from asking for attention. They can still come back. Returns how many. */
export function dismissCancels(
  { catalog }: QueueContext,
  cause?: { jobId: number } | { batch: string },
): number {
  const dismiss = (): number => {
    if (!cause) return catalog.sql(DISMISS).run().changes;
    const filter =
      'jobId' in cause ? 'cause_job_id = :jobId' : 'cause_job_id IS NULL AND cause_batch = :batch';
    return catalog.sql(`${DISMISS} AND ${filter}`).run(cause).changes;
  };
  return catalog.transact(() => {
    const dismissed = dismiss();
    if (dismissed > 0) catalog.mark('jobs');
    return dismissed;
  });
}
