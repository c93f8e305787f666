import { describeMerge, MERGE_WORDS, mergeRule } from '@lull/core/internal/contract';
import type { Job } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { AfterFields } from '../../job-form/after-fields.tsx';
import { BLANK_JOB, readJob } from '../../job-form/job-draft.ts';
import type { JobDraft } from '../../job-form/job-draft.ts';
import { SpecFields, usesMoreOptions } from '../../job-form/spec-fields.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Field, Select } from '../../ui/fields.tsx';
import { Form, FormButtons, useFields } from '../../ui/form.tsx';
import type { Bind } from '../../ui/form.tsx';
import { createSharedState, useSharedState } from '../../ui/shared-state.ts';
import { showToast } from '../../ui/toasts.tsx';

const STARTS = [
  ['now', 'As soon as it can'],
  ['in', 'After a delay'],
  ['at', 'At a time'],
  ['paused', 'When I resume it'],
] as const;
const MERGES = mergeRule.options.map((rule) => [rule, MERGE_WORDS[rule]] as const);

/** Kept outside the dialog, so that closing it loses nothing that was typed. */
const savedDraft = createSharedState(BLANK_JOB);

export function proposeQueue(queue: string): void {
  savedDraft.set({ ...savedDraft.get(), queue });
}

function SingleJobFields({ bind }: { bind: Bind<JobDraft> }): ReactNode {
  const start = bind.start;
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <Select label="Start" options={STARTS} {...start} />
        {start.value === 'in' && <Field label="Delay" hint="Such as 10m or 2 days." {...bind.delay} />}
        {start.value === 'at' && (
          <Field label="Time" hint="Such as 18:00 or 2027-03-01 18:00." {...bind.time} />
        )}
      </div>
      <AfterFields {...bind.after} />
      <div className="grid grid-cols-2 gap-3">
        <Field
          label="Key"
          placeholder="None"
          hint="Pending jobs with the same key are merged."
          {...bind.key}
        />
        {bind.key.value.trim() && (
          <Select label="If a pending job has this key" options={MERGES} {...bind.merge} />
        )}
      </div>
    </>
  );
}

export function NewJobDialog({
  onAdded,
  onClose,
}: {
  onAdded: (job: Job) => void;
  onClose: () => void;
}): ReactNode {
  const draft = useSharedState(savedDraft);
  const { bind, errors, setErrors } = useFields(draft, savedDraft.set);
  const add = useAction('jobs.add', {
    onSuccess(job) {
      if (job.merged === 'replaced')
        showToast(`Replaced job ${job.id}, which was pending with the same key.`);
      if (job.merged === 'kept') showToast(`Nothing was added: job ${job.id} is pending with the same key.`);
      if (job.merged === 'skipped') showToast(`${describeMerge(job)}.`);
      if (job.state === 'cancelled') showToast(`Job ${job.id} was cancelled at once. ${job.reason}.`);
      savedDraft.set({ ...BLANK_JOB, cwd: draft.cwd });
      onClose();
      onAdded(job);
    },
  });

  function submit(): void {
    if (add.isPending) return;
    add.reset();
    const read = readJob(draft, Date.now());
    setErrors('errors' in read ? read.errors : {});
    if ('job' in read) add.mutate(read.job);
  }

  const buttons = <FormButtons verb="Add job" action={add} onClose={onClose} />;
  return (
    <Dialog width="wide" title="New job" onClose={onClose}>
      <Form onSubmit={submit} error={add.error} buttons={buttons}>
        <SpecFields
          draft={draft}
          bind={bind}
          errors={errors}
          startExpanded={usesMoreOptions(draft, BLANK_JOB)}
        >
          <SingleJobFields bind={bind} />
        </SpecFields>
      </Form>
    </Dialog>
  );
}
