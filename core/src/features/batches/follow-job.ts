import { isUnfinished } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { JobChange } from '../../queue/events.ts';
import { dropAfterRun } from './drop-unmatched.ts';
import { haltIfDue } from './halt.ts';
import { ensurePass, reviewPass } from './passes.ts';
import { redoIfAskedFor } from './redo.ts';
import { selectBatches } from './store.ts';

// An edit reaches every waiting job, so a run that starts has its batch's present command.
const COPY_JOB_STATE = `
  UPDATE batch_files SET state = :state, started_at = :startedAt, finished_at = :finishedAt, result = :success,
    -- A worker's stamp has no inode, and must not erase that of a file that has not changed.
    stamp = iif(:stamp IS NULL OR instr(stamp, :stamp || '#') = 1, stamp, :stamp),
    command_id = iif(:state = 'running', (SELECT command_id FROM batches WHERE id = batch_id), command_id),
    pass_id = (SELECT id FROM batch_passes WHERE batch_id = batch_files.batch_id AND ended_at IS NULL)
  WHERE job_id = :id RETURNING batch_id AS value`;

const HAS_ENDED_FILE = `
  state <> 'trial' AND id = (SELECT batch_id FROM batch_files WHERE job_id = ? AND finished_at IS NOT NULL)`;

/** Keeps a file, and the pass that it is in, up to date with the file's job. */
export function followJob(context: QueueContext, job: JobChange): void {
  if (job.batch === null) return;
  const [retried] = job.state === 'pending' ? selectBatches(context, HAS_ENDED_FILE, job.id) : [];
  if (retried) ensurePass(context, retried, 'retry');
  const batchId = context.catalog.number(COPY_JOB_STATE, job);
  dropAfterRun(context, job);
  if (job.state === 'succeeded') redoIfAskedFor(context, job.batch, job.id);
  if (batchId !== null && job.state === 'failed') haltIfDue(context, batchId);
  if (batchId !== null && !isUnfinished(job.state)) reviewPass(context, batchId);
}

/** A job that had succeeded has been given a warning since. */
export function followWarning({ catalog }: QueueContext, job: JobChange): void {
  if (job.batch === null) return;
  catalog.sql('UPDATE batch_files SET result = :success WHERE job_id = :id').run(job);
  catalog.mark('batches');
}
