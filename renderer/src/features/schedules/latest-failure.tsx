import type { Schedule } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { inspect } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { formatMoment } from '../../ui/calendar.ts';
import { useNow } from '../../ui/time.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';

export function LatestFailure({ schedule: { name, failure } }: { schedule: Schedule }): ReactNode {
  const now = useNow();
  const dismiss = useToastedAction('attention.dismiss');
  if (!failure) return null;
  const { jobId, dueAt, reason } = failure;
  return (
    <section
      aria-label="Latest failure"
      className="flex items-center gap-1.5 rounded-md bg-danger-wash py-1 pr-1 pl-2.5"
    >
      <p className="min-w-0 flex-1 wrap-anywhere">
        <span className="font-medium text-danger">The run of {formatMoment(dueAt, now)} failed.</span>{' '}
        {reason}
      </p>
      <Button small variant="quiet" onPress={() => dismiss.mutate({ schedule: name, seenJobId: jobId })}>
        Dismiss
      </Button>
      <Button small onPress={() => inspect(jobId)}>
        Show job
      </Button>
    </section>
  );
}
