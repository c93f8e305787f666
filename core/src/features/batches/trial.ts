import {
  changesJobs,
  isList,
  isUnfinished,
  itemNoun,
  listBatchChanges,
  LullError,
  type BatchProblem,
  type BatchSpec,
} from '../../contract/index.ts';
import { stampOf } from '../../platform/file-stamp.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import type { QueueContext } from '../../queue/context.ts';
import { findFile } from './file-jobs.ts';
import { createJobAdder, createJobInserter } from './job-adder.ts';
import type { FoundFile } from './listing.ts';
import { openListReading } from './list-reading.ts';
import { type ListInput } from './lists/receive.ts';
import { recordMade } from './made-results.ts';
import { scanWithoutStoring, surveyUnsaved } from './preview.ts';
import { describeProblem } from './problems.ts';
import { problemOfRefusal } from './refusal-words.ts';
import { resolveBatch, type ResolvedBatch } from './resolve-batch.ts';
import { storeBatch } from './start-batch.ts';
import type { BatchRow } from './store.ts';
import { findTriedFiles, recordTrial } from './unsaved-trials.ts';

/** These decide when a file runs, and a trial sets them aside anyway. */
const IGNORED_BY_TRIALS = new Set([
  'queue',
  'priority',
  'watch',
  'again',
  'redoMoved',
  'haltAfter',
  'from',
  'zero',
]);

const listUnsaved = ({ existing, spec }: ResolvedBatch): ReturnType<typeof listBatchChanges> =>
  existing && existing.state !== 'trial'
    ? listBatchChanges(existing.spec, spec).filter(({ field }) => !IGNORED_BY_TRIALS.has(field))
    : [];

/** The first due file. An unsaved command can also be tried on a file that is done or, failing that, one that waits. */
async function pickFile(
  context: QueueContext,
  resolved: ResolvedBatch,
  dataFolder: string,
  input: ListInput,
): Promise<FoundFile | undefined> {
  const { existing } = resolved;
  const maker = { id: existing?.state === 'trial' ? undefined : existing?.id, folder: resolved.spec.folder };
  const takesAny = existing && listUnsaved(resolved).some(changesJobs);
  const beingTried = findTriedFiles(context, resolved.spec.folder);
  const isFree = ({ rel }: FoundFile): boolean => !beingTried.has(rel);
  let done: FoundFile | undefined;
  let waiting: FoundFile | undefined;
  let hung: string | null = null;
  const list = openListReading(context, resolved, input);
  const results = await surveyUnsaved(context, resolved, { ...input, dataFolder, withinMs: Infinity });
  let refusal: BatchProblem | undefined;
  for await (const chunk of scanWithoutStoring(context, resolved, dataFolder, list, results)) {
    const { due, files, hungMount, refused, own } = chunk;
    // The trial's job has to know these as the batch's own.
    for (const made of own) context.catalog.transact(() => recordMade(context, maker, made));
    for (const each of refused)
      refusal ??= each.refusal
        ? describeProblem(problemOfRefusal(resolved.spec, each.rel, each.refusal))
        : undefined;
    const first = due.find(isFree);
    if (first) return first;
    hung ??= hungMount;
    if (!takesAny) continue;
    const stateOf = ({ rel }: FoundFile): string | undefined => findFile(context, existing.id, rel)?.state;
    done ??= files.find((file) => isFree(file) && stateOf(file) === 'succeeded');
    // The last is the least likely to start before the trial is stored.
    waiting = files.findLast((file) => isFree(file) && stateOf(file) === 'pending') ?? waiting;
  }
  if (!done && !waiting && hung !== null) throw new HungMountError(hung);
  if (!done && !waiting && refusal)
    throw new LullError('conflict', `${refusal.path} cannot be tried. ${refusal.message}.`);
  return done ?? waiting;
}

/** The settings may yet be discarded, so their run says nothing about the batch's file. */
function addUnsavedTrial(context: QueueContext, batch: BatchRow, spec: BatchSpec, rel: string): number {
  if (findFile(context, batch.id, rel)?.state === 'running')
    throw new LullError(
      'conflict',
      `The batch has just started on ${rel}.`,
      `Try again, to get another ${itemNoun(spec)}.`,
    );
  const jobId = createJobInserter(context, { id: batch.id, spec }, null, true)(rel);
  recordTrial(context, jobId, { name: batch.name, spec }, rel);
  return jobId;
}

/** Adds a job for one file, to run at once, and returns the job's id. */
export async function tryOneFile(
  context: QueueContext,
  given: BatchSpec,
  dataFolder: string,
  input: ListInput = {},
): Promise<number> {
  const file = await pickFile(context, await resolveBatch(context, given), dataFolder, input);
  if (!file && isList(given))
    throw new LullError(
      'not-found',
      'There is no line to try: each is done, waiting, running or left out.',
      'Check the list.',
    );
  if (!file) {
    const message =
      'There is no file to try: none matches, or all matching files are done, waiting, running or still being written.';
    throw new LullError('not-found', message, 'Check the patterns.');
  }
  const resolved = await resolveBatch(context, given);
  return context.catalog.transact(() => {
    const { existing, spec } = resolved;
    // Another client may have tried the file meanwhile.
    const earlier = findTriedFiles(context, spec.folder).get(file.rel);
    if (earlier !== undefined) return earlier;
    if (existing && listUnsaved(resolved).length > 0)
      return addUnsavedTrial(context, existing, spec, file.rel);
    const batch = existing && existing.state !== 'trial' ? existing : storeBatch(context, resolved);
    const known = findFile(context, batch.id, file.rel);
    // A pass may have reached the file meanwhile, and it must not run twice at once.
    if (known && isUnfinished(known.state)) return known.jobId;
    const jobId = createJobAdder(context, batch, 'trial')(file.rel, stampOf(file.stats));
    if (batch.state === 'trial') recordTrial(context, jobId, batch, file.rel);
    return jobId;
  });
}
