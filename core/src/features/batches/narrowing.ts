import { setImmediate as nextTurn } from 'node:timers/promises';
import type { QueueContext } from '../../queue/context.ts';
import { cancelPending } from '../../queue/store/job-actions.ts';
import type { Matcher } from './matcher.ts';

const SLICE = 250;

const UNDONE = `
  SELECT rel, job_id AS jobId, state IN ('pending', 'failed', 'cancelled') AS undone FROM batch_files
  WHERE batch_id = ? AND rel > ? ORDER BY rel LIMIT ${SLICE}`;

function reaches(matcher: Matcher, rel: string): boolean {
  const folders = [...rel.matchAll(/\//g)].map(({ index }) => rel.slice(0, index));
  return matcher.takes(rel) && folders.every(matcher.enters);
}

/** Drops the files that are not done and that the batch's new patterns leave out, and cancels their jobs. */
export async function dropUnmatched(context: QueueContext, batchId: number, matcher: Matcher): Promise<void> {
  const { catalog } = context;
  for (let after: string | undefined = ''; after !== undefined; await nextTurn()) {
    const from: string = after;
    after = catalog.transact(() => {
      const files = catalog.sql<{ rel: string; jobId: number; undone: number }>(UNDONE).all(batchId, from);
      for (const { rel, jobId } of files.filter((file) => file.undone && !reaches(matcher, file.rel))) {
        cancelPending(context, jobId, 'cancelled', 'Its batch no longer takes this file');
        catalog.sql('DELETE FROM batch_files WHERE batch_id = ? AND rel = ?').run(batchId, rel);
      }
      return files.at(-1)?.rel;
    });
  }
}
