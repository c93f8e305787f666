import { SECOND } from '@lull/core/internal/contract';
import type { Job } from '@lull/core/internal/contract';
import { Ban, Play, RotateCw } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../data/calls.ts';
import { Button } from '../ui/button.tsx';
import { Confirm } from '../ui/dialog.tsx';
import { notifyError } from '../ui/notices.tsx';
import { useNow } from '../ui/time.tsx';

export function JobActions({ job }: { job: Job }): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const retry = useAction('jobs.retry', { onError: notifyError });
  const cancel = useAction('jobs.cancel', { onSuccess: () => setConfirming(false) });
  const input = { ids: [job.id] };
  const isOpen = job.state === 'pending' || job.state === 'running';
  const now = useNow();
  const isDelayed = job.state === 'pending' && Date.parse(job.runAt) > now + SECOND;

  return (
    <>
      {(isDelayed || !isOpen) && (
        <Button
          icon={isDelayed ? Play : RotateCw}
          isPending={retry.isPending}
          onPress={() => retry.mutate({ ...input, anyState: true })}
        >
          {isDelayed ? 'Skip the wait' : job.state === 'succeeded' ? 'Run again' : 'Retry'}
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
          {job.state === 'running' && 'It is ended, with every process it started. You can retry it later.'}
          {job.state === 'pending' && 'It will not run. You can retry it later.'}
          {!isOpen && 'It has finished in the meantime.'}
        </Confirm>
      )}
    </>
  );
}
