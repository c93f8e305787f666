import { parseInput, scheduleSettings, type JobSpec, type ScheduleSettings } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { shorten, toJobRow, type JobOptions } from '../../queue/job-row.ts';
import { requireQueue } from '../../queue/store/queues.ts';
import type { Task } from '../../queue/task.ts';
import { Zone } from './calendar/zone.ts';
import type { ScheduleRow } from './store.ts';

/** What each firing starts. `spec` is how a user described it, kept so that it can be edited. */
export interface ScheduledJob {
  task: Task;
  payload: unknown;
  options?: Omit<JobOptions, 'delayMs' | 'runAt' | 'key' | 'merge'> | undefined;
  spec?: JobSpec | undefined;
}

type JobColumns = Pick<ScheduleRow, 'queue' | 'job' | 'spec' | 'summary'>;

export function toJobColumns(
  context: QueueContext,
  name: string,
  { task, payload, options, spec }: ScheduledJob,
): JobColumns {
  const row = toJobRow(task, payload, { ...options, name: undefined }, 0);
  return {
    queue: requireQueue(context, row.queue).name,
    job: JSON.stringify({ ...row, name: shorten(options?.name ?? name) }),
    spec: spec ? JSON.stringify(spec) : null,
    summary: row.name,
  };
}

/** Applies changes to earlier settings. Null removes a setting. */
export function mergeSettings(earlier: ScheduleSettings, changes: ScheduleSettings): ScheduleSettings {
  const given = Object.entries(parseInput(scheduleSettings, changes)).filter(
    ([, value]) => value !== undefined,
  );
  const merged = Object.entries({ ...earlier, ...Object.fromEntries(given) }).filter(
    ([, value]) => value !== null,
  );
  const settings = parseInput(scheduleSettings, Object.fromEntries(merged));
  if (typeof settings.tz === 'string') Zone.named(settings.tz);
  return settings;
}
