// What `--after batch:NAME` waits for.
import { judgePass, LullError, type FinalResult } from '../../contract/index.ts';
import type { AwaitedPass, QueueContext } from '../../queue/context.ts';
import { awaitPassAgain, endAwaitedPass } from '../../queue/store/pass-dependents.ts';
import type { EndedPass, Pass } from './events.ts';
import { findLastPass, findOpenPass } from './pass-reader.ts';
import { findBatch, requireBatch } from './store.ts';

const outcomeOf = (result: FinalResult): NonNullable<AwaitedPass['outcome']> =>
  result === 'failed' || result === 'cancelled' ? result : 'succeeded';

const REPEATS = `kind = 'batch' AND payload ->> 'batch' = :name`;

const ABOUT_TO_BEGIN = `
  SELECT min(id) AS value FROM (
    SELECT id FROM jobs INDEXED BY jobs_ready
    WHERE state = 'pending' AND queue IN (SELECT name FROM queues) AND ${REPEATS}
    UNION ALL SELECT id FROM jobs INDEXED BY jobs_by_state WHERE state = 'running' AND ${REPEATS})`;

/** The open pass, or else the one that a job is waiting to begin, or else the latest, or else the first to come. */
export function findAwaitedPass(context: QueueContext, name: string, jobId: number): AwaitedPass {
  const { catalog } = context;
  const { id: batchId } = requireBatch(context, name);
  if (catalog.number(`SELECT 1 AS value FROM jobs WHERE id = :jobId AND ${REPEATS}`, { jobId, name })) {
    const message = `A job that makes a pass over batch "${name}" cannot wait for that pass.`;
    throw new LullError('invalid', message, 'It joins a pass that is open, so it has no need to wait.');
  }
  if (findOpenPass(context, batchId)) return { batchId, begunBy: null, outcome: null };
  const begunBy = catalog.number(ABOUT_TO_BEGIN, { name });
  const last = begunBy === null ? findLastPass(context, batchId) : undefined;
  return { batchId, begunBy, outcome: last ? outcomeOf(judgePass(last).result) : null };
}

/** A pass of arrivals or a redo leaves the failed files alone, so its success would say nothing of them. */
export function followPassBegun(context: QueueContext, { batch }: Pass): void {
  const row = findBatch(context, batch);
  const cause = row && findOpenPass(context, row.id)?.cause;
  if (row && (cause === 'scan' || cause === 'retry')) awaitPassAgain(context, row.id);
}

export function followPassEnded(context: QueueContext, { batch, result }: EndedPass): void {
  const row = findBatch(context, batch);
  if (!row) return;
  const outcome = outcomeOf(result);
  // A retry may have joined a pass of arrivals, or a failed file may have been mended and taken again by one.
  if (outcome === 'succeeded' && row.failed + row.cancelled === 0) awaitPassAgain(context, row.id);
  endAwaitedPass(context, row.id, outcome);
}
