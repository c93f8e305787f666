import {
  describeCause,
  describeMakeUps,
  formatPeriod,
  formatStillMissed,
  rangeState,
  REASON_WORDS,
} from '@lull/core/internal/contract';
import type { MissedRange, RangeState } from '@lull/core/internal/contract';
import { Check, Circle, CircleCheck, CircleDashed, CircleMinus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';
import { Table } from '../../ui/table.tsx';
import type { FrozenRows } from '../../ui/use-frozen-rows.ts';
import { RangeActions } from './range-actions.tsx';

const COLUMNS = {
  Schedule: 'pl-4',
  Missed: 'w-18 pr-4 text-right',
  Why: 'px-2',
  State: 'w-40 px-2',
  Actions: 'w-51',
};

const LOOKS: Record<RangeState, LabelledLook> = {
  open: { icon: Circle, tone: 'warning', label: 'Open' },
  acknowledged: { icon: Check, tone: 'muted', label: 'Acknowledged' },
  expected: { icon: CircleMinus, tone: 'muted', label: 'Expected' },
  'making-up': { icon: CircleDashed, tone: 'active', label: 'Making up' },
  'made-up': { icon: CircleCheck, tone: 'success', label: 'Made up' },
};

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'center' });
}

interface RowProps {
  listed: MissedRange;
  /** It no longer matches the filter, and is shown only so that the rows below stay where they are. */
  left: boolean;
  highlighted: boolean;
  now: number;
}

function Row({ listed, left, highlighted, now }: RowProps): ReactNode {
  const reread = useRead('missed.list', { upToId: listed.id, limit: 1 }, { enabled: left }).data?.items[0];
  const range = left && reread?.id === listed.id ? reread : listed;
  const { schedule, first, last, reason, cause, makeUps } = range;
  const words = [describeCause(cause), REASON_WORDS[reason]];
  // That Lull was running explains no miss, so the reason then comes first.
  const [why, detail] = cause === null ? words.toReversed() : words;
  const period = formatPeriod(first, last, now, range.zone);
  return (
    <tr
      ref={highlighted ? reveal : undefined}
      aria-current={highlighted}
      className={`h-12 grid-cols-[minmax(0,1fr)_auto] items-center border-b @max-2xl:grid @max-2xl:h-auto @max-2xl:pb-2 ${highlighted ? 'bg-selected' : 'hover:bg-sunken'}`}
    >
      <th scope="row" className="py-1 pr-2 pl-4 font-normal">
        <button
          type="button"
          onClick={() => goTo('Schedules', { schedule })}
          className="block max-w-full truncate rounded-xs font-medium decoration-edge underline-offset-3 hover:underline"
        >
          {schedule}
        </button>
        <p className="text-small whitespace-normal text-muted tabular-nums">{period}</p>
      </th>
      <td className="pr-4 text-right font-medium whitespace-normal tabular-nums after:font-normal after:text-muted @max-2xl:after:content-['_missed']">
        {formatStillMissed(range)}
      </td>
      <td className="px-2 py-1 whitespace-normal @max-2xl:pl-4">
        <p>{why}</p>
        <p className="text-small text-muted">{detail}</p>
      </td>
      <td className="px-2 @max-2xl:pr-4">
        <Mark {...LOOKS[rangeState(range)]} />
        <p
          className={`pl-5 text-small whitespace-normal ${makeUps.failed > 0 ? 'text-danger' : 'text-muted'}`}
        >
          {describeMakeUps(range)}
        </p>
      </td>
      <td className="col-span-2 pr-4">
        <RangeActions range={range} />
      </td>
    </tr>
  );
}

interface Props extends FrozenRows<MissedRange> {
  /** The range that a link led to. */
  highlightedId: number | undefined;
  now: number;
}

export function MissedTable({ rows, hasLeft, containerProps, highlightedId, now }: Props): ReactNode {
  return (
    <Table label="Missed runs" columns={COLUMNS} headClassName="@max-2xl:hidden" {...containerProps}>
      {rows.map((range) => (
        <Row
          key={range.id}
          listed={range}
          left={hasLeft(range)}
          highlighted={range.id === highlightedId}
          now={now}
        />
      ))}
    </Table>
  );
}
