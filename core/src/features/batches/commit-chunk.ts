import { describeError, isRefusal } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { addFileJobs } from './file-jobs.ts';
import { countMoved, type SortedChunk } from './intake.ts';
import { pathOf } from './matcher.ts';
import { updateRecord } from './moved-files.ts';
import { generationOf } from './own-output.ts';
import type { StoredProblem } from './problems.ts';
import { storeFindings } from './refusals.ts';
import { addFolder, pauseWithWarning, selectBatches, setProblem, type BatchRow } from './store.ts';

const CLEAR_PROBLEM = `DELETE FROM batch_problems WHERE batch_id = ? AND path = ? AND code <> 'hung'`;

/** Lists what the chunk left out. A watched batch is not scanned again soon, so it also unlists what is now in order. */
function updateProblems(context: QueueContext, batch: BatchRow, chunk: SortedChunk, gone: string[]): void {
  const { catalog } = context;
  const { id, spec } = batch;
  const problems: StoredProblem[] = [...chunk.problems];
  for (const { file, code } of chunk.held) {
    // A long scan comes across the output that its own first jobs are writing.
    if (code !== 'running' && generationOf(context, batch, file) === 0)
      problems.push({ path: pathOf(spec, file.rel), code: spec.watch ? 'awaited' : code });
  }
  for (const problem of problems) setProblem(context, id, problem);
  let changes = 0;
  if (spec.watch) {
    const held = new Set(chunk.held.map(({ file }) => file));
    const seen = [...chunk.files, ...chunk.filtered.map(({ file }) => file)];
    for (const rel of [...gone, ...seen.filter((file) => !held.has(file)).map((file) => file.rel)])
      changes += catalog.sql(CLEAR_PROBLEM).run(id, pathOf(spec, rel)).changes;
  }
  if (changes > 0) catalog.mark('batches');
}

/** Stores what a scan or a watch found. Returns false if the batch is paused or has started another pass meanwhile. */
export function commitChunk(
  context: QueueContext,
  scanned: BatchRow,
  chunk: SortedChunk,
  gone: string[] = [],
): boolean {
  const { id, pass } = scanned;
  const current = (): BatchRow | undefined =>
    selectBatches(context, `id = ? AND pass = ? AND state = 'active'`, id, pass)[0];
  try {
    return context.catalog.transact(() => {
      const batch = current();
      if (!batch) return false;
      for (const folder of chunk.folders) addFolder(context, id, folder);
      updateProblems(context, batch, chunk, gone);
      for (const update of chunk.updates) updateRecord(context, id, update);
      storeFindings(context, batch, chunk);
      const moved = countMoved(chunk);
      if (moved > 0) context.catalog.sql('UPDATE batches SET moved = moved + ? WHERE id = ?').run(moved, id);
      addFileJobs(context, batch, chunk.due);
      return current() !== undefined;
    });
  } catch (error) {
    // One batch's problem, such as a removed queue, must not block the other batches.
    if (!isRefusal(error)) throw error;
    context.catalog.transact(() =>
      pauseWithWarning(context, scanned, { code: 'refused', message: describeError(error) }),
    );
    return false;
  }
}
