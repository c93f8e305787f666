import type { PathKind } from '@lull/core/internal/contract';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Form, useFields } from '../../ui/form.tsx';
import { PathField } from '../../ui/path-field.tsx';

interface Props {
  title: string;
  kind: PathKind;
  verb: string;
  destructive?: boolean;
  action: { isPending: boolean; error: Error | null };
  onSubmit: (file: string) => void;
  onClose: () => void;
  /** What will happen. */
  children: ReactNode;
}

/** Asks for a file's path, and acts on it. */
export function FileDialog({
  title,
  kind,
  verb,
  destructive,
  action,
  onSubmit,
  onClose,
  children,
}: Props): ReactNode {
  const [draft, setDraft] = useState({ file: '' });
  const { bind, setErrors } = useFields(draft, setDraft);

  function submit(): void {
    const file = draft.file.trim();
    if (file === '') setErrors({ file: 'Give the path of a file.' });
    else if (!action.isPending) onSubmit(file);
  }

  const buttons = (
    <>
      <Button onPress={onClose}>Cancel</Button>
      <Button type="submit" variant={destructive ? 'danger' : 'primary'} isPending={action.isPending}>
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={submit} error={action.error} buttons={buttons}>
        <p className="text-muted">{children}</p>
        <PathField
          first
          kind={kind}
          label="File"
          placeholder="A full path, or one that starts with ~"
          {...bind.file}
        />
      </Form>
    </Dialog>
  );
}
