import type { Activity } from '../contract/index.ts';
import { readActivity } from '../engine/activity.ts';
import { listIdleDrains } from '../idle/idle-drains.ts';
import { setPause } from '../idle/pause.ts';
import { toPage, type ApiContext, type Handlers, type MethodOf } from './context.ts';

const read = ({ system, idle, host }: ApiContext): Activity => readActivity(system, idle, host !== null);

export const idleHandlers: Handlers<'activity' | MethodOf<'activity' | 'idleDrains'>> = {
  activity: read,

  'activity.pause': (api, { forMs }) => {
    setPause(api.system.context, api.system.clock.now() + forMs);
    return read(api);
  },

  'activity.resume': (api) => {
    setPause(api.system.context, null);
    return read(api);
  },

  'idleDrains.list': ({ system }, { queue, cursor, limit }) =>
    toPage(listIdleDrains(system.context, { queue, beforeId: cursor, limit: limit + 1 }), limit),
};
