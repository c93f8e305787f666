import { DAY } from '../../contract/index.ts';
import { stableFraction } from '../../queue/backoff.ts';
import type { QueueContext } from '../../queue/context.ts';
import { insertJob } from '../../queue/store/enqueue.ts';
import { decodeGate, encodeGate } from '../../queue/gate.ts';
import type { NewJobRow } from '../../queue/job-row.ts';
import { parseCron } from './cron/cron.ts';
import { Zone } from './cron/zone.ts';
import { overlapOf, type ScheduleRow } from './store.ts';

/** The same for a schedule and an occurrence, wherever and whenever it is worked out. */
export function jitterMs(
  { name, settings }: Pick<ScheduleRow, 'name' | 'settings'>,
  occurrence: number,
): number {
  const seed = Buffer.from(name).reduce((hash, byte) => Math.imul(hash, 31) + byte, 0);
  return Math.floor(stableFraction(seed, occurrence / 1000) * (settings.jitterMs ?? 0));
}

/** Adds a job of the schedule, inside the caller's transaction. It has no dedup key, or catch-up runs would merge. */
export function startJob(context: QueueContext, schedule: ScheduleRow, occurrence: number | null): number {
  const now = context.now();
  const row = JSON.parse(schedule.job) as NewJobRow;
  // Under `skip` only runs that a user asked for can meet, and those wait their turn.
  const turn = overlapOf(context, schedule) === 'allow' ? undefined : schedule.name;
  context.catalog.sql('UPDATE schedules SET last_fired_at = ? WHERE id = ?').run(now, schedule.id);
  context.catalog.mark('schedules');
  return insertJob(context, {
    ...row,
    queue: schedule.queue,
    key: null,
    gate: encodeGate({ ...decodeGate(row.gate), turn }),
    schedule: schedule.name,
    scheduledFor: occurrence,
    runAt: occurrence === null ? now : Math.max(now, occurrence + jitterMs(schedule, occurrence)),
  });
}

/** Null for a job that follows the real clock, whose wall times can come twice, and for one that cannot be read. */
function fixedWallTime({ cron, zone }: ScheduleRow, occurrence: number): number | null {
  try {
    return parseCron(cron).pattern?.followsClock === false
      ? occurrence + Zone.named(zone).offsetMs(occurrence)
      : null;
  } catch {
    return null;
  }
}

/** Whether the same day's run at the same time on the wall has fired, as it may have in another zone. */
export function hasFiredElsewhere(
  { catalog }: QueueContext,
  schedule: ScheduleRow,
  occurrence: number,
): boolean {
  const twin = `SELECT 1 AS value FROM firings WHERE schedule_id = ? AND occurrence BETWEEN ? AND ? AND wall_at = ?`;
  const wallAt = fixedWallTime(schedule, occurrence);
  return wallAt !== null && catalog.number(twin, schedule.id, wallAt - DAY, wallAt + DAY, wallAt) !== null;
}

/** Gives an occurrence its job. One that is `madeUp` stays counted in its missed range. */
export function fire(context: QueueContext, schedule: ScheduleRow, occurrence: number, madeUp = false): void {
  const { catalog } = context;
  const jobId = startJob(context, schedule, occurrence);
  catalog
    .sql('INSERT INTO firings (schedule_id, occurrence, wall_at, job_id, made_up) VALUES (?, ?, ?, ?, ?)')
    .run(schedule.id, occurrence, fixedWallTime(schedule, occurrence), jobId, Number(madeUp));
  if (!madeUp) catalog.sql('UPDATE schedules SET fired = fired + 1 WHERE id = ?').run(schedule.id);
}

export function firedWithin(
  { catalog }: QueueContext,
  scheduleId: number,
  from: number,
  to: number,
): Set<number> {
  const within = 'SELECT occurrence FROM firings WHERE schedule_id = ? AND occurrence BETWEEN ? AND ?';
  return new Set(
    catalog
      .sql<{ occurrence: number }>(within)
      .all(scheduleId, from, to)
      .map((row) => row.occurrence),
  );
}

export function hasFired(
  { catalog }: QueueContext,
  { id, prunedThrough }: ScheduleRow,
  occurrence: number,
): boolean {
  if (prunedThrough !== null && occurrence <= prunedThrough) return true;
  return (
    catalog.number(
      'SELECT 1 AS value FROM firings WHERE schedule_id = ? AND occurrence = ?',
      id,
      occurrence,
    ) !== null
  );
}

export function hasUnfinishedJob({ catalog }: QueueContext, name: string): boolean {
  const unfinished = `
    SELECT 1 AS value FROM jobs INDEXED BY jobs_by_schedule WHERE schedule = +? AND state IN ('pending', 'running') LIMIT 1`;
  return catalog.number(unfinished, name) !== null;
}
