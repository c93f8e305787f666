import type { ScheduleDetail } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { goTo } from '../shell/place.ts';
import { Dialog } from '../ui/dialog.tsx';
import { notify } from '../ui/notices.tsx';
import { remember, useRemembered } from '../ui/remembered.ts';
import { Loaded } from '../ui/states.tsx';
import { BLANK_SCHEDULE, scheduleDraftOf } from './schedule-draft.ts';
import { ScheduleForm } from './schedule-form.tsx';

/** Kept outside the dialog, so that closing it loses nothing that was typed. */
const unsent = remember(BLANK_SCHEDULE);

export function NewScheduleDialog({ onClose }: { onClose: () => void }): ReactNode {
  const draft = useRemembered(unsent);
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

function EditForm({ schedule, onClose }: { schedule: ScheduleDetail; onClose: () => void }): ReactNode {
  // Compared with a later version, a change made elsewhere would look like one made here, and be undone.
  const [stored] = useState(schedule);
  const [draft, setDraft] = useState(() => scheduleDraftOf(stored));
  function onSaved(): void {
    notify(`Saved ${stored.name}.`);
    onClose();
  }
  return (
    <ScheduleForm stored={stored} draft={draft} setDraft={setDraft} onSaved={onSaved} onClose={onClose} />
  );
}

export function EditScheduleDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const query = useRead('schedules.get', { name }, { forget: true });
  return (
    <Dialog width="double" title={`Edit ${name}`} onClose={onClose}>
      {query.data ? (
        <EditForm schedule={query.data} onClose={onClose} />
      ) : (
        <Loaded query={query}>{() => null}</Loaded>
      )}
    </Dialog>
  );
}
