import { MAX_PAGE, type Input, type Output } from '../../contract/index.ts';
import { dependentCancelled } from '../../queue/events.ts';
import { listOpenRuns } from '../../queue/recovery/open-runs.ts';
import { cancelJobs } from '../../queue/runtime/job-control.ts';
import { applyToSelection } from '../../queue/store/selection.ts';
import type { OwnerRuntime } from '../feature.ts';

/** Runs a recovery if a run is being cancelled that no engine is running, because only a recovery can end it. */
export async function recoverCancelledRuns({
  context,
  runner,
  recoverer,
  owner,
}: OwnerRuntime): Promise<void> {
  const needsRecovery = listOpenRuns(context).some((run) => run.cancelling && !runner.find(run.runId));
  if (needsRecovery) await recoverer.recover('request', owner.host !== null);
}

export async function cancelSelection(
  runtime: OwnerRuntime,
  selection: Input<'jobs.cancel'>,
): Promise<Output<'jobs.cancel'>> {
  const others = new Set<number>();
  const stopping: number[] = [];
  const result = await applyToSelection(runtime.context, selection, (ids) => {
    for (const id of ids) others.delete(id);
    const stopListening = runtime.catalog.on(dependentCancelled, ({ id }) => void others.add(id));
    try {
      return cancelJobs(runtime, ids, (id) => stopping.push(id));
    } finally {
      stopListening();
    }
  });
  await recoverCancelledRuns(runtime);
  return {
    ...result,
    ...(others.size > 0 && { alsoCancelled: others.size }),
    ...('filter' in selection && stopping.length > 0 && { stopping: stopping.slice(0, MAX_PAGE) }),
  };
}
