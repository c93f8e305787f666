import { plural } from '@lull/core/internal/contract';
import type { ConfigResult } from '@lull/core/internal/contract';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { call } from '../../data/connection.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Form, ManualSubmit, useDraft } from '../../ui/form.tsx';
import { PathField } from '../../ui/path-field.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { applyIfApproved, describeApplying, DIFFERENCE_CHANGED } from './config-approval.ts';
import { ConfigDifference } from './config-difference.tsx';
import type { OpenedConfig } from './config-editor.tsx';

interface Step {
  file: string;
  /** The difference that the user approved. Without one, the step is a dry run. */
  approved?: ConfigResult;
}

interface Props {
  onEdit: (config: OpenedConfig) => void;
  onClose: () => void;
}

export function ApplyDialog({ onEdit, onClose }: Props): ReactNode {
  const { draft, bind, setErrors } = useDraft({ file: '' });
  const [latest, setLatest] = useState<(Step & { result: ConfigResult }) | null>(null);
  const step = useMutation({
    mutationFn: ({ file, approved }: Step) =>
      applyIfApproved((options) => call('config.apply', { file, ...options }), approved),
    onSuccess(result, taken) {
      if (!result.applied) return setLatest({ ...taken, result });
      onClose();
      showToast(`Applied ${plural(result.changes.length, 'change')}.`);
    },
    onError: () => setLatest(null),
  });
  const read = useAction('config.read', {
    onSuccess: ({ text }, { file }) => onEdit({ file, opened: text }),
  });
  const file = draft.file.trim();
  const shown = latest?.file === file ? latest : null;
  const changes = shown?.result.problems.length === 0 ? shown.result.changes : [];

  function send(action: typeof step | typeof read): void {
    (action === step ? read : step).reset();
    if (file === '') setErrors({ file: 'Give the path of a file.' });
    else if (!action.isPending) action.mutate({ file });
  }

  // Enter only ever shows the difference, so that pressing it twice applies nothing unread.
  const buttons = (
    <>
      <ManualSubmit className="mr-auto" isPending={read.isPending} onSubmit={() => send(read)}>
        Edit the file…
      </ManualSubmit>
      <Button onPress={onClose}>Cancel</Button>
      <Button type="submit" variant={changes.length > 0 ? 'plain' : 'primary'}>
        Show the difference
      </Button>
      {shown && changes.length > 0 && (
        <Button
          variant={changes.some(({ action }) => action === 'remove') ? 'danger' : 'primary'}
          isPending={step.isPending}
          onPress={() => step.mutate({ file, approved: shown.result })}
        >
          {describeApplying(shown.result)}
        </Button>
      )}
    </>
  );
  return (
    <Dialog width="wide" title="Apply a config file" onClose={onClose}>
      <Form onSubmit={() => send(step)} error={step.error ?? read.error} buttons={buttons}>
        <PathField
          first
          kind="file"
          label="File"
          placeholder="A full path, or one that starts with ~"
          hint="YAML or JSON. Either all of it is applied or none of it."
          {...bind.file}
        />
        {shown?.approved && <Warnings warnings={[DIFFERENCE_CHANGED]} />}
        {shown && <ConfigDifference result={shown.result} />}
      </Form>
    </Dialog>
  );
}
