import type { PathKind } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Dialog } from '../../ui/dialog.tsx';
import type { ActionState } from '../../ui/dialog.tsx';
import { Form, FormButtons, useDraft } from '../../ui/form.tsx';
import { PathField } from '../../ui/path-field.tsx';

interface Props {
  title: string;
  kind: PathKind;
  verb: string;
  destructive?: boolean;
  action: ActionState;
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
  const { draft, bind, setErrors } = useDraft({ file: '' });

  function submit(): void {
    const file = draft.file.trim();
    if (file === '') setErrors({ file: 'Give the path of a file.' });
    else if (!action.isPending) onSubmit(file);
  }

  const variant = destructive ? 'danger' : 'primary';
  const buttons = (
    <FormButtons verb={verb} variant={variant} action={action} closeLabel="Cancel" onClose={onClose} />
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
