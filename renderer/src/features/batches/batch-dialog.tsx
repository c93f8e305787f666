import { countUnfinished, describeEarlier, itemNoun, plural } from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { readField } from '../../navigation/address-field.ts';
import { BATCH_FIELD } from '../../navigation/common-fields.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { ConfirmRemoval } from '../../ui/confirm-removal.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { EditBatchDialog, NewBatchDialog } from './editor-dialogs.tsx';
import { MoveBatchDialog } from './move-dialog.tsx';
import { batchDialog } from './opened-dialog.ts';

const close = (): void => batchDialog.set(null);

function CancelBatch({ batch }: { batch: Batch }): ReactNode {
  const { name, counts, spec } = useRead('batches.get', { name: batch.name }).data ?? batch;
  const cancel = useAction('batches.cancel', { onSuccess: close });
  const noun = itemNoun(spec);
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
      {unfinished > 0 && `${plural(unfinished, noun)} will not be processed, and running jobs are stopped. `}
      {spec.watch && 'The folder will no longer be watched. '}
      Finished {noun}s are not affected, and Run again processes the rest.
    </Confirm>
  );
}

function RedoBatch({ batch }: { batch: Batch }): ReactNode {
  const { name, earlier } = useRead('batches.get', { name: batch.name }).data ?? batch;
  const noun = itemNoun(batch.spec);
  const redo = useAction('batches.redo', { onSuccess: close });
  return (
    <Confirm
      title={`Redo the earlier ${noun}s of ${name}?`}
      verb={`Redo ${plural(earlier, noun)}`}
      action={redo}
      onConfirm={() => redo.mutate({ name })}
      onClose={close}
    >
      {describeEarlier(earlier, noun)}. The present command will run on each
      {noun === 'file' ? ', as the file is now.' : ' that is still on the list.'}
    </Confirm>
  );
}

function RemoveBatch({ batch: { name, spec } }: { batch: Batch }): ReactNode {
  const leavePage = (): void => {
    if (readField(BATCH_FIELD) === name) goTo('Batches', {}, 'replace');
  };
  return (
    <ConfirmRemoval noun="batch" name={name} onRemoved={leavePage} onClose={close}>
      Lull deletes its record of which {itemNoun(spec)}s are done. Your files are not changed, and the batch’s
      jobs stay under Queues.
    </ConfirmRemoval>
  );
}

/** Whichever dialog about a batch is open. */
export function BatchDialog(): ReactNode {
  const dialog = useSharedState(batchDialog);
  switch (dialog?.type) {
    case undefined:
      return null;
    case 'new':
      return <NewBatchDialog onClose={close} />;
    case 'edit':
      return <EditBatchDialog batch={dialog.batch} onClose={close} />;
    case 'cancel':
      return <CancelBatch batch={dialog.batch} />;
    case 'redo':
      return <RedoBatch batch={dialog.batch} />;
    case 'move':
      return <MoveBatchDialog batch={dialog.batch} onClose={close} />;
    case 'remove':
      return <RemoveBatch batch={dialog.batch} />;
  }
}
