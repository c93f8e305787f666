import { setImmediate as nextTurn } from 'node:timers/promises';
import { toIso, type TimelineLane } from '../../contract/index.ts';
import { listIdleDrains } from '../idle/idle-drains.ts';
import { readOverview, recordedGaps } from './overview.ts';
import { readLane } from './timeline.ts';
import { findSchedules } from '../schedules/schedule-reader.ts';
import { toPage, type Handlers } from '../feature.ts';

export const overviewHandlers: Handlers<'overview' | 'timeline'> = {
  overview: ({ runtime }) => readOverview(runtime.context),

  timeline: async ({ runtime: { context } }, { pastMs, futureMs, buckets, cursor, limit }) => {
    const now = context.now();
    const view = {
      from: now - pastMs,
      now,
      to: now + futureMs,
      bucketMs: Math.ceil((pastMs + futureMs) / buckets),
    };
    const { items, next } = toPage(findSchedules(context, undefined, limit + 1, cursor), limit);
    const lanes: TimelineLane[] = [];
    for (const row of items) {
      lanes.push(readLane(context, row, view));
      await nextTurn();
    }
    return {
      from: toIso(view.from),
      now: toIso(now),
      to: toIso(view.to),
      absences: recordedGaps(context, view.from, now).map(({ cause, from, to }) => ({
        cause,
        from: toIso(Math.max(from, view.from)),
        to: toIso(Math.min(to, now)),
      })),
      idleDrains: listIdleDrains(context, { since: view.from, limit: 200 }).reverse(),
      recordedFrom: toIso(context.presence.since()),
      lanes,
      next,
    };
  },
};
