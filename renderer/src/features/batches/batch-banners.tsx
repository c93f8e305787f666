import { describeEarlier, itemNoun, plural } from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { batchDialog } from './opened-dialog.ts';

/** What keeps a batch from being done, each with the way to mend it. */
export function BatchBanners({ batch }: { batch: Batch }): ReactNode {
  const { health, warning, halt } = batch;
  const earlier = batch.earlier - batch.redoing;
  const banner = (text: string, label: string, type: 'edit' | 'move' | 'redo'): ReactNode => (
    <div className="flex items-start gap-2 *:first:flex-1">
      <Warnings warnings={[text]} />
      <Button className="mt-0.5" onPress={() => batchDialog.set({ type, batch })}>
        {label}
      </Button>
    </div>
  );
  const missing = 'Its folder is not there. Bring it back or connect its drive, or say where it has moved.';
  return (
    <>
      {health === 'folder-missing' && banner(missing, 'Change folder…', 'move')}
      {warning && (halt ? <Warnings warnings={[warning]} /> : banner(warning, 'Leave files out…', 'edit'))}
      {earlier > 0 &&
        banner(
          `${describeEarlier(earlier, itemNoun(batch.spec))}.`,
          `Redo ${plural(earlier, itemNoun(batch.spec))}…`,
          'redo',
        )}
    </>
  );
}
