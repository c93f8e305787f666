import type { Batch, Starter } from '@lull/core/internal/contract';
import { FlaskConical, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Form, ManualSubmit, useFields } from '../../ui/form.tsx';
import { readBatch, startFrom } from './batch-draft.ts';
import type { BatchDraft } from './batch-draft.ts';
import { BatchFields } from './batch-fields.tsx';
import { BatchPreview } from './batch-preview.tsx';
import { Trial } from './trial.tsx';

interface Props {
  isNew: boolean;
  draft: BatchDraft;
  setDraft: (draft: BatchDraft) => void;
  onStarted: (batch: Batch) => void;
  onClose: () => void;
}

export function BatchForm({ isNew, draft, setDraft, onStarted, onClose }: Props): ReactNode {
  const { bind, errors, setErrors } = useFields(draft, setDraft);
  const start = useAction('batches.start', { onSuccess: onStarted });
  const trial = useAction('batches.try');

  function submit(action: typeof start | typeof trial): void {
    if (start.isPending || trial.isPending) return;
    start.reset();
    if (trial.isError) trial.reset();
    const read = readBatch(draft);
    setErrors(read.errors);
    if (Object.keys(read.errors).length === 0) action.mutate(read.spec);
  }

  function chooseStarter(starter: Starter | undefined): void {
    setDraft(startFrom(draft, starter));
    setErrors({});
    trial.reset();
  }

  const buttons = (
    <>
      <Button className="mr-auto" onPress={onClose}>
        Close
      </Button>
      <ManualSubmit icon={FlaskConical} isPending={trial.isPending} onSubmit={() => submit(trial)}>
        Try one file
      </ManualSubmit>
      <ManualSubmit variant="primary" icon={Play} isPending={start.isPending} onSubmit={() => submit(start)}>
        {isNew ? 'Start' : 'Save and run'}
      </ManualSubmit>
    </>
  );
  // The form has no submit button, so that Enter in a field cannot start thousands of jobs.
  return (
    <Form onSubmit={() => submit(start)} error={start.error ?? trial.error} buttons={buttons}>
      <div className="grid grid-cols-[minmax(0,6fr)_minmax(0,5fr)] gap-5">
        <div className="flex flex-col gap-3">
          <BatchFields
            draft={draft}
            bind={bind}
            errors={errors}
            onStarter={isNew ? chooseStarter : undefined}
          />
        </div>
        <div className="border-l pl-5">
          <div className="sticky top-0 flex flex-col gap-3">
            <BatchPreview draft={draft} isNew={isNew} />
            {trial.data && <Trial key={trial.data.id} jobId={trial.data.id} />}
          </div>
        </div>
      </div>
    </Form>
  );
}
