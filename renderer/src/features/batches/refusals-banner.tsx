import { describeRefused, itemNoun } from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { batchDialog } from './opened-dialog.ts';

/** Leads to the form, where the results can be put elsewhere or may overwrite. */
export function RefusalsBanner({ batch }: { batch: Batch }): ReactNode {
  if (batch.refused === 0) return null;
  return (
    <div className="flex items-start gap-2 *:first:flex-1">
      <Warnings warnings={[describeRefused(batch.refused, itemNoun(batch.spec))]} />
      <Button className="mt-0.5" onPress={() => batchDialog.set({ type: 'edit', batch })}>
        {batch.inTheWay > 0 ? 'Overwrite or change…' : 'Change the results…'}
      </Button>
    </div>
  );
}
