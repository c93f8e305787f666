import { basename } from 'node:path';
import { isList, isUnfinished, type JobState } from '../../contract/index.ts';
import { isUnchanged, stampOf } from '../../platform/file-stamp.ts';
import type { QueueContext } from '../../queue/context.ts';
import { createJobAdder } from './job-adder.ts';
import { generationOf } from './own-output.ts';
import type { FoundFile } from './listing.ts';
import { NOTIFY_ON_END, pauseWithWarning, type BatchRow } from './store.ts';

/** A batch is paused once this many files look like its own output. */
const MAX_SUSPECTED_OUTPUTS = 3;

interface KnownFile {
  jobId: number;
  state: JobState;
  stamp: string;
  pass: number;
}

export function findFile({ catalog }: QueueContext, batchId: number, rel: string): KnownFile | undefined {
  return catalog
    .sql<KnownFile>(
      'SELECT job_id AS jobId, state, stamp, pass FROM batch_files WHERE batch_id = ? AND rel = ?',
    )
    .get(batchId, rel);
}

/** New and changed files are due. So is, once in each pass, a file that did not succeed, or any with `again`. */
export function isDue(known: KnownFile | undefined, file: FoundFile, pass: number, again = false): boolean {
  if (!known) return true;
  if (isUnfinished(known.state)) return false;
  return (
    known.jobId === file.lostResultOf ||
    !isUnchanged(known.stamp, stampOf(file.stats)) ||
    (known.pass < pass && (again || known.state !== 'succeeded'))
  );
}

/** Adds a job for each due file, inside the caller's transaction. Pauses a batch that processes its own output. */
export function addFileJobs(context: QueueContext, batch: BatchRow, files: FoundFile[]): void {
  const { catalog } = context;
  let addJob: ReturnType<typeof createJobAdder> | undefined;
  let { suspects } = batch;
  let taken = 0;
  for (const file of files) {
    const known = findFile(context, batch.id, file.rel);
    if (!isDue(known, file, batch.pass, batch.spec.again || batch.againPass === batch.pass)) continue;

    const generation =
      known || batch.trustsOutput || isList(batch.spec) ? 0 : generationOf(context, batch, file);
    // A long scan finds the output of its own first jobs, which did not exist when the user started the pass.
    if (generation > 0 && !batch.spec.watch && file.stats.ctimeMs >= batch.passBeganAt) continue;
    if (generation > 1 || (generation > 0 && ++suspects >= MAX_SUSPECTED_OUTPUTS)) {
      pauseWithWarning(context, batch, { code: 'own-output', file: basename(file.rel) });
      break;
    }
    addJob ??= createJobAdder(context, batch, batch.spec.watch ? 'arrivals' : 'scan');
    addJob(file.rel, stampOf(file.stats), generation);
    taken += 1;
  }
  if (taken === 0) return;
  catalog
    .sql('UPDATE batches SET taken = taken + ?, suspects = ?, announce = max(announce, ?) WHERE id = ?')
    .run(taken, suspects, NOTIFY_ON_END.ifFailed, batch.id);
  catalog.mark('batches');
}
