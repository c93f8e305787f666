// A batch has at most one open pass. Whatever adds jobs during it joins it, so it cannot succeed while a file still waits.
import { isList, itemNoun, judgePass, type PassCause, type PassHook } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { passBegan, passEnded, passJoined } from './events.ts';
import { passJobSpec } from './file-job-spec.ts';
import { findOpenPass, type PassRow } from './pass-reader.ts';
import { IS_LEFT_OUT } from './problems.ts';
import { countProblems, countRefusals, resetHaltCount, selectBatches, type BatchRow } from './store.ts';

const PASSES_KEPT = 20;

const INSERT = 'INSERT INTO batch_passes (batch_id, cause, began_at) VALUES (?, ?, ?) RETURNING id AS value';

const DROP_OLDEST = `
  DELETE FROM batch_passes WHERE batch_id = :id
  AND id <= (SELECT id FROM batch_passes WHERE batch_id = :id ORDER BY id DESC LIMIT 1 OFFSET ${PASSES_KEPT})`;

const BECOME_SCAN = `UPDATE batch_passes SET cause = 'scan', stopped = NULL WHERE id = ?`;

/** Begins a pass unless one is open, inside the caller's transaction. Returns its id. */
export function ensurePass(context: QueueContext, batch: BatchRow, cause: PassCause): number {
  const { catalog } = context;
  const open = findOpenPass(context, batch.id);
  if (open) {
    if (cause === 'scan') catalog.sql(BECOME_SCAN).run(open.id);
    return open.id;
  }
  const id = catalog.number(INSERT, batch.id, cause, context.now()) ?? 0;
  // A watch may make a pass of each file, and would then never halt.
  if (cause !== 'arrivals') resetHaltCount(context, batch.id);
  catalog.sql(DROP_OLDEST).run({ id: batch.id });
  catalog.emit(passBegan, { batch: batch.name, id, job: passJobSpec(batch.spec) });
  catalog.mark('batches');
  reviewPass(context, batch.id);
  return id;
}

const OPEN_PASS_OF_JOB = `
  SELECT batch_id AS value FROM batch_pass_jobs JOIN batch_passes ON id = pass_id WHERE job_id = ? AND ended_at IS NULL`;

/** The id of the batch whose open pass this job began or joined. */
export const findBatchAwaitedBy = ({ catalog }: QueueContext, jobId: number): number | null =>
  catalog.number(OPEN_PASS_OF_JOB, jobId);

/** For the run of a job that repeats a batch, inside the caller's transaction. */
export function joinPass(context: QueueContext, batch: BatchRow, jobId: number): void {
  // An edit of its schedule may have pointed the job at another batch since its last attempt.
  reviewPassOfJob(context, jobId);
  const id = ensurePass(context, batch, 'scan');
  const join = 'INSERT OR REPLACE INTO batch_pass_jobs (job_id, pass_id) VALUES (?, ?)';
  context.catalog.sql(join).run(jobId, id);
  context.catalog.emit(passJoined, { batch: batch.name, id, jobId });
}

/** Call when any job has ended. */
export function reviewPassOfJob(context: QueueContext, jobId: number): void {
  const batchId = findBatchAwaitedBy(context, jobId);
  if (batchId !== null) reviewPass(context, batchId);
}

const JOBS_OF_PASS = `batch_pass_jobs CROSS JOIN jobs ON jobs.id = job_id AND kind = 'batch'`;

// A job that repeats the batch keeps the pass open between its attempts, so that they all make one pass.
const IS_OVER = `
  SELECT 1 AS value FROM batches JOIN batch_passes AS open ON batch_id = batches.id AND ended_at IS NULL
  WHERE batches.id = ? AND pending + running + pass_holds = 0
    AND NOT EXISTS (SELECT 1 FROM batch_folders WHERE batch_id = batches.id)
    AND NOT EXISTS (
      SELECT 1 FROM ${JOBS_OF_PASS} WHERE pass_id = open.id
        AND (jobs.state = 'running' OR (jobs.state = 'pending' AND batches.state <> 'cancelled')))`;

/**
 * Call inside any transaction that may leave a batch's pass with nothing to wait for. The look comes last in it, since
 * a file's job is often cancelled just before the file gets another.
 */
export function reviewPass(context: QueueContext, batchId: number): void {
  context.catalog.beforeCommit(`pass of batch ${batchId}`, () => {
    if (context.catalog.number(IS_OVER, batchId)) endPass(context, batchId);
  });
}

const ROOT_IS_LEFT_OUT = `SELECT 1 AS value FROM batch_problems WHERE batch_id = ? AND path = ? AND ${IS_LEFT_OUT}`;

function finalFacts(context: QueueContext, batch: BatchRow, pass: PassRow): PassRow {
  // Mending one file must not run the hook for a success while others of that pass are still undone.
  const refused = isList(batch.spec)
    ? countProblems(context, batch.id)
    : countRefusals(context, batch).refused;
  const facts = { ...pass, refused, leftOut: refused };
  if (pass.cause === 'retry') return { ...facts, failed: batch.failed, cancelled: batch.cancelled };
  if (pass.cause !== 'scan') return facts;
  if (context.catalog.number(ROOT_IS_LEFT_OUT, batch.id, batch.spec.folder))
    return { ...pass, stopped: 'unreadable' };
  return { ...facts, leftOut: countProblems(context, batch.id) };
}

const END = `
  UPDATE batch_passes SET ended_at = max(:now, began_at), failed = :failed, cancelled = :cancelled, left_out = :leftOut,
                          refused = :refused, stopped = :stopped
  WHERE id = :id`;

const SUCCEEDED_JOBS = `SELECT job_id FROM ${JOBS_OF_PASS} WHERE pass_id = ? AND state = 'succeeded' ORDER BY job_id`;

const NEWEST_FAILURE = `
  SELECT job_id AS value FROM batch_files INDEXED BY batch_files_by_state
  WHERE batch_id = ? AND state <> 'pending' AND state = 'failed' ORDER BY finished_at DESC LIMIT 1`;

/** Ends the batch's open pass, if it has one, inside the caller's transaction. */
export function endPass(context: QueueContext, batchId: number): void {
  const { catalog } = context;
  const [batch] = selectBatches(context, 'id = ?', batchId);
  const open = findOpenPass(context, batchId);
  if (!batch || !open) return;
  const pass = finalFacts(context, batch, open);
  catalog.sql(END).run({ ...pass, now: context.now() });
  catalog.mark('batches');
  catalog.emit(passEnded, {
    batch: batch.name,
    id: pass.id,
    job: passJobSpec(batch.spec),
    ...judgePass(pass, null, itemNoun(batch.spec)),
    jobIds: catalog.sql<number>(SUCCEEDED_JOBS).pluck().all(pass.id),
    failedJobId: pass.failed > 0 ? catalog.number(NEWEST_FAILURE, batchId) : null,
  });
}

/** Keeps with an ended pass how the batch's hook went. A failure turns its success into a warning. */
export function recordPassHook({ catalog }: QueueContext, passId: number, hook: PassHook): void {
  catalog.sql('UPDATE batch_passes SET hook = ? WHERE id = ?').run(JSON.stringify(hook), passId);
  catalog.mark('batches');
}

/** Records that the open pass will never read the rest of its folder, inside the caller's transaction. */
export function markScanCancelled({ catalog }: QueueContext, batchId: number): void {
  const update = `UPDATE batch_passes SET stopped = 'cancelled' WHERE batch_id = ? AND ended_at IS NULL`;
  catalog.sql(update).run(batchId);
}

const RUNNING_JOB = `
  SELECT job_id AS value FROM batch_passes CROSS JOIN ${JOBS_OF_PASS}
  WHERE batch_id = ? AND ended_at IS NULL AND pass_id = batch_passes.id AND state = 'running'`;

/** A job that repeats the batch and is running now. */
export const findScanningJob = ({ catalog }: QueueContext, batchId: number): number | null =>
  catalog.number(RUNNING_JOB, batchId);
