import { itemNoun } from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Form, FormButtons, useDraft } from '../../ui/form.tsx';
import { PathField } from '../../ui/path-field.tsx';

export function MoveBatchDialog({ batch, onClose }: { batch: Batch; onClose: () => void }): ReactNode {
  const { draft, bind, setErrors } = useDraft({ folder: batch.folder });
  const move = useAction('batches.move', { onSuccess: onClose });
  function submit(): void {
    const folder = draft.folder.trim();
    if (folder === '') setErrors({ folder: 'Give the place where the folder is now.' });
    else if (!move.isPending) move.mutate({ name: batch.name, folder });
  }
  const buttons = <FormButtons verb="Use this folder" action={move} closeLabel="Cancel" onClose={onClose} />;
  return (
    <Dialog width="wide" title={`Change the folder of ${batch.name}`} onClose={onClose}>
      <Form onSubmit={submit} error={move.error} buttons={buttons}>
        <p className="text-muted">
          For a folder that was moved or renamed. Done {itemNoun(batch.spec)}s stay done, and the rest run in
          the new place. Lull moves no files.
        </p>
        <PathField first kind="folder" label="Where the folder is now" {...bind.folder} />
      </Form>
    </Dialog>
  );
}
