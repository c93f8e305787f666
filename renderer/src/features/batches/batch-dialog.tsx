import { countUnfinished, plural } from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { EditBatchDialog, NewBatchDialog } from './editor-dialogs.tsx';
import { useAction, useRead } from '../../data/calls.ts';
import { goTo, usePlace } from '../../navigation/place.ts';
import { Confirm } from '../../ui/dialog.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { closeBatchDialog as close, useBatchDialog } from './opened-dialog.ts';

function CancelBatch({ batch }: { batch: Batch }): ReactNode {
  const { name, counts, spec } = useRead('batches.get', { name: batch.name }).data ?? batch;
  const cancel = useAction('batches.cancel', { onSuccess: close });
  const unfinished = countUnfinished(counts);
  return (
    <Confirm
      destructive
      title={`Cancel the batch ${name}?`}
      verb={unfinished > 0 ? `Cancel ${plural(unfinished, 'job')}` : 'Cancel batch'}
      action={cancel}
      onConfirm={() => cancel.mutate({ name })}
      onClose={close}
    >
      {unfinished > 0 && `${plural(unfinished, 'file')} will be left undone, and what runs is ended. `}
      {spec.watch && 'The folder is no longer watched. '}
      What is done stays done, and Run again takes up the rest.
    </Confirm>
  );
}

function RemoveBatch({ name }: { name: string }): ReactNode {
  const { target } = usePlace();
  const remove = useAction('batches.remove', {
    onSuccess() {
      showToast(`Removed the batch ${name}.`);
      close();
      if (target.batch === name) goTo('Batches');
    },
  });
  return (
    <Confirm
      destructive
      title={`Remove the batch ${name}?`}
      verb="Remove batch"
      action={remove}
      onConfirm={() => remove.mutate({ name })}
      onClose={close}
    >
      Lull forgets which files it has done. Your files are not touched, and its jobs stay, under Queues.
    </Confirm>
  );
}

/** Whichever dialog about a batch is open. */
export function BatchDialog(): ReactNode {
  const dialog = useBatchDialog();
  switch (dialog?.type) {
    case undefined:
      return null;
    case 'new':
      return <NewBatchDialog onClose={close} />;
    case 'edit':
      return <EditBatchDialog batch={dialog.batch} onClose={close} />;
    case 'cancel':
      return <CancelBatch batch={dialog.batch} />;
    case 'remove':
      return <RemoveBatch name={dialog.batch.name} />;
  }
}
