import { MAX_PAGE, RETRYABLE_STATES, type Input, type Output } from '../../contract/index.ts';
import { dependentRevived } from '../../queue/events.ts';
import { NOT_RUNNING, retryJobs, type Retried } from '../../queue/runtime/job-control.ts';
import { findBroken } from '../../queue/store/dependency-rows.ts';
import { hasJob } from '../../queue/store/job-reader.ts';
import { applyToSelection } from '../../queue/store/selection.ts';
import type { OwnerRuntime } from '../feature.ts';

export async function retrySelection(
  runtime: OwnerRuntime,
  selection: Input<'jobs.retry'>,
): Promise<Output<'jobs.retry'>> {
  const { context, catalog } = runtime;
  const from = 'anyState' in selection && selection.anyState ? NOT_RUNNING : RETRYABLE_STATES;
  const [redirected, refused]: [Retried['redirected'], Retried['refused']] = [[], []];
  const removed = new Map<string, number>();
  const revived = new Set<number>();

  function retry(ids: number[]): number {
    // Those that came back with an earlier job of the selection count as retried.
    const rest = ids.filter((id) => !revived.delete(id));
    const stopListening = catalog.on(dependentRevived, ({ id }) => void revived.add(id));
    try {
      const retried = retryJobs(runtime, rest, from, selection.skipRemovedQueues);
      for (const name of retried.removedQueues) removed.set(name, (removed.get(name) ?? 0) + 1);
      redirected.push(...retried.redirected.slice(0, MAX_PAGE - redirected.length));
      refused.push(...retried.refused.slice(0, MAX_PAGE - refused.length));
      return retried.changed + ids.length - rest.length;
    } finally {
      stopListening();
    }
  }

  // A job whose dependency has failed is left until last, since the selection may also have that dependency.
  const last = new Set<number>();
  const first = await applyToSelection(context, selection, (ids) => {
    for (const id of ids) if (findBroken(context, id)) last.add(id);
    return retry(ids.filter((id) => !last.has(id)));
  });
  const ids = [...last].filter((id) => hasJob(context, id)).sort((a, b) => a - b);
  const second = await applyToSelection(context, { ids }, retry);
  return {
    changed: first.changed + second.changed,
    skipped: first.skipped - second.changed,
    ...(revived.size > 0 && { broughtBack: revived.size }),
    ...(redirected.length > 0 && { redirected }),
    ...(refused.length > 0 && { refused }),
    ...(removed.size > 0 && { removedQueues: [...removed].map(([name, jobs]) => ({ name, jobs })) }),
  };
}
