import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  isRefusal,
  toErrorData,
  type ScheduleAction,
  type ScheduleBulkResult,
} from '../../contract/index.ts';
import { resumedByUser } from '../../queue/events.ts';
import type { ScheduleContext } from './context.ts';
import { pauseSchedule, removeSchedule, resumeSchedule } from './editing.ts';
import { startJob } from './firings.ts';
import { checkNotFollowed } from './links.ts';
import { requireSchedule } from './store.ts';

/** A commit for each schedule would take seconds, and one for all would hold the engine up. */
const PER_COMMIT = 50;

/** Returns the job that it added, if any. */
function actOnOne(
  context: ScheduleContext,
  action: ScheduleAction,
  name: string,
): number | null | 'unchanged' {
  const row = requireSchedule(context, name);
  switch (action) {
    case 'run':
      return startJob(context, row, null);
    case 'pause':
      if (row.state === 'paused') return 'unchanged';
      pauseSchedule(context, name);
      return null;
    case 'resume':
      if (row.state === 'active') return 'unchanged';
      resumeSchedule(context, name);
      return null;
    case 'remove':
      checkNotFollowed(context, name);
      removeSchedule(context, name);
      return null;
  }
}

function failureOf(name: string, error: unknown): ScheduleBulkResult['failed'][number] {
  const { message, hint } = toErrorData(error);
  return { name, message, hint };
}

function actInOneCommit(
  context: ScheduleContext,
  action: ScheduleAction,
  names: string[],
): ScheduleBulkResult {
  const { catalog } = context;
  const result: ScheduleBulkResult = { done: [], unchanged: [], failed: [] };
  try {
    catalog.transact(() => {
      for (const name of names) {
        try {
          const jobId = catalog.transact(() => actOnOne(context, action, name));
          if (jobId === 'unchanged') result.unchanged.push(name);
          else result.done.push({ name, jobId });
        } catch (error) {
          // A full disk may have ended the whole transaction.
          if (!isRefusal(error) && !catalog.db.inTransaction) throw error;
          result.failed.push(failureOf(name, error));
        }
      }
      if (action === 'resume') catalog.emit(resumedByUser, undefined);
    });
    return result;
  } catch (error) {
    return { done: [], unchanged: [], failed: names.map((name) => failureOf(name, error)) };
  }
}

/** One schedule that fails stops no other. */
export async function actOnSchedules(
  context: ScheduleContext,
  action: ScheduleAction,
  given: string[],
): Promise<ScheduleBulkResult> {
  const names = [...new Set(given)];
  const parts: ScheduleBulkResult[] = [];
  for (let start = 0; start < names.length; start += PER_COMMIT) {
    if (start > 0) await nextTurn();
    parts.push(actInOneCommit(context, action, names.slice(start, start + PER_COMMIT)));
  }
  const done = parts.flatMap((part) => part.done);
  const unchanged = parts.flatMap((part) => part.unchanged);
  const failed = parts.flatMap((part) => part.failed);
  if (action !== 'remove' || done.length === 0) return { done, unchanged, failed };
  // A schedule that could not go because another ran after it can go once that one has.
  const again = await actOnSchedules(
    context,
    action,
    failed.map(({ name }) => name),
  );
  return { done: [...done, ...again.done], unchanged, failed: again.failed };
}
