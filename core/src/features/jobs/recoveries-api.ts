import { listRecoveries, listRecoveryItems, readRecovery } from '../../queue/store/recovery-log.ts';
import { listSweptTimers } from '../workflows/sweep.ts';
import { toPage, type Handlers, type MethodOf } from '../feature.ts';
import { endUnattended } from './jobs-api.ts';

export const recoveryHandlers: Handlers<MethodOf<'recoveries'>> = {
  'recoveries.run': async (api) => {
    const recovery = await api.runtime.recoverer.recover('request', api.host !== null);
    // A deadline may have timed out a workflow whose step was left with its keeper.
    if (!api.host && recovery.error === null) await endUnattended(api);
    return recovery;
  },

  'recoveries.list': ({ runtime }, { cursor, limit }) => {
    const { underway } = runtime.recoverer;
    return toPage(listRecoveries(runtime.context, { limit: limit + 1, beforeId: cursor, underway }), limit);
  },

  'recoveries.timers': ({ runtime }, { id, fate, cursor, limit }) => {
    readRecovery(runtime.context, id);
    return toPage(listSweptTimers(runtime.context, id, { fate, limit: limit + 1, afterId: cursor }), limit);
  },

  'recoveries.items': ({ runtime }, { id, action, cursor, limit }) => {
    readRecovery(runtime.context, id);
    return toPage(
      listRecoveryItems(runtime.context, id, { action, limit: limit + 1, afterId: cursor }),
      limit,
    );
  },
};
