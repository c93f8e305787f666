import { isUnfinished, LullError, SECOND } from '@lull/core/internal/contract';
import type { Job } from '@lull/core/internal/contract';
import { Ban, EyeOff, Play, RotateCw, Workflow } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { inspect } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { useNow } from '../../ui/time.tsx';
import { showErrorToast, showToast, useToastedAction } from '../../ui/toasts.tsx';
import { askAboutRemovedQueues } from '../jobs/retry.tsx';

function describeCancel({ state, kind, workflowId }: Job): string {
  const effect =
    state === 'running' ? 'The job is stopped, with every process that it started.' : 'The job will not run.';
  if (workflowId === null) return `${effect} You can retry it later.`;
  if (kind === 'workflow') return 'Its workflow is cancelled with it. You can retry the workflow later.';
  return `${effect} Its workflow fails at this step, and can be retried from there.`;
}

export function JobActions({ job }: { job: Job }): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const retry = useToastedAction('jobs.retry', (result, sent) => {
    const [[refusal], [redirect]] = [result.refused ?? [], result.redirected ?? []];
    if (refusal) showErrorToast(new LullError('conflict', refusal.message, refusal.hint));
    if (redirect) {
      showToast(`Job ${redirect.to} has replaced job ${redirect.id}, so the retry went to it.`);
      inspect(redirect.to);
    }
    askAboutRemovedQueues(sent, result);
  });
  const dismiss = useToastedAction('attention.dismiss');
  const cancel = useAction('jobs.cancel', { onSuccess: () => setConfirming(false) });
  const input = { ids: [job.id] };
  const isOpen = isUnfinished(job.state);
  const now = useNow();
  const { workflowId } = job;
  const representsWorkflow = job.kind === 'workflow' && workflowId !== null;
  const isDelayed = job.state === 'pending' && !representsWorkflow && Date.parse(job.runAt) > now + SECOND;

  if (!isOpen && workflowId !== null)
    return (
      <Button icon={Workflow} onPress={() => goTo('Workflows', { workflowId })}>
        Open workflow
      </Button>
    );

  return (
    <>
      {(isDelayed || !isOpen) && (
        <Button
          icon={isDelayed ? Play : RotateCw}
          isPending={retry.isPending}
          onPress={() => retry.mutate({ ...input, anyState: true, skipRemovedQueues: true })}
        >
          {isDelayed ? 'Skip the wait' : job.state === 'succeeded' ? 'Run again' : 'Retry'}
        </Button>
      )}
      {job.state === 'failed' && !job.dismissed && (
        <Button
          icon={EyeOff}
          isPending={dismiss.isPending}
          onPress={() => dismiss.mutate({ jobIds: [job.id] })}
        >
          Dismiss failure
        </Button>
      )}
      {isOpen && (
        <Button icon={Ban} isDisabled={job.cancelling} onPress={() => setConfirming(true)}>
          Cancel
        </Button>
      )}
      {confirming && (
        <Confirm
          destructive
          title={`Cancel job ${job.id}?`}
          verb="Cancel job"
          disabled={!isOpen}
          action={cancel}
          onConfirm={() => cancel.mutate(input)}
          onClose={() => setConfirming(false)}
        >
          {isOpen ? describeCancel(job) : 'It has finished in the meantime.'}
        </Confirm>
      )}
    </>
  );
}
