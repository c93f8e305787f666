import { listRecoveries, listRecoveryItems, readRecovery } from '../queue/recovery-log.ts';
import { listSweptTimers } from '../workflows/sweep.ts';
import { toPage, type Handlers, type MethodOf } from './context.ts';
import { endUnattended } from './jobs.ts';

export const recoveryHandlers: Handlers<MethodOf<'recoveries'>> = {
  'recoveries.run': async (api) => {
    const recovery = await api.system.recoverer.recover('request', api.host !== null);
    // A deadline may have timed out a workflow whose step was left with its keeper.
    if (!api.host && recovery.error === null) await endUnattended(api);
    return recovery;
  },

  'recoveries.list': ({ system }, { cursor, limit }) => {
    const { underway } = system.recoverer;
    return toPage(listRecoveries(system.context, { limit: limit + 1, beforeId: cursor, underway }), limit);
  },

  'recoveries.timers': ({ system }, { id, fate, cursor, limit }) => {
    readRecovery(system.context, id);
    return toPage(listSweptTimers(system.context, id, { fate, limit: limit + 1, afterId: cursor }), limit);
  },

  'recoveries.items': ({ system }, { id, action, cursor, limit }) => {
    readRecovery(system.context, id);
    return toPage(
      listRecoveryItems(system.context, id, { action, limit: limit + 1, afterId: cursor }),
      limit,
    );
  },
};
