import { DAY, MINUTE, toIso, type Overview, type ScheduleState } from '../../contract/index.ts';
import { countFinishedSince } from '../../queue/store/backlog.ts';
import type { ScheduleContext } from '../schedules/context.ts';
import type { Gap } from '../presence/presence.ts';
import { listAttention } from './attention.ts';

const MAX_ATTENTION_ITEMS = 50;
const MAX_GAPS_CHECKED = 20;

const GAP_OUTCOMES = `
  SELECT (SELECT coalesce(sum(count - made_up), 0) FROM schedules CROSS JOIN misses ON schedule_id = schedules.id
          WHERE last > :from AND last <= :to) AS missed,
         count(*) AS ranLate, coalesce(sum(firings.state = 'failed'), 0) AS failed
  FROM schedules CROSS JOIN firings ON schedule_id = schedules.id WHERE occurrence > :from AND occurrence <= :to`;

/** The gaps since Lull first ran. */
export function recordedGaps({ presence }: ScheduleContext, from: number, to: number): Gap[] {
  return presence.gaps(from, to).filter((gap) => Number.isFinite(gap.from));
}

/** The latest significant gap. Short ones are skipped, so that a quick restart does not hide a night of sleep. */
function readAway(context: ScheduleContext, now: number): Overview['away'] {
  const gaps = recordedGaps(context, now - 7 * DAY, now).slice(-MAX_GAPS_CHECKED);
  const readOutcomes = context.catalog.sql<{ missed: number; ranLate: number; failed: number }>(GAP_OUTCOMES);
  for (const { cause, from, to } of gaps.reverse()) {
    const outcomes = readOutcomes.get({ from, to });
    if (!outcomes) continue;
    const isLong = to - from >= (outcomes.ranLate > 0 ? context.graceMs : 5 * MINUTE);
    if (isLong || outcomes.missed > 0 || cause === 'crashed')
      return { cause, from: toIso(from), to: toIso(to), ...outcomes };
  }
  return null;
}

export function readOverview(context: ScheduleContext): Overview {
  const { catalog } = context;
  const now = context.now();
  const attention = listAttention(context);
  const inState = (state: ScheduleState): number =>
    catalog.number('SELECT count(*) AS value FROM schedules WHERE state = ?', state) ?? 0;
  const { succeeded, failed } = countFinishedSince(context, now - DAY);
  const next = catalog
    .sql<{ name: string; at: number }>(
      'SELECT name, next_at AS at FROM schedules WHERE next_at IS NOT NULL ORDER BY next_at LIMIT 1',
    )
    .get();
  return {
    away: readAway(context, now),
    attention: attention.slice(0, MAX_ATTENTION_ITEMS),
    attentionCount: attention.length,
    awaitingWorkflows: attention.filter(({ type }) => type === 'workflow-waiting').length,
    schedules: { active: inState('active'), paused: inState('paused'), broken: inState('broken') },
    next: next ? { schedule: next.name, at: toIso(next.at) } : null,
    lastDay: { succeeded, failed },
  };
}
