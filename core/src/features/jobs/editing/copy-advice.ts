// A copy never takes the place of its job, which is easily expected of it.
import {
  formatCommand,
  formatCount,
  isMendable,
  LullError,
  type AfterTarget,
} from '../../../contract/index.ts';
import type { QueueContext } from '../../../queue/context.ts';
import { readAfter } from '../../../queue/store/dependencies.ts';
import {
  canComeBack,
  describeCause,
  findCancelCause,
  listComingBack,
} from '../../../queue/store/dependency-cancels.ts';
import { afterFlags, refuseBrokenRetry } from '../../../queue/store/dependency-advice.ts';
import { requireJob } from '../../../queue/store/job-reader.ts';

const MOST_NAMED = 5;

function nameJobs(ids: number[]): string {
  const more = ids.length > MOST_NAMED ? [`${formatCount(ids.length - MOST_NAMED)} more`] : [];
  return new Intl.ListFormat('en-GB').format([...ids.slice(0, MOST_NAMED).map(String), ...more]);
}

function warnOfOwner(context: QueueContext, id: number): string[] {
  const { kind, schedule, batch, workflowId } = requireJob(context, id);
  if (schedule !== null)
    return [`A copy is no run of schedule "${schedule}", and does not count for it or wait for its turn.`];
  if (batch !== null) return [`A copy does not count for batch "${batch}".`];
  return workflowId === null || kind === 'workflow'
    ? []
    : [`A copy is no step of workflow ${workflowId}, and gets no results of its steps.`];
}

/** Once there is a copy, a retry of the job would do the work twice, so its followers are sent after the copy. */
function adviseFollowing(context: QueueContext, id: number, copyId: number, followers: number[]): string {
  const next = followers.filter((follower) => readAfter(context, follower).after.includes(id));
  const commands = next.slice(0, MOST_NAMED).map((follower) => {
    const after = readAfter(context, follower).after.map((target) => (target === id ? copyId : target));
    return formatCommand(['lull', 'retry', String(follower), ...afterFlags(after)]);
  });
  if (commands.length === 0) return `A retry of job ${id} undoes that.`;
  const rest = next.length > MOST_NAMED ? `, and likewise for the others that lull show ${id} lists` : '';
  return `To go on after the copy${rest}: ${commands.join(' && ')}`;
}

function warnOfFollowers(context: QueueContext, id: number, copyId?: number): string[] {
  const followers = listComingBack(context, id);
  if (followers.length === 0) return [];
  const [stay, them] =
    followers.length === 1
      ? [`Job ${nameJobs(followers)} stays cancelled, since it follows`, 'it']
      : [`Jobs ${nameJobs(followers)} stay cancelled, since they follow`, 'them'];
  const instead = isMendable(requireJob(context, id)) ? `edit job ${id} and run it again` : `retry job ${id}`;
  const advice =
    copyId === undefined
      ? `To bring ${them} back, ${instead}.`
      : adviseFollowing(context, id, copyId, followers);
  return [`${stay} job ${id} and not its copy. ${advice}`];
}

function warnOfReturn(context: QueueContext, id: number, copyId?: number): string[] {
  const cause = canComeBack(context, id) && findCancelCause(context, id);
  if (!cause) return [];
  const advice = copyId === undefined ? '' : ` To keep it cancelled: lull cancel ${id}`;
  return [
    `Job ${id} was cancelled because ${describeCause(cause)}. If that is retried, it runs as well as its copy.${advice}`,
  ];
}

/** With `copyId` the copy exists, and the advice has commands. */
export function warnAboutCopy(context: QueueContext, id: number, copyId?: number): string[] {
  return [
    ...warnOfOwner(context, id),
    ...warnOfReturn(context, id, copyId),
    ...warnOfFollowers(context, id, copyId),
  ];
}

/** For a copy that would wait for what its job waits for: it would be cancelled at once, and one retry would run both. */
export function refuseSecondReturn(context: QueueContext, id: number): void {
  const refusal = canComeBack(context, id) && refuseBrokenRetry(context, id);
  if (!refusal) return;
  const message = `${refusal.message} A copy would wait for that too, and its retry would then run both.`;
  throw new LullError('conflict', message, refusal.hint);
}

const COPIED_AS = 'As job ';
export const describeCopy = (copyId: number): string => COPIED_AS + copyId;

const UNFINISHED_COPY = `
  SELECT max(copy.id) AS value FROM jobs AS original
  JOIN journal ON job_id = original.id AND event = 'copied' AND note LIKE '${COPIED_AS}%'
  JOIN jobs AS copy ON copy.id = CAST(substr(note, ${COPIED_AS.length + 1}) AS INTEGER)
  WHERE original.id = ? AND original.finished_at IS NOT NULL AND copy.finished_at IS NULL`;

/** For a chain that is copied link by link: this copy would start at once, on what the earlier link made last time. */
export function refuseStaleWait(context: QueueContext, id: number, field: 'after' | 'afterEnd'): void {
  const targets = readAfter(context, id, { withoutGone: true })[field];
  const renewed = targets.map((target) =>
    typeof target === 'number' ? (context.catalog.number(UNFINISHED_COPY, target) ?? target) : target,
  );
  const at = renewed.findIndex((target, index) => target !== targets[index]);
  if (at < 0) return;
  const copyAfter = (list: AfterTarget[]): string =>
    formatCommand([
      'lull',
      'copy',
      String(id),
      ...afterFlags(list, field === 'after' ? 'after' : 'after-end'),
    ]);
  throw new LullError(
    'conflict',
    `Job ${id} follows job ${targets[at]}, which has ended. Its copy would not wait for job ${renewed[at]}, the copy of that job.`,
    `To wait for it: ${copyAfter(renewed)}\nNot to wait: ${copyAfter(targets)}`,
  );
}
