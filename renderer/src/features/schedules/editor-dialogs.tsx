import type { ScheduleDetail } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/place.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { useDiscardGuard } from '../../ui/discard-guard.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';
import { Awaited } from '../../ui/states.tsx';
import { BLANK_SCHEDULE, scheduleDraftOf } from './schedule-draft.ts';
import type { ScheduleDraft } from './schedule-draft.ts';
import { ScheduleForm } from './schedule-form.tsx';

/** Kept outside the dialog, so that closing it loses nothing that was typed. */
const unsent = createSharedState(BLANK_SCHEDULE);

export function NewScheduleDialog({ onClose }: { onClose: () => void }): ReactNode {
  const draft = useSharedState(unsent);
  function onSaved({ name }: ScheduleDetail): void {
    unsent.set(BLANK_SCHEDULE);
    onClose();
    goTo('Schedules', { schedule: name });
  }
  return (
    <Dialog width="double" title="New schedule" onClose={onClose}>
      <ScheduleForm draft={draft} setDraft={unsent.set} onSaved={onSaved} onClose={onClose} />
    </Dialog>
  );
}

export function RepeatBatchDialog({ batch, onClose }: { batch: string; onClose: () => void }): ReactNode {
  const [opened] = useState<ScheduleDraft>({ ...BLANK_SCHEDULE, kind: 'batch', batch, schedule: batch });
  const [draft, setDraft] = useState(opened);
  const { close, question } = useDiscardGuard(JSON.stringify(draft) !== JSON.stringify(opened), onClose);
  function onSaved({ name }: ScheduleDetail): void {
    onClose();
    goTo('Schedules', { schedule: name });
  }
  return (
    <Dialog width="double" title={`Repeat ${batch}`} onClose={close}>
      <ScheduleForm draft={draft} setDraft={setDraft} onSaved={onSaved} onClose={close} />
      {question}
    </Dialog>
  );
}

export function EditScheduleDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const query = useRead('schedules.get', { name }, { forget: true });
  // Compared with a later version, a change made elsewhere would look like one made here, and be undone.
  const [stored, setStored] = useState<ScheduleDetail>();
  if (!stored && query.data) setStored(query.data);
  const opened = stored && scheduleDraftOf(stored);
  const [edited, setEdited] = useState<ScheduleDraft>();
  const draft = edited ?? opened;
  const { close, question } = useDiscardGuard(JSON.stringify(draft) !== JSON.stringify(opened), onClose);

  function onSaved(): void {
    showToast(`Saved ${name}.`);
    onClose();
  }
  return (
    <Dialog width="double" title={`Edit ${name}`} onClose={close}>
      {draft ? (
        <ScheduleForm stored={stored} draft={draft} setDraft={setEdited} onSaved={onSaved} onClose={close} />
      ) : (
        <Awaited query={query} />
      )}
      {question}
    </Dialog>
  );
}
