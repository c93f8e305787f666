import { countUnfinished } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { BatchTable } from '../batches/batch-table.tsx';

/** More would push the timeline out of the window. */
const MAX_SHOWN = 3;

export function ActiveBatches(): ReactNode {
  const batches = useRead('batches.list', { limit: 25 }).data?.items ?? [];
  const active = batches.filter(({ counts }) => countUnfinished(counts) > 0);
  if (active.length === 0) return null;
  return (
    <section aria-label="Active batches" className="shrink-0">
      <BatchTable batches={active.slice(0, MAX_SHOWN)} />
    </section>
  );
}
