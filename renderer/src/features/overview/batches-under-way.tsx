import { countUnfinished } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { BatchTable } from '../batches/batch-table.tsx';
import { useRead } from '../../data/calls.ts';

/** More would push the timeline out of the window. */
const MOST_SHOWN = 3;

export function BatchesUnderWay(): ReactNode {
  const batches = useRead('batches.list', { limit: 25 }).data?.items ?? [];
  const underWay = batches.filter(({ counts }) => countUnfinished(counts) > 0);
  if (underWay.length === 0) return null;
  return (
    <section aria-label="Batches under way" className="shrink-0">
      <BatchTable batches={underWay.slice(0, MOST_SHOWN)} />
    </section>
  );
}
