import { DAY, describeEarlierRuns, formatDay, plural } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/fields.tsx';
import { Form, FormButtons, useDraft } from '../../ui/form.tsx';
import { QueryFallback } from '../../ui/states.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { useDebounced } from '../../ui/use-debounced.ts';
import { Warnings } from '../../ui/warnings.tsx';
import { BackfillDates } from './backfill-dates.tsx';
import { readBackfill } from './backfill-draft.ts';
import { DueTimeHint } from './due-time-hint.tsx';
import { describeAdded } from './wording.ts';

interface Props {
  name: string;
  onClose: () => void;
}

function BackfillForm({ name, zone, onClose }: Props & { zone: string }): ReactNode {
  // If the end followed the clock, more runs could be added than were counted.
  const [openedAt] = useState(Date.now);
  const { draft, bind, setErrors } = useDraft({
    from: formatDay(openedAt - 7 * DAY, zone),
    to: '',
  });
  const debounced = useDebounced(draft);
  const read = readBackfill(debounced, openedAt, zone);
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
    const latest = readBackfill(draft, openedAt, zone);
    if ('errors' in latest) setErrors(latest.errors);
    else if (counted?.added && !backfill.isPending) backfill.mutate({ name, ...period });
  }

  const verb = `Add ${counted ? plural(counted.added, 'run') : 'runs'}`;
  const buttons = (
    <FormButtons verb={verb} isDisabled={counted?.added === 0} action={backfill} onClose={onClose} />
  );
  return (
    <Form onSubmit={submit} error={backfill.error ?? dryRun.error} buttons={buttons}>
      <p className="text-muted">
        Adds a run for each time the schedule was due in this period, unless it has one that succeeded or is
        unfinished. Dates and times are in the schedule’s time zone, {zone}.
      </p>
      <div className="grid grid-cols-2 gap-3">
        <Field first label="From" hint="A day, or a day and a time." {...bind.from} />
        <Field label="To" placeholder="Now" hint="A day counts to its end." {...bind.to} />
      </div>
      <output className="min-h-5">
        {counted && `${plural(counted.added, 'run')} to add.${describeEarlierRuns(counted)}`}
      </output>
      <BackfillDates times={counted?.times ?? []} zone={zone} />
      <DueTimeHint />
      <Warnings warnings={counted?.warnings ?? []} />
    </Form>
  );
}

export function BackfillDialog({ name, onClose }: Props): ReactNode {
  const schedule = useRead('schedules.get', { name });
  return (
    <Dialog title={`Backfill ${name}`} onClose={onClose}>
      {schedule.data ? (
        <BackfillForm name={name} zone={schedule.data.zone} onClose={onClose} />
      ) : (
        <QueryFallback query={schedule} />
      )}
    </Dialog>
  );
}
