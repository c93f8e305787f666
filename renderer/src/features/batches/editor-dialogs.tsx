import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { useDiscardGuard } from '../../ui/discard-guard.tsx';
import { createKeptState, useKeptState } from '../../ui/kept-state.ts';
import { useSharedState } from '../../ui/shared-state.ts';
import { batchDraftOf, BLANK_BATCH, readBatch, withSource } from './batch-draft.ts';
import { BatchForm } from './batch-form.tsx';

/** Kept outside the dialog, so that closing it loses nothing that was typed. */
const savedDraft = createKeptState('new batch', BLANK_BATCH);

export function proposeFolder(folder: string): void {
  savedDraft.set({ ...savedDraft.get(), source: 'folder', folder });
}

export function proposePaste(): void {
  savedDraft.set(withSource(savedDraft.get(), 'paste'));
}

export function NewBatchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const draft = useSharedState(savedDraft);
  function onStarted({ name }: Batch): void {
    savedDraft.set(BLANK_BATCH);
    onClose();
    goTo('Batches', { batch: name });
  }
  return (
    <Dialog width="double" title="New batch" onClose={onClose}>
      <BatchForm draft={draft} setDraft={savedDraft.set} onStarted={onStarted} onClose={onClose} />
    </Dialog>
  );
}

export function EditBatchDialog({ batch, onClose }: { batch: Batch; onClose: () => void }): ReactNode {
  const [draft, setDraft] = useKeptState(`edited batch ${batch.name}`, batchDraftOf(batch));
  const { close, question } = useDiscardGuard(
    JSON.stringify(draft) !== JSON.stringify(batchDraftOf(batch)),
    onClose,
  );
  return (
    <Dialog width="double" title={`Edit ${batch.name}`} onClose={close}>
      <BatchForm
        opened={readBatch(batchDraftOf(batch)).spec}
        draft={draft}
        setDraft={setDraft}
        onStarted={onClose}
        onClose={close}
      />
      {question}
    </Dialog>
  );
}
