import { describeError } from '@lull/core/internal/contract';
import type { ScheduleDetail } from '@lull/core/internal/contract';
import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { call } from '../../data/connection.ts';
import type { FieldErrors } from '../../data/fields.ts';
import { inspect } from '../../navigation/inspected.ts';
import { BLANK_SPEC } from '../../job-form/spec-draft.ts';
import type { SpecDraft } from '../../job-form/spec-draft.ts';
import { SpecFields, usesMoreOptions } from '../../job-form/spec-fields.tsx';
import { DueTimeHint } from './due-time-hint.tsx';
import { EditConflict, SUPERSEDED } from '../../ui/edit-conflict.tsx';
import { Field } from '../../ui/fields.tsx';
import { Form, FormButtons, ManualSubmit, useFields } from '../../ui/form.tsx';
import { Code } from '../../ui/layout.tsx';
import { showErrorToast } from '../../ui/toasts.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { listConflicts } from './edit-conflicts.ts';
import { isNameTaken } from './name-taken.ts';
import { PolicyFields } from './policy-fields.tsx';
import { RehearsalPanel } from './rehearsal-panel.tsx';
import { readEdit, readNew } from './schedule-draft.ts';
import type { ScheduleDraft } from './schedule-draft.ts';
import { isSince, isUnchanged } from './timing-draft.ts';
import { TimingPreview } from './timing-preview.tsx';
import { useRefusals } from './use-refusals.ts';
import { WhenFields } from './when-fields.tsx';

function specPart<Fields extends object>(fields: Fields): Pick<Fields, keyof Fields & keyof SpecDraft> {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => name in BLANK_SPEC)) as Fields;
}

type Saved = ScheduleDetail & { waitingJobs?: number };

/** Nothing was saved, because the edit would undo these changes, which were made elsewhere. */
interface Conflict {
  labels: string[];
  current: ScheduleDetail;
}

/** `shown` is a conflict that the user has seen, and now overrides. */
async function saveEdit(
  stored: ScheduleDetail,
  draft: ScheduleDraft,
  shown?: Conflict,
): Promise<Saved | Conflict> {
  const current = await call('schedules.get', { name: stored.name });
  const read = readEdit(stored, draft, current);
  if ('errors' in read) throw new Error('The form has a mistake.');
  const labels = listConflicts(stored, current, read.input);
  const isUnseen =
    labels.some((label) => !shown?.labels.includes(label)) ||
    (shown !== undefined && listConflicts(shown.current, current, read.input).length > 0);
  return isUnseen ? { labels, current } : call('schedules.edit', read.input);
}

function planSave(
  draft: ScheduleDraft,
  stored?: ScheduleDetail,
  conflict?: Conflict,
): { save: () => Promise<Saved | Conflict> } | { errors: FieldErrors<ScheduleDraft> } {
  if (stored) {
    const read = readEdit(stored, draft);
    return 'input' in read ? { save: () => saveEdit(stored, draft, conflict) } : read;
  }
  const read = readNew(draft);
  return 'input' in read ? { save: () => call('schedules.add', read.input) } : read;
}

interface Props {
  /** The schedule as it was when the form opened. Undefined for a new one. */
  stored?: ScheduleDetail;
  draft: ScheduleDraft;
  setDraft: (draft: ScheduleDraft) => void;
  onSaved: (schedule: Saved) => void;
  onClose: () => void;
}

export function ScheduleForm({ stored, draft, setDraft, onSaved, onClose }: Props): ReactNode {
  const { bind, errors, setErrors } = useFields(draft, setDraft);
  const refusals = useRefusals(draft.schedule, draft.timings);
  // A stored timing that has become invalid must not keep the rest of the schedule from being edited.
  const isRefused = draft.timings.some(
    (timing, index) => refusals[index] && !(stored && isUnchanged(timing)),
  );
  const [conflict, setConflict] = useState<Conflict & { run: boolean }>();
  const saving = useMutation({
    mutationFn: ({ save }: { save: () => Promise<Saved | Conflict>; run: boolean }) => save(),
    onSuccess(schedule, { run }) {
      if ('labels' in schedule) return setConflict({ ...schedule, run });
      onSaved(schedule);
      if (run) call('schedules.run', { name: schedule.name }).then(({ id }) => inspect(id), showErrorToast);
    },
    onError: (error) => !stored && isNameTaken(error) && setErrors({ schedule: describeError(error) }),
  });

  function submit({ run }: { run: boolean }, overridden?: Conflict): void {
    if (saving.isPending) return;
    saving.reset();
    const plan = planSave(draft, stored, overridden);
    setErrors('errors' in plan ? plan.errors : {});
    if ('save' in plan && !isRefused) saving.mutate({ ...plan, run });
  }

  const verb = stored ? 'Save' : 'Add';
  const buttons = (
    <>
      <ManualSubmit
        icon={Play}
        className="mr-auto"
        isDisabled={conflict !== undefined}
        onSubmit={() => submit({ run: true })}
      >
        {verb} and run now
      </ManualSubmit>
      <FormButtons
        verb={`${verb} schedule`}
        action={saving}
        {...(conflict && SUPERSEDED)}
        onClose={onClose}
      />
    </>
  );
  return (
    <Form
      onSubmit={() => submit({ run: false })}
      error={!stored && isNameTaken(saving.error) ? null : saving.error}
      buttons={buttons}
    >
      {stored?.source && (
        <Warnings
          warnings={[
            `This schedule is declared by ${stored.source}. A change made here lasts until that is applied again.`,
          ]}
        />
      )}
      <div className="grid grid-cols-2 gap-5 @max-2xl:grid-cols-1">
        <div className="flex min-w-0 flex-col gap-3">
          {!stored && <Field first label="Name" placeholder="Such as Nightly backup" {...bind.schedule} />}
          {stored?.job === null ? (
            <p className="text-muted">
              This schedule starts <Code>{stored.runs}</Code>, a task defined in code. Its timing can be
              changed here.
            </p>
          ) : (
            <SpecFields
              ofSchedule
              draft={draft}
              bind={bind}
              errors={specPart(errors)}
              startExpanded={usesMoreOptions(specPart(draft), BLANK_SPEC)}
            />
          )}
        </div>
        <div className="flex min-w-0 flex-col gap-3 border-l pl-5 @max-2xl:border-t @max-2xl:border-l-0 @max-2xl:pt-4 @max-2xl:pl-0">
          <WhenFields draft={draft} bind={bind} setDraft={setDraft} refusals={refusals} />
          <TimingPreview draft={draft} isRefused={refusals.some(Boolean)} />
          <RehearsalPanel
            draft={draft}
            isRefused={refusals.some(Boolean)}
            onTimings={bind.timings.onChange}
          />
          <PolicyFields bind={bind} canMiss={!draft.timings.every(isSince)} />
          <DueTimeHint />
        </div>
      </div>
      {conflict && <EditConflict labels={conflict.labels} onOverride={() => submit(conflict, conflict)} />}
    </Form>
  );
}
