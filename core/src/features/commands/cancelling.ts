import type { Input, Output } from '../../contract/index.ts';
import { listOpenRuns } from '../../queue/recovery/open-runs.ts';
import { cancelJobs } from '../../queue/runtime/job-control.ts';
import { applyToSelection } from '../../queue/store/selection.ts';
import type { OwnerRuntime } from '../feature.ts';

/** Ends, by a recovery, any run that is being cancelled but that no engine is running. */
export async function endUnattended({ context, runner, recoverer, owner }: OwnerRuntime): Promise<void> {
  const unattended = listOpenRuns(context).some((run) => run.cancelling && !runner.find(run.runId));
  if (unattended) await recoverer.recover('request', owner.host !== null);
}

export async function cancelSelection(
  runtime: OwnerRuntime,
  selection: Input<'jobs.cancel'>,
): Promise<Output<'jobs.cancel'>> {
  const result = await applyToSelection(runtime.context, selection, (ids) => cancelJobs(runtime, ids));
  await endUnattended(runtime);
  return result;
}
