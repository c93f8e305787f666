import {
  describeBatchWork,
  describeEarlier,
  describeListOrigin,
  formatBatchPercent,
  formatBatchProgress,
  formatCount,
  itemNoun,
  listBatchWarnings,
  plural,
} from '@lull/core/internal/contract';
import type { Batch } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { ActionMenu } from '../../ui/menu.tsx';
import { ActionsCell, RowButton, Table } from '../../ui/table.tsx';
import { useFrozenRows } from '../../ui/use-frozen-rows.ts';
import { useBatchActions } from './batch-actions.ts';
import { BatchBar, BatchMark, useBatchWait } from './batch-progress.tsx';
import { describeProblems } from './problem-words.ts';

const COLUMNS = { Batch: 'pl-4', State: 'px-2', Done: 'w-[32%] px-2', Actions: 'w-11' };

function Note({ batch }: { batch: Batch }): ReactNode {
  const { warning, problemCount, state, earlier, counts } = batch;
  const { waitingFor } = useBatchWait(batch);
  const problems = [
    problemCount > 0 && describeProblems(batch, itemNoun(batch.spec)),
    counts.cancelled > 0 && `${plural(counts.cancelled, itemNoun(batch.spec))} cancelled`,
    earlier > 0 && describeEarlier(earlier, itemNoun(batch.spec)),
    ...listBatchWarnings(batch),
  ]
    .filter(Boolean)
    .join(' · ');
  const note = warning ?? (describeBatchWork(batch, state === 'paused' ? null : waitingFor) || problems);
  const tone = warning !== null || note === problems ? 'text-warning' : 'text-muted';
  return (
    <p title={note} className={`h-4.5 truncate text-small tabular-nums ${tone}`}>
      {note}
    </p>
  );
}

function Row({ batch }: { batch: Batch }): ReactNode {
  const { name, spec, counts } = batch;
  const origin = spec.from === undefined ? batch.folder : describeListOrigin(spec.from);
  const { main, retry, others } = useBatchActions(batch);
  return (
    <tr className="relative h-13 grid-cols-[minmax(0,1fr)_minmax(0,1fr)_2.75rem] items-center gap-y-1 border-b hover:bg-sunken phone:grid phone:h-auto phone:py-2">
      <th scope="row" className="pr-2 pl-4 font-normal">
        <RowButton title={origin} onClick={() => goTo('Batches', { batch: name })}>
          {name}
        </RowButton>
        <p className="truncate text-small text-muted">{origin}</p>
      </th>
      <td className="px-2">
        <BatchMark batch={batch} />
        <Note batch={batch} />
      </td>
      <td className="px-2 phone:order-last phone:col-span-3 phone:px-4">
        <div className="mb-1 flex gap-2 whitespace-nowrap tabular-nums">
          <span className="mr-auto">{formatBatchProgress(batch)}</span>{' '}
          {counts.failed > 0 && (
            <button
              type="button"
              onClick={() => goTo('Batches', { batch: name, jobState: 'failed' })}
              className="relative rounded-xs text-danger underline decoration-current/40 underline-offset-3 hover:decoration-current"
            >
              {formatCount(counts.failed)} failed
            </button>
          )}
          <span className="text-muted empty:hidden @max-xl:hidden">{formatBatchPercent(batch)}</span>
        </div>
        <BatchBar batch={batch} />
      </td>
      <ActionsCell>
        <ActionMenu name={name} actions={[main, retry, ...others].filter((each) => each !== null)} />
      </ActionsCell>
    </tr>
  );
}

export function BatchTable({ batches }: { batches: Batch[] }): ReactNode {
  const { rows, hasLeft, containerProps } = useFrozenRows(batches);
  return (
    <Table label="Batches" columns={COLUMNS} headClassName="phone:sr-only" {...containerProps}>
      {rows.map((batch) => !hasLeft(batch) && <Row key={batch.id} batch={batch} />)}
    </Table>
  );
}
