import type { Activity } from '../../contract/index.ts';
import type { ApiHandlers, MethodOf, OwnerRuntime } from '../feature.ts';
import { toPage } from '../paging.ts';
import { readActivity } from './activity.ts';
import { listIdleDrains } from './idle-drains.ts';
import { IdleMonitor } from './idle-monitor.ts';
import { setPause } from './pause.ts';
import { readSourcesOf } from './reading-sources.ts';

const read = (runtime: OwnerRuntime): Activity =>
  readActivity(runtime, runtime.get(IdleMonitor), runtime.owner.host !== null);

export const idleHandlers: ApiHandlers<'activity' | MethodOf<'activity' | 'idleDrains'>> = {
  activity: read,

  'activity.sources': readSourcesOf,

  'activity.pause': (runtime, { forMs }) => {
    setPause(runtime.context, runtime.clock.now() + forMs);
    return read(runtime);
  },

  'activity.resume': (runtime) => {
    setPause(runtime.context, null);
    return read(runtime);
  },

  'idleDrains.list': (runtime, { queue, cursor, limit }) =>
    toPage(listIdleDrains(runtime.context, { queue, beforeId: cursor, limit: limit + 1 }), limit),
};
