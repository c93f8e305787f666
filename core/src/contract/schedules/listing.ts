import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { formatCount, plural } from '../format/numbers.ts';
import { count, id } from '../protocol/schemas.ts';
import { scheduleHealthName } from './models.ts';

/** `health`: the worst first. `next`: the soonest. `duration`: the longest usual one. `slowdown`: the most slowed. */
export const scheduleSort = z.enum(['health', 'name', 'next', 'duration', 'slowdown']);
export type ScheduleSort = z.infer<typeof scheduleSort>;

export const scheduleFilter = z.strictObject({
  /** In its name or in what it runs, ignoring case. */
  search: z.string().optional(),
  /** Any of these. */
  health: z.array(scheduleHealthName).optional(),
});
export type ScheduleFilter = z.infer<typeof scheduleFilter>;

export const scheduleMatches = z.object({
  /** Oldest first. */
  items: z.array(z.object({ id, name: z.string(), health: scheduleHealthName })),
  /** Of all that match the search, whatever the filter's `health`. */
  counts: z.record(scheduleHealthName, count),
});
export type ScheduleMatches = z.infer<typeof scheduleMatches>;

const bulkAction = z.enum(['pause', 'resume', 'run', 'remove']);
export type ScheduleAction = z.infer<typeof bulkAction>;

export const scheduleBulk = z.strictObject({
  action: bulkAction,
  names: z
    .array(z.string())
    .min(1, 'must name a schedule')
    .max(LIMITS.bulkSchedules, `must name at most ${formatCount(LIMITS.bulkSchedules)} schedules`),
});

/** Each name is in exactly one list. */
export const scheduleBulkResult = z.object({
  /** `jobId` is the job that `run` added. */
  done: z.array(z.object({ name: z.string(), jobId: id.nullable() })),
  /** Paused already, or active already. */
  unchanged: z.array(z.string()),
  failed: z.array(z.object({ name: z.string(), message: z.string(), hint: z.string().nullable() })),
});
export type ScheduleBulkResult = z.infer<typeof scheduleBulkResult>;

const BULK_WORDS: Record<ScheduleAction, [done: string, notDone: string]> = {
  pause: ['Paused', 'paused'],
  resume: ['Resumed', 'resumed'],
  run: ['Added a run of', 'run'],
  remove: ['Removed', 'removed'],
};

/** Such as "Removed 3 schedules. 1 could not be removed." */
export function describeBulk(
  action: ScheduleAction,
  { done, unchanged, failed }: ScheduleBulkResult,
): string {
  const [didIt, notDone] = BULK_WORDS[action];
  const state = action === 'pause' ? 'paused' : 'active';
  return [
    done.length > 0 && `${didIt} ${plural(done.length, 'schedule')}.`,
    unchanged.length > 0 && `${plural(unchanged.length, 'schedule was', 'schedules were')} ${state} already.`,
    failed.length > 0 && `${plural(failed.length, 'schedule')} could not be ${notDone}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
