import {
  describeCause,
  REASON_WORDS,
  type MissedFilter,
  type MissedRange,
  type Output,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { ScheduleContext } from './context.ts';
import { EXPECTED, OPEN, STILL_MISSED } from './expected-misses.ts';
import { presentMiss, selectMisses } from './ledger.ts';
import { requireSchedule } from './store.ts';

function toQuery(context: QueueContext, filter: MissedFilter, beforeId = Infinity): [string, object] {
  const clauses = ['misses.id <= :lastId'];
  if (filter.open) clauses.push(OPEN);
  if (filter.schedule !== undefined) clauses.push('schedule_id = :scheduleId');
  const scheduleId = filter.schedule === undefined ? null : requireSchedule(context, filter.schedule).id;
  return [
    clauses.join(' AND '),
    { scheduleId, lastId: Math.min(filter.upToId ?? Number.MAX_SAFE_INTEGER, beforeId - 1) },
  ];
}

/** Newest first. */
export function listMisses(
  context: ScheduleContext,
  filter: MissedFilter,
  limit: number,
  beforeId?: number,
): MissedRange[] {
  const [clause, parameters] = toQuery(context, filter, beforeId);
  return selectMisses(context, `${clause} ORDER BY misses.id DESC LIMIT :limit`, {
    ...parameters,
    limit,
  }).map((row) => presentMiss(context, row));
}

export function countMisses(context: QueueContext, filter: MissedFilter): Output<'missed.count'> {
  const [clause, parameters] = toQuery(context, filter);
  const count = `SELECT count(*) AS ranges, coalesce(sum(${STILL_MISSED}), 0) AS occurrences FROM misses WHERE ${clause}`;
  return context.catalog.sql<Output<'missed.count'>>(count).get(parameters) ?? { ranges: 0, occurrences: 0 };
}

/** The runs that open ranges still lack, and how many schedules they belong to. */
export function countOpenMissedRuns({ catalog }: QueueContext): { runs: number; schedules: number } {
  const open = `
    SELECT coalesce(sum(${STILL_MISSED}), 0) AS runs, count(DISTINCT schedule_id) AS schedules
    FROM misses INDEXED BY misses_open WHERE ${OPEN}`;
  return catalog.sql<{ runs: number; schedules: number }>(open).get() ?? { runs: 0, schedules: 0 };
}

export function countMadeUp({ catalog }: QueueContext, scheduleId: number): number {
  return (
    catalog.number('SELECT sum(made_up - undone) AS value FROM misses WHERE schedule_id = ?', scheduleId) ?? 0
  );
}

export function countExpected({ catalog }: QueueContext, scheduleId: number): number {
  const count = `SELECT sum(${STILL_MISSED}) AS value FROM misses WHERE schedule_id = ? AND ${EXPECTED}`;
  return catalog.number(count, scheduleId) ?? 0;
}

export function acknowledge(
  context: QueueContext,
  which: { ids: number[] } | { filter: MissedFilter },
): number {
  const [clause, parameters] =
    'ids' in which
      ? ['id IN (SELECT value FROM json_each(:ids))', { ids: JSON.stringify(which.ids) }]
      : toQuery(context, which.filter);
  return context.catalog.transact(() => {
    context.catalog.mark('missed');
    return context.catalog
      .sql(`UPDATE misses SET acknowledged = 1 WHERE acknowledged = 0 AND ${clause}`)
      .run(parameters).changes;
  });
}

/** The apostrophe keeps a spreadsheet from running a name as a formula. */
function toCsvField(value: string | number | boolean | null): string {
  const text = String(value ?? '').replace(/^[=+\-@\t\r]/, "'$&");
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const CSV_FIELDS = [
  'schedule',
  'first',
  'last',
  'count',
  'atLeast',
  'reason',
  'cause',
  'madeUp',
  'acknowledged',
] as const;

export const CSV_HEADER = `${CSV_FIELDS.join(',')},explanation\r\n`;

export function toCsvLine(range: MissedRange): string {
  const explanation = `${REASON_WORDS[range.reason]}. ${describeCause(range.cause)}.`;
  return `${[...CSV_FIELDS.map((field) => range[field]), explanation].map(toCsvField).join(',')}\r\n`;
}
