import { DAY, describeEarlierRuns, formatTime, plural, toIso } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/fields.tsx';
import { Form, FormButtons, useDraft } from '../../ui/form.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { Warnings } from '../../ui/warnings.tsx';
import { readBackfill } from './backfill-draft.ts';
import { DueTimeHint } from './due-time-hint.tsx';
import { describeAdded } from './wording.ts';

export function BackfillDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  // If the end followed the clock, more runs could be added than were counted.
  const [openedAt] = useState(Date.now);
  const { draft, bind, setErrors } = useDraft({
    from: formatTime(toIso(openedAt - 7 * DAY)).slice(0, 10),
    to: '',
  });
  const debounced = useDebounced(draft);
  const read = readBackfill(debounced, openedAt);
  const period = 'period' in read ? read.period : debounced;
  const dryRun = useRead(
    'schedules.backfill',
    { name, ...period, dryRun: true },
    { enabled: 'period' in read, forget: true },
  );
  const counted = debounced.from === draft.from && debounced.to === draft.to ? dryRun.data : undefined;
  const backfill = useAction('schedules.backfill', {
    onSuccess(result) {
      showToast(describeAdded(result));
      onClose();
    },
  });

  function submit(): void {
    const latest = readBackfill(draft, openedAt);
    if ('errors' in latest) setErrors(latest.errors);
    else if (counted?.added && !backfill.isPending) backfill.mutate({ name, ...period });
  }

  const verb = `Add ${counted ? plural(counted.added, 'run') : 'runs'}`;
  const buttons = (
    <FormButtons verb={verb} isDisabled={counted?.added === 0} action={backfill} onClose={onClose} />
  );
  return (
    <Dialog title={`Backfill ${name}`} onClose={onClose}>
      <Form onSubmit={submit} error={backfill.error ?? dryRun.error} buttons={buttons}>
        <p className="text-muted">
          Adds a run for each time the schedule was due in this period, unless it has one that succeeded or is
          unfinished.
        </p>
        <div className="grid grid-cols-2 gap-3">
          <Field first label="From" hint="A day, or a day and a time." {...bind.from} />
          <Field label="To" placeholder="Now" hint="Included. Both are local time." {...bind.to} />
        </div>
        <DueTimeHint />
        <output className="min-h-5">
          {counted && `${plural(counted.added, 'run')} to add.${describeEarlierRuns(counted)}`}
        </output>
        <Warnings warnings={counted?.warnings ?? []} />
      </Form>
    </Dialog>
  );
}
