import { formatTime, plural } from '@lull/core/internal/contract';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { showToast, useToastedAction } from '../../ui/toasts.tsx';

export function RestoredBanner(): ReactNode {
  const restored = useRead('backups.restored', {});
  const resume = useToastedAction('backups.resume', () => showToast('Resumed what the restore had paused.'));
  if (!restored.isSuccess || restored.data === null) return null;
  const { at, queues, schedules } = restored.data;
  const paused = [
    ...(queues.length > 0 ? [plural(queues.length, 'queue')] : []),
    ...(schedules.length > 0 ? [plural(schedules.length, 'schedule')] : []),
  ];
  return (
    <section
      aria-label="Restored from a backup"
      className="flex shrink-0 items-center gap-2 border-t bg-warning-wash px-4 py-1.5"
    >
      <History className="text-warning" />
      <p className="mr-auto">
        <span className="font-medium">
          A restore on {formatTime(at)} paused {paused.join(' and ')}.
        </span>{' '}
        Work that was waiting in the backup may have run since, so check it before you resume.
      </p>
      <Button small isPending={resume.isPending} onPress={() => resume.mutate({})}>
        Resume all
      </Button>
    </section>
  );
}
