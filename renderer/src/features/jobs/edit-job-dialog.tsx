import {
  actionOf,
  describeMerge,
  isMendable,
  isWaitingInQueue,
  plural,
  TASK_OPTIONS,
} from '@lull/core/internal/contract';
import type { JobDetail, Output } from '@lull/core/internal/contract';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { call } from '../../data/connection.ts';
import { withoutCommands } from '../../data/hints.ts';
import { BLANK_JOB } from '../../job-form/job-draft.ts';
import type { JobDraft } from '../../job-form/job-draft.ts';
import { jobDraftOf, listJobConflicts, readJobEdit } from '../../job-form/job-edit.ts';
import type { JobEdit, StoredJob } from '../../job-form/job-edit.ts';
import { OptionField } from '../../job-form/option-fields.tsx';
import { SingleJobFields, StartFields } from '../../job-form/single-job-fields.tsx';
import { SpecFields, usesMoreOptions } from '../../job-form/spec-fields.tsx';
import { inspect } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { useDiscardGuard } from '../../ui/discard-guard.tsx';
import { EditConflict, SUPERSEDED } from '../../ui/edit-conflict.tsx';
import { Form, FormButtons, ManualSubmit, useDraft } from '../../ui/form.tsx';
import type { Bind, Binding } from '../../ui/form.tsx';
import { useKeptState } from '../../ui/kept-state.ts';
import { Code } from '../../ui/layout.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { QueryFallback } from '../../ui/states.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { editedJob } from './edited-job.ts';
import type { EditMode } from './edited-job.ts';

type Loaded = JobDetail & Output<'jobs.spec'>;
type Saved = Output<'jobs.edit'> & { broughtBack?: number };

/** Nothing was saved, because the edit would undo these changes, which were made elsewhere. */
interface Conflict {
  labels: string[];
  current: StoredJob;
}

const VERBS: Record<EditMode, string> = { edit: 'Save job', retry: 'Run again', copy: 'Add job' };

const close = (): void => editedJob.set(null);

const describeRefusal = ({ message, hint }: NonNullable<Loaded['refusal']>): string =>
  `${message} ${withoutCommands(hint) ?? ''}`.trim();

/** `seen` is the job as it was when the user last looked: as the form opened, or as a conflict showed it. */
async function saveEdit(seen: StoredJob, edit: JobEdit, isRetry: boolean): Promise<Saved | Conflict> {
  const { id, changes, delayMs, runAt } = edit;
  const current = { ...(await call('jobs.get', { id })), ...(await call('jobs.spec', { id })) };
  const labels = listJobConflicts(seen, current, edit);
  if (labels.length > 0) return { labels, current };
  return call(isRetry ? 'jobs.editAndRetry' : 'jobs.edit', { id, changes, delayMs, runAt });
}

function describeSaved({ id, changes, broughtBack }: Saved): string {
  const labels = changes.map(({ label }) => label).join(', ');
  const changed = labels && ` Changed: ${labels}.`;
  if (broughtBack === undefined)
    return labels ? `Saved job ${id}.${changed}` : `Nothing in job ${id} was changed.`;
  return `Retried job ${id}${broughtBack > 0 ? `, which brought back ${plural(broughtBack, 'job')}` : ''}.${changed}`;
}

function TaskFields({ kind, bind }: { kind: string; bind: Bind<JobDraft> }): ReactNode {
  return (
    <>
      <p className="text-muted">
        This job runs <Code>{kind}</Code>, a task defined in code. What it does cannot be changed here.
      </p>
      <div className="grid grid-cols-2 gap-3">
        {TASK_OPTIONS.map((option) => (
          <OptionField
            key={option.field}
            option={option}
            {...(Reflect.get(bind, option.field) as Binding<string>)}
          />
        ))}
      </div>
    </>
  );
}

function EditJobForm({ job, mode }: { job: Loaded; mode: EditMode }): ReactNode {
  const [isCopy, isRetry] = [mode === 'copy', mode === 'retry'];
  // Against a later version, a change made elsewhere would look like the user's, and be undone on save.
  const [stored] = useKeptState(`stored job ${job.id}`, job);
  const [opened] = useKeptState(`opened job ${job.id}`, () =>
    jobDraftOf(stored, mode === 'edit' ? Date.now() : Infinity),
  );
  const { draft, bind, errors, setErrors } = useDraft(opened);
  const guard = useDiscardGuard(JSON.stringify(draft) !== JSON.stringify(opened), close);
  const [conflict, setConflict] = useState<Conflict>();
  const { id } = stored;

  const save = useMutation({
    mutationFn: ({ seen, edit }: { seen: StoredJob; edit: JobEdit }) => saveEdit(seen, edit, isRetry),
    onSuccess(saved) {
      if ('labels' in saved) return setConflict(saved);
      showToast(describeSaved(saved));
      close();
    },
  });
  const copy = useAction('jobs.copy', {
    onSuccess(added) {
      showToast(`${describeMerge(added) ?? `Added job ${added.id}, a copy of job ${id}`}.`);
      close();
      inspect(added.id);
    },
  });

  function submit(send: (edit: JobEdit) => void): void {
    if (save.isPending || copy.isPending) return;
    save.reset();
    copy.reset();
    const read = readJobEdit(stored, opened, draft, Date.now());
    setErrors('errors' in read ? read.errors : {});
    if ('edit' in read) send(read.edit);
  }
  const addCopy = (): void => submit(copy.mutate);
  const saveOver = (seen: StoredJob): void => submit((edit) => save.mutate({ seen, edit }));

  const missed = isRetry
    ? !save.isPending && job.retryRefusal
    : !isCopy && !isWaitingInQueue(job) && job.refusal;
  const ofOwner = mode === 'edit' && stored.refusal;
  const single = <SingleJobFields bind={bind} isEdit={!isCopy} />;
  const buttons = (
    <>
      {/* Far from Save, so that a click meant for that cannot add a second job. */}
      {missed && (
        <ManualSubmit variant="primary" className="mr-auto" isPending={copy.isPending} onSubmit={addCopy}>
          Add as a copy
        </ManualSubmit>
      )}
      <FormButtons
        verb={VERBS[mode]}
        action={isCopy ? copy : save}
        {...((missed || conflict) && SUPERSEDED)}
        onClose={guard.close}
      />
    </>
  );
  const title =
    mode === 'edit'
      ? `Edit job ${id}`
      : isRetry || (stored.finishedAt && !isMendable(stored))
        ? `Edit job ${id} and run it again`
        : `Copy job ${id}`;
  return (
    <Dialog width="wide" title={title} onClose={guard.close}>
      <Form
        onSubmit={isCopy ? addCopy : () => !missed && !conflict && saveOver(stored)}
        error={copy.error ?? (missed ? null : save.error)}
        buttons={buttons}
      >
        {isCopy && <Warnings warnings={stored.copyWarnings} />}
        {isRetry && !missed && job.bringsBack > 0 && (
          <p className="text-muted">
            Running it again brings back {plural(job.bringsBack, 'job that was', 'jobs that were')} cancelled
            because of it.
          </p>
        )}
        {ofOwner ? (
          <>
            <p className="text-muted">{describeRefusal(ofOwner)}</p>
            <StartFields bind={bind} isEdit />
          </>
        ) : actionOf(stored.spec) ? (
          <SpecFields
            draft={draft}
            bind={bind}
            errors={errors}
            startExpanded={usesMoreOptions(opened, BLANK_JOB)}
          >
            {single}
          </SpecFields>
        ) : (
          <>
            <TaskFields kind={stored.kind} bind={bind} />
            {single}
          </>
        )}
        {missed && (
          <div role="alert" className="sticky bottom-0 bg-raised">
            <Warnings warnings={[`${describeRefusal(missed)} What you typed can be added as a copy.`]} />
          </div>
        )}
        {conflict && !missed && (
          <EditConflict labels={conflict.labels} onOverride={() => saveOver(conflict.current)} />
        )}
      </Form>
      {guard.question}
    </Dialog>
  );
}

function LoadedDialog({ id, mode }: { id: number; mode: EditMode }): ReactNode {
  const [job, spec] = [useRead('jobs.get', { id }), useRead('jobs.spec', { id }, { forget: true })];
  if (job.data && spec.data) return <EditJobForm job={{ ...job.data, ...spec.data }} mode={mode} />;
  return (
    <Dialog width="wide" title={`Job ${id}`} onClose={close}>
      <QueryFallback query={job.data ? spec : job} />
      <DialogFooter>
        <Button onPress={close}>Close</Button>
      </DialogFooter>
    </Dialog>
  );
}

export function EditJobDialog(): ReactNode {
  const edited = useSharedState(editedJob);
  return edited && <LoadedDialog key={`${edited.mode} ${edited.id}`} id={edited.id} mode={edited.mode} />;
}
