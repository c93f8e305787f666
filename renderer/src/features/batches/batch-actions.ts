import { describeBatchRetry, itemNoun, plural } from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import {
  Ban,
  CalendarClock,
  FolderInput,
  FolderSync,
  History,
  Pause,
  Pencil,
  RotateCw,
  StepForward,
  Trash2,
} from 'lucide-react';
import type { MenuAction } from '../../ui/menu.tsx';
import { showToast, useToastedAction } from '../../ui/toasts.tsx';
import { scheduleDialog } from '../schedules/opened-dialog.ts';
import { batchDialog } from './opened-dialog.ts';

interface Actions {
  /** Pause or Resume while there is work, and Run again after it. Null when `retry` resumes too. */
  main: MenuAction | null;
  retry: MenuAction | null;
  others: MenuAction[];
}

export function useBatchActions(batch: Batch): Actions {
  const { name, state, spec, counts } = batch;
  const noun = itemNoun(spec);
  const paused = state === 'paused';
  const ended = state === 'finished' || state === 'cancelled';
  const toggle = useToastedAction(paused ? 'batches.resume' : 'batches.pause');
  const retry = useToastedAction('batches.retry', (result) => showToast(describeBatchRetry(result)));
  const retryAndResume = useToastedAction('batches.retry', () => toggle.mutate({ name }));
  // An edit that changes nothing begins a pass, and cannot undo a change that this window has not seen yet.
  const start = useToastedAction('batches.edit', () =>
    showToast(
      spec.again
        ? `Running every ${noun} again.`
        : `Looking for ${noun === 'line' ? 'new' : 'new, changed'} and failed ${noun}s.`,
    ),
  );

  const again = {
    label: batch.scanned ? 'Run again' : 'Run',
    icon: FolderSync,
    run: () => start.mutate({ name, opened: spec, edited: spec }),
  };
  const redo = {
    label: `Redo earlier ${noun}s…`,
    icon: History,
    run: () => batchDialog.set({ type: 'redo', batch }),
  };
  const cancel = { label: 'Cancel…', icon: Ban, run: () => batchDialog.set({ type: 'cancel', batch }) };
  const others: MenuAction[] = [
    ...(ended ? [] : [again]),
    { label: 'Edit and run…', icon: Pencil, run: () => batchDialog.set({ type: 'edit', batch }) },
    ...(batch.earlier > batch.redoing ? [redo] : []),
    {
      label: noun === 'line' ? 'Change working folder…' : 'Change folder…',
      icon: FolderInput,
      run: () => batchDialog.set({ type: 'move', batch }),
    },
    {
      label: 'Repeat on a schedule…',
      icon: CalendarClock,
      run: () => scheduleDialog.set({ type: 'repeat', name }),
    },
    ...(ended ? [] : [cancel]),
    { label: 'Remove…', icon: Trash2, run: () => batchDialog.set({ type: 'remove', batch }) },
  ];
  if (batch.halt && counts.failed > 0) {
    const resume = {
      label: 'Resume without retrying',
      icon: StepForward,
      run: () => toggle.mutate({ name }),
    };
    return {
      main: null,
      retry: { label: 'Retry and resume', icon: RotateCw, run: () => retryAndResume.mutate({ name }) },
      others: [resume, ...others],
    };
  }
  return {
    main: ended
      ? again
      : {
          label: paused ? 'Resume' : 'Pause',
          icon: paused ? StepForward : Pause,
          run: () => toggle.mutate({ name }),
        },
    retry:
      counts.failed > 0
        ? {
            label: `Retry ${plural(counts.failed, 'failure')}`,
            icon: RotateCw,
            run: () => retry.mutate({ name }),
          }
        : null,
    others,
  };
}
