import { setImmediate as nextTurn } from 'node:timers/promises';
import { FILTER_FIELDS, type BatchSpec, type JobState } from '../../contract/index.ts';
import { BRIEFLY, statPath } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { JobChange } from '../../queue/events.ts';
import { findFileToRedo } from './commands.ts';
import { findFile } from './file-jobs.ts';
import { forgetFile } from './file-records.ts';
import { hasFilters, judgeFile } from './filters.ts';
import { isMatched, pathOf, type Matcher } from './matcher.ts';

const PER_TRANSACTION = 250;

const NEXT_FILES = `
  SELECT rel, state FROM batch_files WHERE batch_id = ? AND rel > ? ORDER BY rel LIMIT ${PER_TRANSACTION}`;

const MARK = 'UPDATE batch_files SET unmatched = 1 WHERE batch_id = ? AND rel = ?';

const TAKE_BACK = 'UPDATE batch_files SET unmatched = 0 WHERE batch_id = ? AND rel = ? AND unmatched';

const UNMARK = `
  UPDATE batch_files INDEXED BY batch_files_by_job SET unmatched = 0 WHERE job_id = ? AND unmatched
  RETURNING batch_id AS batchId, rel`;

function dropFile(context: QueueContext, batchId: number, rel: string, reason?: string): void {
  reason ??= context.catalog.number('SELECT 1 AS value FROM batch_lists WHERE batch_id = ?', batchId)
    ? 'The line has left the list of its batch'
    : 'The file no longer matches the patterns or filters of its batch';
  forgetFile(context, batchId, rel, reason);
}

/** A file that cannot be looked at, as on a drive that is away, stays. */
async function passesFilters({ now }: QueueContext, matcher: Matcher, rel: string): Promise<boolean> {
  if (!hasFilters(matcher.filters)) return true;
  const stats = await statPath(pathOf(matcher, rel), BRIEFLY).catch(() => null);
  return stats === null || judgeFile(matcher.filters, stats, now()).type === 'passes';
}

async function findUnmatched(
  context: QueueContext,
  matcher: Matcher,
  files: { rel: string }[],
): Promise<Set<string>> {
  const unmatched = new Set<string>();
  for (const { rel } of files)
    if (!(await isMatched(matcher, rel)) || !(await passesFilters(context, matcher, rel))) unmatched.add(rel);
  return unmatched;
}

const patternsOf = ({ globs = [], excludes = [], hidden = false, ...spec }: BatchSpec): string =>
  JSON.stringify([globs, excludes, hidden, FILTER_FIELDS.map((field) => spec[field])]);

export const haveSamePatterns = (a: BatchSpec, b: BatchSpec): boolean => patternsOf(a) === patternsOf(b);

/** The batch's undone files, a few at a time, with those of them that the patterns exclude. */
async function* sortUndone(
  context: QueueContext,
  batchId: number,
  matcher: Matcher,
): AsyncGenerator<{ undone: { rel: string }[]; unmatched: Set<string> }> {
  const next = context.catalog.sql<{ rel: string; state: JobState }>(NEXT_FILES);
  for (let after: string | undefined = ''; after !== undefined; await nextTurn()) {
    const files = next.all(batchId, after);
    const undone = files.filter(({ state }) => state !== 'succeeded');
    yield { undone, unmatched: await findUnmatched(context, matcher, undone) };
    after = files.at(-1)?.rel;
  }
}

export async function listUnmatched(
  context: QueueContext,
  batchId: number,
  matcher: Matcher,
): Promise<string[]> {
  const found: string[] = [];
  for await (const { unmatched } of sortUndone(context, batchId, matcher)) found.push(...unmatched);
  return found;
}

/**
 * Removes those of the files that are pending, failed or cancelled, and cancels their jobs, inside the caller's
 * transaction. A running file is left to `dropAfterRun`. A done file stays, so that it is not done again if the patterns
 * take it back.
 */
export function dropFiles(
  context: QueueContext,
  batchId: number,
  rels: Iterable<string>,
  reason?: string,
): void {
  for (const rel of rels) {
    const state = findFile(context, batchId, rel)?.state;
    if (state === 'running') context.catalog.sql(MARK).run(batchId, rel);
    else if (state && state !== 'succeeded') dropFile(context, batchId, rel, reason);
  }
}

/** Drops the files that a batch's new patterns exclude, and keeps a running one that they take back. */
export async function dropUnmatched(context: QueueContext, batchId: number, matcher: Matcher): Promise<void> {
  const { catalog } = context;
  for await (const { undone, unmatched } of sortUndone(context, batchId, matcher)) {
    catalog.transact(() => {
      for (const { rel } of undone) if (!unmatched.has(rel)) catalog.sql(TAKE_BACK).run(batchId, rel);
      dropFiles(context, batchId, unmatched);
    });
  }
}

/** Call when a file's job has changed. A file that was excluded during its run gets no further run. */
export function dropAfterRun(context: QueueContext, { id, state }: JobChange): void {
  if (state === 'running') return;
  const file = context.catalog.sql<{ batchId: number; rel: string }>(UNMARK).get(id);
  if (!file) return;
  if (state !== 'succeeded' || findFileToRedo(context, id)) dropFile(context, file.batchId, file.rel);
}

/** Removes those of these done files that the patterns exclude, so that a redo passes them by. */
export async function dropUnmatchedBeforeRedo(
  context: QueueContext,
  batchId: number,
  matcher: Matcher,
  files: { rel: string }[],
): Promise<void> {
  const unmatched = await findUnmatched(context, matcher, files);
  context.catalog.transact(() => {
    for (const rel of unmatched)
      if (findFile(context, batchId, rel)?.state === 'succeeded') dropFile(context, batchId, rel);
  });
}
