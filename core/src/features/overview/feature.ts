import { toIso } from '../../contract/index.ts';
import type { Policy } from '../../queue/context.ts';
import type { ApiHandlers, Feature, MethodOf } from '../feature.ts';
import { listIdleDrains } from '../idle/idle-drains.ts';
import { scheduleContext } from '../schedules/context.ts';
import { listAttention } from './attention.ts';
import { markAwaySeen, recordedGaps } from './away.ts';
import { dismiss } from './dismiss.ts';
import { findLanes } from './find-lanes.ts';
import { KeptFailures } from './other-failures.ts';
import { readOverview } from './overview.ts';

const api: ApiHandlers<'overview' | 'overview.seen' | 'timeline' | MethodOf<'attention'>> = {
  'attention.list': ({ context }) => listAttention(context),
  'attention.dismiss': ({ context }, dismissal) => ({ dismissed: dismiss(context, dismissal) }),

  overview: (runtime) => readOverview(scheduleContext(runtime)),

  'overview.seen': (runtime, { through }) => {
    markAwaySeen(scheduleContext(runtime), Date.parse(through));
    return {};
  },

  timeline: async (runtime, { pastMs, futureMs, buckets, ...wanted }) => {
    const context = scheduleContext(runtime);
    const now = context.now();
    const view = {
      from: now - pastMs,
      now,
      to: now + futureMs,
      bucketMs: Math.ceil((pastMs + futureMs) / buckets),
    };
    const { items: lanes, next } = await findLanes(context, view, wanted);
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

export const overviewFeature = {
  setUp: (runtime): Policy => ({ restsOn: (job) => runtime.get(KeptFailures).has(job) || undefined }),
  api,
} satisfies Feature;
