import {
  changesJobs,
  isUnfinished,
  listBatchChanges,
  LullError,
  type BatchSpec,
} from '../../contract/index.ts';
import { stampOf } from '../../platform/file-stamp.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import type { QueueContext } from '../../queue/context.ts';
import { findFile } from './file-jobs.ts';
import { createJobAdder, createJobInserter } from './job-adder.ts';
import type { FoundFile } from './listing.ts';
import { scanWithoutStoring } from './preview.ts';
import { resolveBatch, type ResolvedBatch } from './resolve-batch.ts';
import { storeBatch } from './start-batch.ts';

/** These decide when a file runs, and a trial sets them aside anyway. */
const IGNORED_BY_TRIALS = new Set(['queue', 'priority', 'watch', 'again', 'redoMoved']);

const listUnsaved = ({ existing, spec }: ResolvedBatch): ReturnType<typeof listBatchChanges> =>
  existing && existing.state !== 'trial'
    ? listBatchChanges(existing.spec, spec).filter(({ field }) => !IGNORED_BY_TRIALS.has(field))
    : [];

/** The first due file. An unsaved command can also be tried on a file that is done or, failing that, one that waits. */
async function pickFile(
  context: QueueContext,
  resolved: ResolvedBatch,
  dataFolder: string,
): Promise<FoundFile | undefined> {
  const { existing } = resolved;
  const takesAny = existing && listUnsaved(resolved).some(changesJobs);
  let done: FoundFile | undefined;
  let waiting: FoundFile | undefined;
  let hung: string | null = null;
  for await (const { due, files, hungMount } of scanWithoutStoring(context, resolved, dataFolder)) {
    if (due[0]) return due[0];
    hung ??= hungMount;
    if (!takesAny) continue;
    const stateOf = ({ rel }: FoundFile): string | undefined => findFile(context, existing.id, rel)?.state;
    done ??= files.find((file) => stateOf(file) === 'succeeded');
    // The last is the least likely to be started by the batch while it is tried.
    waiting = files.findLast((file) => stateOf(file) === 'pending') ?? waiting;
  }
  if (!done && !waiting && hung !== null) throw new HungMountError(hung);
  return done ?? waiting;
}

/** Adds a job for one file, to run at once, and returns the job's id. */
export async function tryOneFile(
  context: QueueContext,
  given: BatchSpec,
  dataFolder: string,
): Promise<number> {
  const file = await pickFile(context, await resolveBatch(context, given), dataFolder);
  if (!file) {
    const message =
      'There is no file to try: none matches, or all matching files are done or still being written.';
    throw new LullError('not-found', message, 'Check the patterns.');
  }
  const resolved = await resolveBatch(context, given);
  return context.catalog.transact(() => {
    const { existing, spec } = resolved;
    // The settings may yet be discarded, so their run says nothing about the batch's file.
    if (listUnsaved(resolved).length > 0) return createJobInserter(context, spec, null, true)(file.rel);
    const batch = existing && existing.state !== 'trial' ? existing : storeBatch(context, resolved);
    const known = findFile(context, batch.id, file.rel);
    // A pass may have reached the file meanwhile, and it must not run twice at once.
    if (known && isUnfinished(known.state)) return known.jobId;
    return createJobAdder(context, batch, true)(file.rel, stampOf(file.stats));
  });
}
