import { resultMade } from '../../queue/events.ts';
import { passTask } from '../../tasks/job-plan.ts';
import { servesQueues, type Feature } from '../feature.ts';
import { batchHandlers } from './api.ts';
import { BatchScanning } from './batch-scanning.ts';
import { startDiskChecks } from './disk-checks.ts';
import { followResult } from './follow-result.ts';
import { sweepLists } from './lists/removal.ts';
import { takeOverHolds } from './pass-holds.ts';
import { continueRedos } from './redo.ts';
import { updateOutdatedJobs } from './waiting-jobs.ts';

export const batchesFeature = {
  setUp(runtime) {
    runtime.handlers.add(passTask, (run) => runtime.get(BatchScanning).runPass(run));
    runtime.catalog.on(resultMade, (made) => followResult(runtime.context, made));
  },
  beforeRecovery: ({ context }) => updateOutdatedJobs(context),
  async catchUp(runtime) {
    const scanning = runtime.get(BatchScanning);
    const release = takeOverHolds(runtime.context);
    try {
      await continueRedos(runtime.context, runtime.owner.home);
      scanning.rescanWatched();
    } finally {
      release();
    }
    // A drain would otherwise end before a pass that a crash interrupted has added its jobs.
    if (!servesQueues(runtime)) while (await scanning.scanner.step());
  },
  start(runtime) {
    runtime.get(BatchScanning).start(servesQueues(runtime));
    startDiskChecks(runtime);
    sweepLists(runtime);
  },
  api: batchHandlers,
} satisfies Feature;
