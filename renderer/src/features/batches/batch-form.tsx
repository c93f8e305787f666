import type { Batch, BatchSpec, Starter } from '@lull/core/internal/contract';
import { FlaskConical, Play } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { Button } from '../../ui/button.tsx';
import { Form, ManualSubmit, useFields } from '../../ui/form.tsx';
import { readBatch, startFrom, withSource } from './batch-draft.ts';
import type { BatchDraft } from './batch-draft.ts';
import { BatchFields } from './batch-fields.tsx';
import { BatchPreview } from './batch-preview.tsx';
import { readPaste } from './list-draft.ts';
import { lacksLongestSide } from './longest-side.ts';
import { needsQuestion, SaveQuestion } from './save-question.tsx';
import type { Answer } from './save-question.tsx';
import { Trial } from './trial.tsx';

interface Props {
  /** The settings that the form of an existing batch opened with. Only what differs from them is saved. */
  opened?: BatchSpec;
  draft: BatchDraft;
  setDraft: (draft: BatchDraft) => void;
  onStarted: (batch: Batch) => void;
  onClose: () => void;
}

export function BatchForm({ opened, draft, setDraft, onStarted, onClose }: Props): ReactNode {
  const { bind, errors, setErrors } = useFields(draft, setDraft);
  const [isUnfolded, setUnfolded] = useState(false);
  const hasCommandError = errors.command !== undefined && !lacksLongestSide(draft.command);
  const isFolded = draft.isReadyMade && !isUnfolded && !hasCommandError;
  const isNew = opened === undefined;
  const noun = draft.source === 'folder' ? 'file' : 'line';
  const paste = readPaste(draft);
  const start = useAction('batches.start', { onSuccess: onStarted });
  const edit = useAction('batches.edit', { onSuccess: onStarted });
  const trial = useAction('batches.try');
  // The preview beside the form may be of what was typed a moment ago, so saving asks for its own.
  const check = useAction('batches.preview', {
    onSuccess: (preview) => needsQuestion(preview, isNew) || save({}),
  });
  const isSaving = check.isPending || start.isPending || edit.isPending;

  function save({ redo, name }: Answer): void {
    const { spec } = readBatch(draft);
    check.reset();
    if (opened) edit.mutate({ name: draft.title, opened, edited: spec, ...paste, redo });
    else start.mutate({ ...spec, ...paste, name: name ?? spec.name, redo });
  }

  const checkAndSave = (spec: BatchSpec): void =>
    check.mutate({ ...spec, ...paste, opened, samples: 0, withinMs: 1 });

  function submit(action: (spec: BatchSpec) => void): void {
    if (isSaving || trial.isPending) return;
    for (const each of [check, start, edit]) each.reset();
    if (trial.isError) trial.reset();
    const read = readBatch(draft);
    setErrors(read.errors);
    if (Object.keys(read.errors).length === 0) action(read.spec);
  }

  function chooseStarter(starter: Starter | undefined): void {
    setDraft(startFrom(draft, starter));
    setUnfolded(false);
    setErrors({});
    trial.reset();
  }

  function chooseSource(source: BatchDraft['source']): void {
    setDraft(withSource(draft, source));
    setErrors({});
  }

  const buttons = (
    <>
      <Button className="mr-auto" onPress={onClose}>
        Close
      </Button>
      <ManualSubmit
        icon={FlaskConical}
        isPending={trial.isPending}
        onSubmit={() => submit((spec) => trial.mutate({ ...spec, ...paste }))}
      >
        Try one {noun}
      </ManualSubmit>
      <ManualSubmit variant="primary" icon={Play} isPending={isSaving} onSubmit={() => submit(checkAndSave)}>
        {isNew ? 'Start' : 'Save and run'}
      </ManualSubmit>
    </>
  );
  // The form has no submit button, so that Enter in a field cannot start thousands of jobs.
  return (
    <>
      <Form
        onSubmit={() => submit(checkAndSave)}
        error={check.error ?? start.error ?? edit.error ?? trial.error}
        buttons={buttons}
      >
        <div className="grid grid-cols-[minmax(0,6fr)_minmax(0,5fr)] gap-5 @max-2xl:grid-cols-1">
          <div className="flex flex-col gap-3">
            <BatchFields
              draft={draft}
              bind={{ ...bind, source: { ...bind.source, onChange: chooseSource } }}
              errors={errors}
              onUnfold={isFolded ? () => setUnfolded(true) : undefined}
              onResults={(results) => setDraft({ ...draft, ...results })}
              onStarter={isNew ? chooseStarter : undefined}
            />
          </div>
          <div className="border-l pl-5 @max-2xl:border-t @max-2xl:border-l-0 @max-2xl:pt-4 @max-2xl:pl-0">
            <div className="sticky top-0 flex flex-col gap-3">
              <BatchPreview draft={draft} opened={opened} bind={bind} isFolded={isFolded} />
              {trial.data && <Trial key={trial.data.id} jobId={trial.data.id} />}
            </div>
          </div>
        </div>
      </Form>
      {check.data && needsQuestion(check.data, isNew) && (
        <SaveQuestion preview={check.data} noun={noun} isNew={isNew} onAnswer={save} onClose={check.reset} />
      )}
    </>
  );
}
