import { plural } from '@lull/core/internal/contract';
import type { ConfigResult } from '@lull/core/internal/contract';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { call } from '../../data/connection.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Form, useFields } from '../../ui/form.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { PathField } from '../../ui/path-field.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { ConfigDifference } from './config-difference.tsx';

const OVERTAKEN =
  'Nothing was applied, because the difference is no longer the one you saw. This is the new one.';

interface Step {
  file: string;
  /** The difference that the user agreed to. Without one, it is a dry run. */
  agreed?: ConfigResult;
}

async function take({ file, agreed }: Step): Promise<ConfigResult> {
  const now = await call('config.apply', { file, dryRun: true });
  // The file, or what it is compared with, may have changed while the difference was on screen.
  const holds = JSON.stringify(now.changes) === JSON.stringify(agreed?.changes);
  return holds ? call('config.apply', { file }) : now;
}

export function ApplyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [draft, setDraft] = useState({ file: '' });
  const { bind, setErrors } = useFields(draft, setDraft);
  const [latest, setLatest] = useState<(Step & { result: ConfigResult }) | null>(null);
  const step = useMutation({
    mutationFn: take,
    onSuccess(result, taken) {
      if (!result.applied) return setLatest({ ...taken, result });
      onClose();
      showToast(`Applied ${plural(result.changes.length, 'change')}.`);
    },
    onError: () => setLatest(null),
  });
  const file = draft.file.trim();
  const shown = latest?.file === file ? latest : null;
  const changes = shown?.result.problems.length === 0 ? shown.result.changes : [];

  function preview(): void {
    if (file === '') setErrors({ file: 'Give the path of a file.' });
    else if (!step.isPending) step.mutate({ file });
  }

  // Enter only ever shows the difference, so that pressing it twice applies nothing unread.
  const buttons = (
    <>
      <Button onPress={onClose}>Cancel</Button>
      <Button type="submit" variant={changes.length > 0 ? 'plain' : 'primary'}>
        Show the difference
      </Button>
      {shown && changes.length > 0 && (
        <Button
          variant={changes.some(({ action }) => action === 'remove') ? 'danger' : 'primary'}
          isPending={step.isPending}
          onPress={() => step.mutate({ file, agreed: shown.result })}
        >
          Apply {plural(changes.length, 'change')}
        </Button>
      )}
    </>
  );
  return (
    <Dialog width="wide" title="Apply a config file" onClose={onClose}>
      <Form onSubmit={preview} error={step.error} buttons={buttons}>
        <PathField
          first
          kind="file"
          label="File"
          placeholder="A full path, or one that starts with ~"
          hint="YAML or JSON. It is applied whole or not at all."
          {...bind.file}
        />
        {shown?.agreed && <Warnings warnings={[OVERTAKEN]} />}
        {shown && <ConfigDifference result={shown.result} />}
      </Form>
    </Dialog>
  );
}
