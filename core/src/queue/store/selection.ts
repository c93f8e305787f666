import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Input, Output } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { hasJob, requireJob } from './job-reader.ts';
import { findJobIds } from './job-search.ts';

const SLICE = 250;

type Selection = Input<'jobs.cancel'>;

async function* slicesOf(context: QueueContext, selection: Selection): AsyncGenerator<number[]> {
  if ('ids' in selection) {
    const ids = [...new Set(selection.ids)];
    // One unknown id fails the whole request, before anything is changed.
    for (const id of ids) requireJob(context, id);
    for (let from = 0; from < ids.length; from += SLICE) yield ids.slice(from, from + SLICE);
    return;
  }
  for (let ids = await findJobIds(context, selection.filter, SLICE); ids.length > 0;) {
    // A job found early in a long search may have been pruned by now.
    yield ids.filter((id) => hasJob(context, id));
    ids = await findJobIds(context, selection.filter, SLICE, ids.at(-1));
  }
}

/** Applies an action to the selected jobs, a slice at a time. The action returns how many jobs it changed. */
export async function applyToSelection(
  context: QueueContext,
  selection: Selection,
  act: (ids: number[]) => number,
): Promise<Output<'jobs.cancel'>> {
  const result = { changed: 0, skipped: 0 };
  for await (const ids of slicesOf(context, selection)) {
    const changed = act(ids);
    result.changed += changed;
    result.skipped += ids.length - changed;
    await nextTurn();
  }
  return result;
}
