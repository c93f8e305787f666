import {
  parseInput,
  refuseAfter,
  scheduleSettings,
  withoutUndefined,
  type JobSpec,
  type ScheduleSettings,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { shortenName, toTemplate, type JobOptions } from '../../queue/job-row.ts';
import { requireQueue } from '../../queue/store/queues.ts';
import type { Task } from '../../queue/task.ts';
import { Zone } from './calendar/zone.ts';
import type { ScheduleRow } from './store.ts';

/** What each firing starts. `spec` is how a user described it, kept so that it can be edited. */
export interface ScheduledJob {
  task: Task;
  payload: unknown;
  options?: Omit<JobOptions, 'delayMs' | 'runAt' | 'key' | 'merge' | 'after' | 'afterEnd'> | undefined;
  spec?: JobSpec | undefined;
}

type JobColumns = Pick<ScheduleRow, 'queue' | 'job' | 'diskFacts' | 'spec' | 'summary'>;

export function toJobColumns(
  context: QueueContext,
  name: string,
  { task, payload, options, spec }: ScheduledJob,
): JobColumns {
  refuseAfter(options, 'schedule');
  const { template, diskFacts } = toTemplate(task, payload, { ...options, name: undefined });
  return {
    queue: requireQueue(context, template.queue).name,
    job: JSON.stringify({ ...template, name: shortenName(options?.name ?? name) }),
    diskFacts: JSON.stringify(diskFacts),
    spec: spec ? JSON.stringify(spec) : null,
    summary: template.name,
  };
}

/** Applies changes to earlier settings. Null removes a setting. */
export function mergeSettings(earlier: ScheduleSettings, changes: ScheduleSettings): ScheduleSettings {
  const given = withoutUndefined(parseInput(scheduleSettings, changes));
  const merged = Object.entries({ ...earlier, ...given }).filter(([, value]) => value !== null);
  const settings = parseInput(scheduleSettings, Object.fromEntries(merged));
  if (typeof settings.tz === 'string') Zone.named(settings.tz);
  return settings;
}
