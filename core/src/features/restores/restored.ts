import type { Catalog } from '../../catalog/catalog.ts';
import { readSetting, writeSetting } from '../../catalog/settings.ts';
import type { Restoration, SinceBackup } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { findQueue, setQueuePaused } from '../../queue/store/queues.ts';
import type { ScheduleContext } from '../schedules/context.ts';
import { resumeSchedule } from '../schedules/editing.ts';
import { findSchedule } from '../schedules/store.ts';

const has = (catalog: Catalog, rows: string, key: number | string | null): boolean =>
  catalog.number(`SELECT 1 AS value FROM ${rows}`, key) !== null;

export const isJobUnfinished = (catalog: Catalog, id: number): boolean =>
  has(catalog, 'jobs WHERE id = ? AND finished_at IS NULL', id);

/** Whether the workflow or batch that a job belonged to would add that job again. */
export const willAddAgain = (
  catalog: Catalog,
  { workflowId, batch }: { workflowId: number | null; batch: string | null },
): boolean =>
  has(catalog, 'workflows WHERE id = ? AND finished_at IS NULL', workflowId) ||
  has(catalog, 'batches WHERE name = ?', batch);

/** Leaves out the work that has been cancelled since the restore. */
function stillRepeated({ catalog }: QueueContext, since: SinceBackup): SinceBackup {
  const repeats = since.repeats.filter((repeat) =>
    repeat.jobId === null ? willAddAgain(catalog, repeat) : isJobUnfinished(catalog, repeat.jobId),
  );
  return { ...since, repeats, repeated: since.repeated - since.repeats.length + repeats.length };
}

/** The latest restore, listing only the queues and schedules that are still paused. Null if none is. */
export function readRestored(context: QueueContext): Restoration | null {
  const stored = readSetting(context.catalog, 'restored') as Restoration | null | undefined;
  if (!stored) return null;
  const queues = stored.queues.filter((name) => findQueue(context, name)?.paused);
  const schedules = stored.schedules.filter((name) => findSchedule(context, name)?.state === 'paused');
  if (queues.length + schedules.length === 0) return null;
  const sinceBackup = stored.sinceBackup && stillRepeated(context, stored.sinceBackup);
  return { ...stored, queues, schedules, ...(sinceBackup && { sinceBackup }) };
}

/** Call after a resume, so that a later pause of the same queue or schedule is not attributed to the restore. */
export function forgetResumed(context: QueueContext): void {
  const { catalog } = context;
  if (readSetting(catalog, 'restored'))
    catalog.transact(() => writeSetting(catalog, 'restored', readRestored(context)));
}

export function resumeRestored(context: ScheduleContext): Restoration | null {
  return context.catalog.transact(() => {
    const restored = readRestored(context);
    for (const name of restored?.queues ?? []) setQueuePaused(context, name, false);
    for (const name of restored?.schedules ?? []) resumeSchedule(context, name);
    forgetResumed(context);
    return restored;
  });
}
