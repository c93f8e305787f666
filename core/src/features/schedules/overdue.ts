import type { QueueContext } from '../../queue/context.ts';
import { selectSchedules, type ScheduleRow } from './store.ts';

const WAITING_SINCE = 'max(coalesce(last_success_at, 0), watched_since)';

/** An active schedule is overdue when it has not succeeded within its alert time. */
const OVERDUE = `state = 'active' AND ${WAITING_SINCE} + (settings ->> 'alertAfterMs') < ?`;

export function isOverdue({ catalog, now }: QueueContext, id: number): boolean {
  return catalog.number(`SELECT 1 AS value FROM schedules WHERE id = ? AND ${OVERDUE}`, id, now()) !== null;
}

export function listOverdue(context: QueueContext): ScheduleRow[] {
  return selectSchedules(context, OVERDUE, context.now());
}

export function countOverdue({ catalog, now }: QueueContext): number {
  return catalog.number(`SELECT count(*) AS value FROM schedules WHERE ${OVERDUE}`, now()) ?? 0;
}

/** Returns the overdue schedules that have had no notice since they became overdue, each only once. */
export function takeNewlyOverdue(context: QueueContext): ScheduleRow[] {
  const now = context.now();
  const rows = selectSchedules(context, `${OVERDUE} AND overdue_told_at <= ${WAITING_SINCE}`, now);
  for (const { id } of rows)
    context.catalog.sql('UPDATE schedules SET overdue_told_at = ? WHERE id = ?').run(now, id);
  return rows;
}
