import { resumedByUser } from '../../queue/events.ts';
import { servesQueues, type Feature } from '../feature.ts';
import { upkeepHandlers } from './api.ts';
import { startDailyBackup } from './daily-backup.ts';
import { startPruning } from './pruning.ts';
import { forgetResumed } from '../restores/restored.ts';
import { statusHandlers } from './status-api.ts';

export const upkeepFeature = {
  setUp({ catalog, context }) {
    catalog.on(resumedByUser, () => forgetResumed(context));
  },
  start(runtime) {
    startPruning(runtime);
    if (servesQueues(runtime)) startDailyBackup(runtime, runtime.owner.home);
  },
  api: { ...statusHandlers, ...upkeepHandlers },
} satisfies Feature;
