import { listRecoveries, listRecoveryItems, readRecovery } from '../queue/recovery-log.ts';
import { toPage, type Handlers, type MethodOf } from './context.ts';

export const recoveryHandlers: Handlers<MethodOf<'recoveries'>> = {
  'recoveries.run': ({ system, host }) => system.recoverer.recover('request', host !== null),

  'recoveries.list': ({ system }, { cursor, limit }) => {
    const { underway } = system.recoverer;
    return toPage(listRecoveries(system.context, { limit: limit + 1, beforeId: cursor, underway }), limit);
  },

  'recoveries.items': ({ system }, { id, action, cursor, limit }) => {
    readRecovery(system.context, id);
    return toPage(
      listRecoveryItems(system.context, id, { action, limit: limit + 1, afterId: cursor }),
      limit,
    );
  },
};
