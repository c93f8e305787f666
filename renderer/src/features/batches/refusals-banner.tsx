import { itemNoun } from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { batchDialog } from './opened-dialog.ts';
import { Problems } from './problems.tsx';

/** What the batch refused or left out. A refusal leads to the form, where the results can be put elsewhere or may overwrite. */
export function RefusalsBanner({ batch }: { batch: Batch }): ReactNode {
  const problems = <Problems {...batch} noun={itemNoun(batch.spec)} />;
  if (batch.refused === 0) return problems;
  return (
    <div className="flex items-start gap-2 *:first:flex-1">
      {problems}
      <Button className="mt-0.5" onPress={() => batchDialog.set({ type: 'edit', batch })}>
        {batch.inTheWay > 0 ? 'Overwrite or change…' : 'Change the results…'}
      </Button>
    </div>
  );
}
