import { formatCommand, isMendable, type AfterTarget } from '../../contract/index.ts';
import type { QueueContext, RetryPlan } from '../context.ts';
import { describeCause, findCancelCause } from './dependency-cancels.ts';
import { toDependency } from './dependency-reader.ts';
import { findBroken, isBroken, listDependencies, targetOf } from './dependency-rows.ts';
import { hasJob, requireJob } from './job-reader.ts';

/** The flags that make a job wait for just these. */
export const afterFlags = (targets: AfterTarget[], option: 'after' | 'after-end' = 'after'): string[] =>
  targets.length > 0 ? targets.flatMap((target) => [`--${option}`, String(target)]) : ['--unset', option];

/** A job that can come back is changed in place. Beside a copy, it would run too once the other was retried. */
function adviseNotWaiting(context: QueueContext, id: number): { words: string; command: string } {
  const job = requireJob(context, id);
  const rest = listDependencies(context, id).filter((row) => !row.anyEnding && !isBroken(row));
  const verb = isMendable(job) ? 'retry' : job.state === 'pending' ? 'edit' : 'copy';
  const flags = [...afterFlags(rest.map(targetOf)), ...(verb === 'edit' ? ['--in', '0s'] : [])];
  return {
    words:
      verb === 'copy'
        ? 'add a copy of this job that does not wait'
        : 'edit this job so that it does not wait',
    command: formatCommand(['lull', verb, String(id), ...flags]),
  };
}

/** A retry of a job that would only be cancelled again. */
export function refuseBrokenRetry(
  context: QueueContext,
  id: number,
): Extract<RetryPlan, { type: 'refuse' }> | undefined {
  const broken = findBroken(context, id);
  if (!broken) return undefined;
  const target = targetOf(broken);
  const cause = findCancelCause(context, id);
  const top = cause?.target ?? target;
  const outcome = broken.outcome === 'failed' ? 'failed' : 'cancelled';
  const isGone = toDependency(context, broken).gone || (typeof top === 'number' && !hasJob(context, top));
  const { words, command } = adviseNotWaiting(context, id);
  const advice = isGone
    ? `That no longer exists, so ${words}.`
    : `Retry ${typeof top === 'number' ? `job ${top}` : 'the batch'}${cause ? ', which brings this one back' : ' first'}, or ${words}.`;
  return {
    type: 'refuse',
    message: `Job ${id} cannot run, since ${describeCause(cause ?? { target, outcome })}.`,
    hint: `${advice} To run it without that: ${command}`,
  };
}
