import { isUnfinished } from '@lull/core/internal/contract';
import type { Job } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Confirm } from '../../ui/dialog.tsx';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';

const asked = createSharedState<Job | null>(null);

export function askToCancel(job: Job): void {
  asked.set(job);
}

const close = (): void => asked.set(null);

function describeCancel({ state, kind, workflowId }: Job): string {
  const effect =
    state === 'running' ? 'The job is stopped, with every process that it started.' : 'The job will not run.';
  if (workflowId === null) return `${effect} You can retry it later.`;
  if (kind === 'workflow') return 'Its workflow is cancelled with it. You can retry the workflow later.';
  return `${effect} Its workflow fails at this step, and can be retried from there.`;
}

function ConfirmCancel({ seen }: { seen: Job }): ReactNode {
  const detail = useRead('jobs.get', { id: seen.id }, { forget: true }).data;
  const job = detail ?? seen;
  const takesOthers = detail?.dependents.some(
    ({ state, until }) => state === 'pending' && until === 'success',
  );
  const cancel = useAction('jobs.cancel', { onSuccess: close });
  const isOpen = isUnfinished(job.state);
  return (
    <Confirm
      destructive
      title={`Cancel job ${job.id}?`}
      verb="Cancel job"
      disabled={!isOpen}
      action={cancel}
      onConfirm={() => cancel.mutate({ ids: [job.id] })}
      onClose={close}
    >
      {isOpen ? describeCancel(job) : 'It has finished in the meantime.'}
      {isOpen && takesOthers && ' The jobs that wait for its success are cancelled too, until it is retried.'}
    </Confirm>
  );
}

export function CancelJobDialog(): ReactNode {
  const job = useSharedState(asked);
  return job && <ConfirmCancel seen={job} />;
}
