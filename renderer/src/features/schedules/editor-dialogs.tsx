import { describeWaitingJobs } from '@lull/core/internal/contract';
import type { ScheduleDetail } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { useDiscardGuard } from '../../ui/discard-guard.tsx';
import { createKeptState, useKeptState } from '../../ui/kept-state.ts';
import { useSharedState } from '../../ui/shared-state.ts';
import { QueryFallback } from '../../ui/states.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { BLANK_SCHEDULE, scheduleDraftOf } from './schedule-draft.ts';
import type { ScheduleDraft } from './schedule-draft.ts';
import { ScheduleForm } from './schedule-form.tsx';
import { BLANK_TIMING, readTiming } from './timing-draft.ts';

const showPage = ({ name }: ScheduleDetail): void => goTo('Schedules', { schedule: name });

/** Kept outside the dialog, so that closing it loses nothing that was typed. */
const savedDraft = createKeptState('new schedule', BLANK_SCHEDULE);

export function NewScheduleDialog({ onClose }: { onClose: () => void }): ReactNode {
  const draft = useSharedState(savedDraft);
  function onSaved(saved: ScheduleDetail): void {
    savedDraft.set(BLANK_SCHEDULE);
    onClose();
    showPage(saved);
  }
  return (
    <Dialog width="double" title="New schedule" onClose={onClose}>
      <ScheduleForm draft={draft} setDraft={savedDraft.set} onSaved={onSaved} onClose={onClose} />
    </Dialog>
  );
}

export function RepeatBatchDialog({ batch, onClose }: { batch: string; onClose: () => void }): ReactNode {
  const [opened] = useState(() =>
    scheduleDraftOf({
      name: batch,
      cron: readTiming(BLANK_TIMING).expression,
      job: { batch },
      settings: {},
      queue: BLANK_SCHEDULE.queue,
    }),
  );
  const [draft, setDraft] = useKeptState(`repeat ${batch}`, opened);
  const { close, question } = useDiscardGuard(JSON.stringify(draft) !== JSON.stringify(opened), onClose);
  function finish(saved: ScheduleDetail): void {
    onClose();
    showPage(saved);
  }
  return (
    <Dialog width="double" title={`Repeat ${batch}`} onClose={close}>
      <ScheduleForm draft={draft} setDraft={setDraft} onSaved={finish} onClose={close} />
      {question}
    </Dialog>
  );
}

export function EditScheduleDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const query = useRead('schedules.get', { name }, { forget: true });
  // Keeps the first version loaded. Against a later one, an edit made elsewhere would be reverted on save.
  const [stored, setStored] = useKeptState<ScheduleDetail | undefined>(`stored schedule ${name}`, undefined);
  if (!stored && query.data) setStored(query.data);
  const opened = stored && scheduleDraftOf(stored);
  const [edited, setEdited] = useKeptState<ScheduleDraft | undefined>(`edited schedule ${name}`, undefined);
  const draft = edited ?? opened;
  const { close, question } = useDiscardGuard(JSON.stringify(draft) !== JSON.stringify(opened), onClose);

  function onSaved({ waitingJobs = 0 }: ScheduleDetail & { waitingJobs?: number }): void {
    showToast(`Saved ${name}. ${describeWaitingJobs('update', waitingJobs)}`.trim());
    onClose();
  }
  return (
    <Dialog width="double" title={`Edit ${name}`} onClose={close}>
      {draft ? (
        <ScheduleForm stored={stored} draft={draft} setDraft={setEdited} onSaved={onSaved} onClose={close} />
      ) : (
        <QueryFallback query={query} />
      )}
      {question}
    </Dialog>
  );
}
