import { describeMerge } from '@lull/core/internal/contract';
import type { Job } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { BLANK_JOB, readJob } from '../../job-form/job-draft.ts';
import { SingleJobFields } from '../../job-form/single-job-fields.tsx';
import { SpecFields, usesMoreOptions } from '../../job-form/spec-fields.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Form, FormButtons, useFields } from '../../ui/form.tsx';
import { createKeptState } from '../../ui/kept-state.ts';
import { useSharedState } from '../../ui/shared-state.ts';
import { showToast } from '../../ui/toasts.tsx';

/** Kept outside the dialog, so that closing it loses nothing that was typed. */
const savedDraft = createKeptState('new job', BLANK_JOB);

/** A draft that has something to run keeps its queue, so that looking at another does not move it there. */
export function proposeQueue(queue = BLANK_JOB.queue): void {
  const draft = savedDraft.get();
  const { command, url, batch, workflow } = draft;
  if (`${command}${url}${batch}${workflow}`.trim() === '') savedDraft.set({ ...draft, queue });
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
