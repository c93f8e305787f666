import { describeTimingInZone, formatDuration } from '@lull/core/internal/contract';
import type { Schedule } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { None } from '../../ui/layout.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { ActionsCell, RowButton, Table } from '../../ui/table.tsx';
import { DueIn } from './next-runs.tsx';
import { RecentRuns } from './recent-runs.tsx';
import { useScheduleActions } from './schedule-actions.ts';
import { ScheduleMark } from './schedule-mark.tsx';
import { describeWait, hasSince } from './timing-words.ts';

const COLUMNS = {
  Schedule: 'pl-4 @xl:w-[24%]',
  State: 'w-24 px-2',
  Timing: 'truncate px-2 @max-xl:hidden',
  'Next run': 'w-28 truncate px-2 text-right @4xl:w-48',
  'Recent runs': 'w-32 pl-5 @max-2xl:hidden',
  'Last took': 'w-18 px-2 text-right tabular-nums @max-3xl:hidden',
  Actions: 'w-10',
};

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

function Row({ schedule }: { schedule: Schedule }): ReactNode {
  const { name, recent, lastError, runs, waiting } = schedule;
  const timing = describeTimingInZone(schedule);
  const wait = waiting && `Waiting for ${waiting.waitingFor}`;
  const actions = useScheduleActions(schedule);
  const tookMs = recent.find((run) => run.tookMs !== null)?.tookMs ?? null;
  return (
    <tr className="relative h-7.5 border-b hover:bg-sunken">
      <th scope="row" className="pr-2 pl-4 font-medium">
        <RowButton
          title={[timing, runs, wait, lastError].filter(Boolean).join('\n')}
          onClick={() => goTo('Schedules', { schedule: name })}
        >
          {name}
        </RowButton>
      </th>
      <td className="px-2">
        <ScheduleMark schedule={schedule} />
      </td>
      <td className={COLUMNS.Timing}>
        {timing}
        {lastError && <span className="ml-1 text-small text-danger">{lastError}</span>}
        {wait && <p className="truncate pb-0.5 text-small text-warning">{wait}</p>}
      </td>
      <td className={COLUMNS['Next run']}>
        <NextRun schedule={schedule} />
      </td>
      <td className={COLUMNS['Recent runs']}>
        <RecentRuns recent={recent} zone={schedule.zone} />
      </td>
      <td className={COLUMNS['Last took']}>{tookMs === null ? <None /> : formatDuration(tookMs)}</td>
      <ActionsCell>
        <ActionMenu name={name} actions={Object.values(actions)} />
      </ActionsCell>
    </tr>
  );
}

export function ScheduleTable({ schedules }: { schedules: Schedule[] }): ReactNode {
  return (
    <Table label="Schedules" columns={COLUMNS}>
      {schedules.map((schedule) => (
        <Row key={schedule.id} schedule={schedule} />
      ))}
    </Table>
  );
}
