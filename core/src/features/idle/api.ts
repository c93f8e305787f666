import type { Activity } from '../../contract/index.ts';
import { readActivity } from './activity.ts';
import { listIdleDrains } from './idle-drains.ts';
import { setPause } from './pause.ts';
import { toPage, type ApiContext, type Handlers, type MethodOf } from '../feature.ts';

const read = ({ runtime, idle, host }: ApiContext): Activity => readActivity(runtime, idle, host !== null);

export const idleHandlers: Handlers<'activity' | MethodOf<'activity' | 'idleDrains'>> = {
  activity: read,

  'activity.pause': (api, { forMs }) => {
    setPause(api.runtime.context, api.runtime.clock.now() + forMs);
    return read(api);
  },

  'activity.resume': (api) => {
    setPause(api.runtime.context, null);
    return read(api);
  },

  'idleDrains.list': ({ runtime }, { queue, cursor, limit }) =>
    toPage(listIdleDrains(runtime.context, { queue, beforeId: cursor, limit: limit + 1 }), limit),
};
