import { formatCount, LullError, plural } from '@lull/core/internal/contract';
import type { Input, Output } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { call } from '../../data/connection.ts';
import { withoutCommands } from '../../data/hints.ts';
import { inspect } from '../../navigation/inspected.ts';
import { Confirm } from '../../ui/dialog.tsx';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';
import { showToast } from '../../ui/toasts.tsx';

type Retried = Output<'jobs.retry'>;

const question = createSharedState<{
  input: Input<'jobs.retry'>;
  removedQueues: NonNullable<Retried['removedQueues']>;
} | null>(null);

/** Call with the result of a retry that had `skipRemovedQueues`, to ask about the jobs that it skipped. */
export function askAboutRemovedQueues(input: Input<'jobs.retry'>, { removedQueues }: Retried): void {
  if (removedQueues) question.set({ input: { ...input, skipRemovedQueues: false }, removedQueues });
}

/** Runs a finished or delayed job again now. It rejects if that is refused. */
export async function retryJob(id: number): Promise<void> {
  const input = { ids: [id], anyState: true, skipRemovedQueues: true };
  const result = await call('jobs.retry', input);
  const [[refusal], [redirect]] = [result.refused ?? [], result.redirected ?? []];
  if (refusal) throw new LullError('conflict', refusal.message, withoutCommands(refusal.hint));
  if (redirect) {
    showToast(`Job ${redirect.to} has replaced job ${redirect.id}, so the retry went to it.`);
    inspect(redirect.to);
  }
  askAboutRemovedQueues(input, result);
}

export function describeRetried({
  changed,
  skipped,
  redirected = [],
  refused = [],
  removedQueues = [],
  broughtBack = 0,
}: Retried): string {
  const asked = removedQueues.reduce((sum, { jobs }) => sum + jobs, 0);
  const moved = skipped - refused.length - asked;
  return [
    `Retried ${plural(changed, 'job')}.`,
    broughtBack > 0 && `${formatCount(broughtBack)} more came back with that work.`,
    redirected.length > 0 && `${formatCount(redirected.length)} went to newer jobs that had replaced them.`,
    refused[0] && `${formatCount(refused.length)} refused. ${refused[0].message}`,
    moved > 0 && `${formatCount(moved)} skipped, because the state had changed.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function RemovedQueueDialog(): ReactNode {
  const asked = useSharedState(question);
  const retry = useAction('jobs.retry', {
    onSuccess({ changed }) {
      question.set(null);
      showToast(`Retried ${plural(changed, 'job')} in the default queue.`);
    },
  });
  if (!asked) return null;
  const { input, removedQueues } = asked;
  const jobs = plural(
    removedQueues.reduce((sum, queue) => sum + queue.jobs, 0),
    'job',
  );
  const names = new Intl.ListFormat('en-GB').format(removedQueues.map(({ name }) => name));
  return (
    <Confirm
      title={`Retry ${jobs} in the default queue?`}
      verb="Retry in default"
      action={retry}
      onConfirm={() => retry.mutate(input)}
      onClose={() => question.set(null)}
    >
      {removedQueues.length === 1 ? `The queue ${names} has` : `The queues ${names} have`} been removed. In
      the default queue, work may start at once. To keep it waiting, create the queue again first.
    </Confirm>
  );
}
