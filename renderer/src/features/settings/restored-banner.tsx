import { describeSinceBackup, formatTime, plural } from '@lull/core/internal/contract';
import { History } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { showToast, useToastedAction } from '../../ui/toasts.tsx';
import { RepeatsDialog } from './repeats-dialog.tsx';

export function RestoredBanner(): ReactNode {
  const restored = useRead('backups.restored', {});
  const [reviewing, setReviewing] = useState(false);
  const resume = useToastedAction('backups.resume', () => {
    setReviewing(false);
    showToast('Resumed what the restore had paused.');
  });
  if (!restored.isSuccess || restored.data === null) return null;
  const { at, queues, schedules, sinceBackup } = restored.data;
  const paused = [
    ...(queues.length > 0 ? [plural(queues.length, 'queue')] : []),
    ...(schedules.length > 0 ? [plural(schedules.length, 'schedule')] : []),
  ];
  return (
    <section
      aria-label="Restored from a backup"
      className="flex shrink-0 items-center gap-2 border-t bg-warning-wash px-4 py-1.5 phone:flex-wrap phone:justify-end"
    >
      <History className="text-warning" />
      <p className="mr-auto phone:basis-[calc(100%-1.5rem)]">
        <span className="font-medium">
          A restore on {formatTime(at)} paused {paused.join(' and ')}.
        </span>{' '}
        {describeSinceBackup(restored.data)}
      </p>
      {sinceBackup?.repeated ? (
        <Button small onPress={() => setReviewing(true)}>
          Review and resume…
        </Button>
      ) : (
        <Button small isPending={resume.isPending} onPress={() => resume.mutate({})}>
          Resume all
        </Button>
      )}
      {reviewing && sinceBackup && (
        <RepeatsDialog
          since={sinceBackup}
          isResuming={resume.isPending}
          onResume={() => resume.mutate({})}
          onClose={() => setReviewing(false)}
        />
      )}
    </section>
  );
}
