import { plural } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Link } from '../../ui/link.tsx';
import { BatchTable } from '../batches/batch-table.tsx';

/** More would push the timeline out of the window. */
const MAX_SHOWN = 3;
const MAX_COUNTED = 25;

export function ActiveBatches(): ReactNode {
  const { items = [], next = null } =
    useRead('batches.list', { unfinished: true, limit: MAX_COUNTED }).data ?? {};
  if (items.length === 0) return null;
  const more = items.length - MAX_SHOWN;
  return (
    <section aria-label="Active batches" className="shrink-0">
      <BatchTable batches={items.slice(0, MAX_SHOWN)} />
      {more > 0 && (
        <p className="border-b px-4 py-1.5 text-small text-muted">
          <Link onPress={() => goTo('Batches')}>
            {next === null ? 'And' : 'And over'} {plural(more, 'more active batch', 'more active batches')}
          </Link>
        </p>
      )}
    </section>
  );
}
