import { formatBatchPace, formatBatchProgress, formatCount, plural } from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { ActionMenu } from '../../ui/menu.tsx';
import { useFrozenRows } from '../../ui/use-frozen-rows.ts';
import { useBatchActions } from './batch-actions.ts';
import { BatchBar, BatchMark, useBatchWait } from './batch-progress.tsx';

function Note({ batch }: { batch: Batch }): ReactNode {
  const { warning, problemCount, state } = batch;
  const { waitingFor } = useBatchWait(batch);
  const problems = problemCount > 0 ? `${plural(problemCount, 'path')} could not be processed` : '';
  const waits = waitingFor && state !== 'paused' ? `Waiting for ${waitingFor}` : '';
  const note = warning ?? (waits || formatBatchPace(batch) || problems);
  const tone = warning !== null || note === problems ? 'text-warning' : 'text-muted';
  return (
    <p title={note} className={`h-4.5 truncate text-small tabular-nums ${tone}`}>
      {note}
    </p>
  );
}

function Row({ batch }: { batch: Batch }): ReactNode {
  const { name, folder, counts } = batch;
  const { main, retry, others } = useBatchActions(batch);
  return (
    <tr className="relative h-13 border-b hover:bg-sunken">
      <th scope="row" className="pr-2 pl-4 font-normal">
        <button
          type="button"
          title={folder}
          onClick={() => goTo('Batches', { batch: name })}
          className="block max-w-full truncate font-medium outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-active focus-visible:after:outline-2"
        >
          {name}
        </button>
        <p className="truncate text-small text-muted">{folder}</p>
      </th>
      <td className="px-2">
        <BatchMark batch={batch} />
        <Note batch={batch} />
      </td>
      <td className="px-2">
        <div className="mb-1 flex justify-between gap-2 tabular-nums">
          {formatBatchProgress(batch)}{' '}
          {counts.failed > 0 && (
            <button
              type="button"
              onClick={() => goTo('Batches', { batch: name, jobState: 'failed' })}
              className="relative rounded-xs text-danger underline decoration-current/40 underline-offset-3 hover:decoration-current"
            >
              {formatCount(counts.failed)} failed
            </button>
          )}
        </div>
        <BatchBar batch={batch} />
      </td>
      <td className="px-2">
        <div className="relative flex justify-end">
          <ActionMenu label={`Actions for ${name}`} actions={[main, ...(retry ? [retry] : []), ...others]} />
        </div>
      </td>
    </tr>
  );
}

export function BatchTable({ batches }: { batches: Batch[] }): ReactNode {
  const { rows, hasLeft, containerProps } = useFrozenRows(batches);
  return (
    <div className="min-h-0 flex-1 scroll-pt-7.5 overflow-y-auto">
      <table
        aria-label="Batches"
        className="w-full table-fixed text-left whitespace-nowrap"
        {...containerProps}
      >
        <thead className="sticky top-0 z-1 bg-surface text-small text-muted shadow-[inset_0_-1px_var(--color-line)]">
          <tr className="h-7.5 *:font-medium">
            <th className="pl-4">Batch</th>
            <th className="px-2">State</th>
            <th className="w-[32%] px-2">Files</th>
            <th className="w-11">
              <span className="sr-only">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>{rows.map((batch) => !hasLeft(batch) && <Row key={batch.id} batch={batch} />)}</tbody>
      </table>
    </div>
  );
}
