import { listRecoveries, listRecoveryItems, readRecovery } from '../../queue/store/recovery-log.ts';
import { recoverCancelledRuns } from '../commands/cancelling.ts';
import type { ApiHandlers, MethodOf } from '../feature.ts';
import { toPage } from '../paging.ts';
import { listSweptTimers } from '../workflows/sweep.ts';

export const recoveryHandlers: ApiHandlers<MethodOf<'recoveries'>> = {
  'recoveries.run': async (runtime) => {
    const recovery = await runtime.recoverer.recover('request', runtime.owner.host !== null);
    // The recovery may have timed out a workflow whose step is still running under its keeper.
    if (!runtime.owner.host && recovery.error === null) await recoverCancelledRuns(runtime);
    return recovery;
  },

  'recoveries.list': (runtime, { cursor, limit }) => {
    const { underway } = runtime.recoverer;
    return toPage(listRecoveries(runtime.context, { limit: limit + 1, beforeId: cursor, underway }), limit);
  },

  'recoveries.timers': (runtime, { id, fate, cursor, limit }) => {
    readRecovery(runtime.context, id);
    return toPage(listSweptTimers(runtime.context, id, { fate, limit: limit + 1, afterId: cursor }), limit);
  },

  'recoveries.items': (runtime, { id, action, cursor, limit }) => {
    readRecovery(runtime.context, id);
    return toPage(
      listRecoveryItems(runtime.context, id, { action, limit: limit + 1, afterId: cursor }),
      limit,
    );
  },
};
