import { itemNoun, type PassCause } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { toJobRow } from '../../queue/job-row.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { moveDependents } from '../../queue/store/dependents.ts';
import { insertJob } from '../../queue/store/enqueue.ts';
import { requireQueue } from '../../queue/store/queues.ts';
import { prepareJob } from '../../tasks/prepare-job.ts';
import { itemOf } from './batch-item.ts';
import { fileJobSpec } from './file-job-spec.ts';
import { retireJob } from './file-records.ts';
import { guardOf, type Maker } from './made-results.ts';
import { ensurePass } from './passes.ts';
import { findResultsDrive, needingDrive } from './results-drive.ts';
import type { BatchRow } from './store.ts';

const UPSERT_FILE = `
  INSERT INTO batch_files (batch_id, rel, job_id, state, stamp, pass, generation) VALUES (?, ?, ?, 'pending', ?, ?, ?)
  ON CONFLICT DO UPDATE SET job_id = excluded.job_id, state = 'pending', stamp = excluded.stamp, pass = excluded.pass,
                            started_at = NULL, finished_at = NULL`;

/** Returns a function that adds a job for a file, and records nothing. A trial runs at once, in the default queue. */
export function createJobInserter(
  context: QueueContext,
  maker: Maker,
  batch: string | null,
  trial: boolean,
): (rel: string) => number {
  const { spec } = maker;
  const { task, payload, options } = prepareJob(
    context,
    needingDrive(fileJobSpec(spec), findResultsDrive(context, spec)),
  );
  const queue = requireQueue(context, trial ? DEFAULT_QUEUE : (options.queue ?? DEFAULT_QUEUE)).name;
  const jobOptions =
    trial || batch === null
      ? { ...options, priority: 'high' as const }
      : { ...options, gate: { ...options.gate, batch } };

  return (rel) => {
    const row = toJobRow(
      task,
      { ...payload, ...itemOf(spec, rel), ...guardOf(context, maker, rel) },
      { ...jobOptions, queue, name: rel },
      context.now(),
    );
    return insertJob(context, { ...row, batch });
  };
}

/**
 * Returns a function that adds the job for one of the batch's files, inside the caller's transaction. It begins a pass
 * if none is open, except for a trial.
 */
export function createJobAdder(
  context: QueueContext,
  batch: BatchRow,
  cause: PassCause | 'trial',
): (rel: string, stamp: string, generation?: number) => number {
  const { id, name, spec, pass } = batch;
  const insert = createJobInserter(context, batch, name, cause === 'trial');
  if (cause !== 'trial') ensurePass(context, batch, cause);
  return (rel, stamp, generation = 0) => {
    const earlier = retireJob(context, id, rel, `The ${itemNoun(spec)} has a newer job`);
    const jobId = insert(rel);
    if (earlier !== null) moveDependents(context, earlier, jobId);
    context.catalog.sql(UPSERT_FILE).run(id, rel, jobId, stamp, pass, generation);
    context.catalog.mark('batches');
    return jobId;
  };
}
