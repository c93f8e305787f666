import {
  describeSlowdown,
  describeTimingInZone,
  formatDuration,
  formatRatio,
} from '@lull/core/internal/contract';
import type { Schedule, ScheduleSort } from '@lull/core/internal/contract';
import { TrendingUp } from 'lucide-react';
import { useId } from 'react';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { None } from '../../ui/layout.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { ActionsCell, RowButton, Table } from '../../ui/table.tsx';
import { useArrivalFocus } from '../../ui/use-arrival-focus.ts';
import { useFrozenRows } from '../../ui/use-frozen-rows.ts';
import { DueIn } from './next-runs.tsx';
import { RecentRuns } from './recent-runs.tsx';
import { useScheduleActions } from './schedule-actions.ts';
import { ScheduleMark } from './schedule-mark.tsx';
import { describeWait, hasSince } from './timing-words.ts';
import { focusRow, useRowKeys } from './use-row-keys.ts';
import type { ScheduleSelection } from './use-selection.ts';

/** A narrow list has room for one figure, which is the one that it is sorted by. */
function columnsFor(sort: ScheduleSort, anySlowed: boolean): Record<string, string> {
  const isByLength = sort === 'duration' || sort === 'slowdown';
  const figure = 'px-2 text-right tabular-nums';
  return {
    Select: 'w-8 pl-4',
    Schedule: 'px-2 @3xl:w-[21%]',
    Health: 'w-24 px-2 phone:w-12 phone:px-1',
    Timing: 'truncate px-2 @max-xl:hidden',
    'Next run': `w-22 truncate px-2 text-right @xl:w-28 @5xl:w-44 ${isByLength ? '@max-2xl:hidden' : ''}`,
    'Recent runs': 'w-32 pl-5 @max-3xl:hidden',
    Usual: `w-18 ${figure} ${sort === 'duration' ? '' : '@max-4xl:hidden'}`,
    Slowed: `w-18 ${figure} ${sort === 'slowdown' ? '' : anySlowed ? '@max-2xl:hidden' : 'hidden'}`,
    Actions: 'w-10',
  };
}

function NextRun({ schedule }: { schedule: Schedule }): ReactNode {
  const { state, nextAt, timings, waiting, gapEndsAt } = schedule;
  if (waiting) return <span className="text-warning">Waiting</span>;
  if (nextAt) return <DueIn time={nextAt} zone={schedule.zone} />;
  if (state === 'active' && gapEndsAt && !hasSince(timings))
    return (
      <span className="text-muted">
        <DueIn time={gapEndsAt} zone={schedule.zone} /> or later
      </span>
    );
  const words = hasSince(timings) ? 'After this run' : describeWait(timings);
  return state === 'active' && words ? <span className="text-muted">{words}</span> : <None />;
}

function Slowed({ slowdown }: Pick<Schedule, 'slowdown'>): ReactNode {
  if (!slowdown) return <None />;
  const words = `Takes ${describeSlowdown(slowdown)}`;
  return (
    <span title={words} className="relative flex items-center justify-end gap-1 text-warning">
      <TrendingUp />
      <span aria-hidden>{formatRatio(slowdown.ratio)}×</span>
      <span className="sr-only">{words}</span>
    </span>
  );
}

interface RowProps {
  schedule: Schedule;
  columns: Record<string, string>;
  isSelected: boolean;
  /** It is no longer on this page, and stays only so that rows do not move under the pointer. */
  hasLeft: boolean;
  onTick: (id: number, isRange: boolean) => void;
}

function Row({ schedule, columns, isSelected, hasLeft, onTick }: RowProps): ReactNode {
  const { id, name, recent, lastError, runs, waiting, usual, slowdown } = schedule;
  const timing = describeTimingInZone(schedule);
  const labelId = useId();
  const wait = waiting && `Waiting for ${waiting.waitingFor}`;
  const actions = useScheduleActions(schedule);
  return (
    <tr
      aria-labelledby={`${labelId}-name ${labelId}-health`}
      inert={hasLeft}
      className={`relative isolate h-7.5 border-b inert:opacity-45 ${isSelected ? 'bg-selected' : 'hover:bg-sunken'}`}
    >
      <td className="p-0">
        <label className="relative z-1 flex h-7 items-center pl-4">
          <input
            type="checkbox"
            tabIndex={-1}
            aria-label={`Select ${name}`}
            checked={isSelected}
            onChange={({ nativeEvent }) =>
              onTick(id, nativeEvent instanceof MouseEvent && nativeEvent.shiftKey)
            }
            className="accent-active"
          />
        </label>
      </td>
      <th id={`${labelId}-name`} scope="row" className="px-2 font-medium">
        <RowButton
          title={[timing, runs, wait, lastError].filter(Boolean).join('\n')}
          onClick={() => goTo('Schedules', { schedule: name })}
        >
          {name}
        </RowButton>
      </th>
      <td id={`${labelId}-health`} className="px-2 phone:pl-4 phone:[&_span_span]:sr-only">
        <ScheduleMark schedule={schedule} />
      </td>
      <td className={columns.Timing}>
        {timing}
        {lastError && <span className="ml-1 text-small text-danger">{lastError}</span>}
        {wait && <p className="truncate pb-0.5 text-small text-warning">{wait}</p>}
      </td>
      <td className={columns['Next run']}>
        <NextRun schedule={schedule} />
      </td>
      <td className={columns['Recent runs']}>
        <RecentRuns recent={recent} zone={schedule.zone} />
      </td>
      <td className={columns.Usual}>
        {usual.durationMs === null ? <None /> : formatDuration(usual.durationMs)}
      </td>
      <td className={columns.Slowed}>
        <Slowed slowdown={slowdown} />
      </td>
      <ActionsCell>
        <ActionMenu name={name} actions={Object.values(actions)} />
      </ActionsCell>
    </tr>
  );
}

function SelectAll({
  selection: { picked, matching, only, selectAll },
}: {
  selection: ScheduleSelection;
}): ReactNode {
  return (
    <input
      type="checkbox"
      aria-label="Select all matching schedules"
      checked={picked.length > 0 && picked.length === matching}
      ref={(box) => {
        if (box) box.indeterminate = picked.length > 0 && picked.length < matching;
      }}
      onChange={() => (picked.length > 0 ? only([]) : selectAll())}
      className="block accent-active"
    />
  );
}

interface Props {
  schedules: Schedule[];
  sort: ScheduleSort;
  selection: ScheduleSelection;
}

export function ScheduleTable({ schedules, sort, selection }: Props): ReactNode {
  const { rows, hasLeft, containerProps } = useFrozenRows(schedules);
  const { onTick, onKeyDown } = useRowKeys(
    rows.map(({ id }) => id),
    selection,
  );
  const columns = columnsFor(
    sort,
    rows.some(({ slowdown }) => slowdown),
  );
  // The first row answers the command that asks for this order, so Enter opens it.
  useArrivalFocus(sort === 'slowdown', (screen) => focusRow(screen.querySelector('tbody tr')));
  return (
    <Table
      {...containerProps}
      label="Schedules"
      columns={columns}
      headers={{ Select: <SelectAll selection={selection} /> }}
      onKeyDown={onKeyDown}
    >
      {rows.map((schedule) => (
        <Row
          key={schedule.id}
          schedule={schedule}
          columns={columns}
          isSelected={selection.has(schedule.id)}
          hasLeft={hasLeft(schedule)}
          onTick={onTick}
        />
      ))}
    </Table>
  );
}
