import { basename } from 'node:path';
import type { JobState } from '../../contract/index.ts';
import { stampOf } from '../../platform/file-stamp.ts';
import type { QueueContext } from '../../queue/context.ts';
import { toJobRow } from '../../queue/job-row.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { insertJob } from '../../queue/store/enqueue.ts';
import { requireQueue } from '../../queue/store/queues.ts';
import { prepareJob } from '../../tasks/prepare-job.ts';
import { generationOf } from './lineage.ts';
import type { FoundFile } from './listing.ts';
import { pathOf } from './matcher.ts';
import { ANNOUNCE, pauseWithWarning, type BatchRow } from './store.ts';

/** This many files that look like the batch's own output are no longer chance. */
const MAX_SUSPECTS = 3;

interface KnownFile {
  state: JobState;
  stamp: string;
  pass: number;
}

export function findFile({ catalog }: QueueContext, batchId: number, rel: string): KnownFile | undefined {
  return catalog
    .sql<KnownFile>('SELECT state, stamp, pass FROM batch_files WHERE batch_id = ? AND rel = ?')
    .get(batchId, rel);
}

/** A pass takes new and changed files, and once each those that did not succeed, or all of them with `again`. */
export function isDue(known: KnownFile | undefined, file: FoundFile, pass: number, again = false): boolean {
  if (!known) return true;
  if (known.state === 'pending' || known.state === 'running') return false;
  return known.stamp !== stampOf(file.stats) || (known.pass < pass && (again || known.state !== 'succeeded'));
}

const REMEMBER = `
  INSERT INTO batch_files (batch_id, rel, job_id, state, stamp, pass, generation) VALUES (?, ?, ?, 'pending', ?, ?, ?)
  ON CONFLICT DO UPDATE SET job_id = excluded.job_id, state = 'pending', stamp = excluded.stamp, pass = excluded.pass,
                            started_at = NULL, finished_at = NULL`;

/** Answers with the way to give one of the batch's files a job, inside the caller's transaction. */
export function jobMaker(
  context: QueueContext,
  { id, name, spec, pass }: BatchRow,
  trial = false,
): (rel: string, stamp: string, generation?: number) => number {
  // With its drive unplugged, a batch must wait and not fail its way through every file.
  const needs = [`path:${spec.folder}`, ...(spec.job.needs ?? [])];
  const { task, payload, options } = prepareJob({ ...spec.job, needs, cwd: spec.job.cwd ?? spec.folder });
  const queue = requireQueue(context, trial ? DEFAULT_QUEUE : (options.queue ?? DEFAULT_QUEUE)).name;
  const terms = trial
    ? { ...options, priority: 'high' as const }
    : { ...options, gate: { ...options.gate, batch: name } };

  return (rel, stamp, generation = 0) => {
    const file = { path: pathOf(spec, rel), rel };
    const row = toJobRow(task, { ...payload, file }, { ...terms, queue, name: rel }, context.now());
    const jobId = insertJob(context, { ...row, batch: name });
    context.catalog.sql(REMEMBER).run(id, rel, jobId, stamp, pass, generation);
    context.catalog.mark('batches');
    return jobId;
  };
}

/** Gives the files that are due a job, inside the caller's transaction. It pauses a batch that feeds on itself. */
export function takeFiles(context: QueueContext, batch: BatchRow, files: FoundFile[]): void {
  const { catalog } = context;
  let addJob: ReturnType<typeof jobMaker> | undefined;
  let { suspects } = batch;
  let taken = 0;
  for (const file of files) {
    const known = findFile(context, batch.id, file.rel);
    if (!isDue(known, file, batch.pass, batch.spec.again || batch.againPass === batch.pass)) continue;

    const generation = known || batch.trustsOutput ? 0 : generationOf(context, batch, file);
    // A long walk meets the output of its own first jobs, which was not there when the user asked for it.
    if (generation > 0 && !batch.spec.watch && file.stats.ctimeMs >= batch.passBeganAt) continue;
    if (generation > 1 || (generation > 0 && ++suspects >= MAX_SUSPECTS)) {
      pauseWithWarning(context, batch, { code: 'own-output', file: basename(file.rel) });
      break;
    }
    (addJob ??= jobMaker(context, batch))(file.rel, stampOf(file.stats), generation);
    taken += 1;
  }
  if (taken === 0) return;
  catalog
    .sql('UPDATE batches SET taken = taken + ?, suspects = ?, announce = max(announce, ?) WHERE id = ?')
    .run(taken, suspects, ANNOUNCE.ifFailed, batch.id);
  catalog.mark('batches');
}
