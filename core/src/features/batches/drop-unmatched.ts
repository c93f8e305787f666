import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JobState } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { findFile } from './file-jobs.ts';
import { forgetFile } from './file-records.ts';
import type { Matcher } from './matcher.ts';

const PER_TRANSACTION = 250;

const NEXT_FILES = `
  SELECT rel, state FROM batch_files WHERE batch_id = ? AND rel > ? ORDER BY rel LIMIT ${PER_TRANSACTION}`;

const isDroppable = (file?: { state: JobState }): boolean =>
  file !== undefined && file.state !== 'running' && file.state !== 'succeeded';

async function isMatched(matcher: Matcher, rel: string): Promise<boolean> {
  for (const { index } of rel.matchAll(/\//g))
    if (!(await matcher.matchesFolder(rel.slice(0, index)))) return false;
  return matcher.matchesFile(rel);
}

/** Removes the pending, failed and cancelled files that a batch's new patterns exclude, and cancels their jobs. */
export async function dropUnmatched(context: QueueContext, batchId: number, matcher: Matcher): Promise<void> {
  const { catalog } = context;
  const next = catalog.sql<{ rel: string; state: JobState }>(NEXT_FILES);
  for (let after: string | undefined = ''; after !== undefined; await nextTurn()) {
    const files = next.all(batchId, after);
    const unmatched: string[] = [];
    for (const { rel } of files.filter(isDroppable))
      if (!(await isMatched(matcher, rel))) unmatched.push(rel);
    catalog.transact(() => {
      for (const rel of unmatched) {
        if (isDroppable(findFile(context, batchId, rel)))
          forgetFile(context, batchId, rel, 'The file no longer matches the patterns of its batch');
      }
    });
    after = files.at(-1)?.rel;
  }
}
