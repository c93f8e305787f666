import {
  scheduleHealth,
  scheduleHealthName,
  type Page,
  type Schedule,
  type ScheduleFilter,
  type ScheduleMatches,
  type ScheduleSort,
  type ScheduleState,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { toPage } from '../paging.ts';
import { readTrend } from './history/trend.ts';
import { listOverdue } from './overdue.ts';
import { listFailingSchedules, listWarnedSchedules } from './results.ts';
import { nextRunAt, presentSchedule } from './schedule-reader.ts';
import { requireSchedule, selectSchedules } from './store.ts';

type Match = ScheduleMatches['items'][number];

const ALL = 'SELECT id, name, summary, state, last_error AS lastError FROM schedules ORDER BY id';

/** Reads each cause of ill health once for all schedules, which is far cheaper than presenting each. */
export function matchSchedules(context: QueueContext, { search, health }: ScheduleFilter): ScheduleMatches {
  const wanted = search?.trim().toLowerCase() ?? '';
  const overdue = new Set(listOverdue(context).map(({ id }) => id));
  const failed = new Set(listFailingSchedules(context).map(({ schedule }) => schedule));
  const warned = new Set(listWarnedSchedules(context));
  const found = context.catalog
    .sql<{ id: number; name: string; summary: string; state: ScheduleState; lastError: string | null }>(ALL)
    .all()
    .filter(({ name, summary }) => `${name}\n${summary}`.toLowerCase().includes(wanted))
    .map(({ id, name, state, lastError }): Match => {
      const causes = { overdue: overdue.has(id), failure: failed.has(name), warning: warned.has(id) };
      return { id, name, health: scheduleHealth({ state, lastError, ...causes }) };
    });
  const counts = { broken: 0, failing: 0, failed: 0, overdue: 0, warning: 0, active: 0, paused: 0 };
  for (const match of found) counts[match.health] += 1;
  return { items: health?.length ? found.filter((match) => health.includes(match.health)) : found, counts };
}

/** Returns what gives each schedule its place: the lowest first, and those with none last. */
function rankerOf(context: QueueContext, sort: ScheduleSort): (match: Match) => number | null {
  const highestFirst = (value: number | null = null): number | null => (value === null ? null : -value);
  switch (sort) {
    case 'health':
      return ({ health }) => scheduleHealthName.options.indexOf(health);
    case 'name':
      return () => null;
    case 'next': {
      const times = new Map(
        selectSchedules(context, 'true').map((row) => [row.id, nextRunAt(row, context.now())]),
      );
      return ({ id }) => times.get(id) ?? null;
    }
    case 'duration':
      return ({ id }) => highestFirst(readTrend(context.catalog, id).usual.durationMs);
    case 'slowdown':
      return ({ id }) => highestFirst(readTrend(context.catalog, id).slowdown?.ratio);
  }
}

function sortMatches(context: QueueContext, matches: Match[], sort: ScheduleSort): Match[] {
  const rankOf = rankerOf(context, sort);
  const names = new Intl.Collator('en', { numeric: true });
  return matches
    .map((match) => ({ ...match, rank: rankOf(match) ?? Number.MAX_SAFE_INTEGER }))
    .sort((a, b) => a.rank - b.rank || names.compare(a.name, b.name));
}

interface Listing extends ScheduleFilter {
  sort?: ScheduleSort | undefined;
  cursor?: number | undefined;
  limit: number;
}

export function listSchedules(
  context: QueueContext,
  { sort, cursor = 0, limit, ...filter }: Listing,
): Page<Schedule> {
  const { items } = matchSchedules(context, filter);
  const page = sort
    ? {
        items: sortMatches(context, items, sort).slice(cursor, cursor + limit),
        next: cursor + limit < items.length ? cursor + limit : null,
      }
    : toPage(
        items.filter(({ id }) => id > cursor),
        limit,
      );
  return {
    ...page,
    items: page.items.map(({ name }) => presentSchedule(context, requireSchedule(context, name))),
  };
}
