import { formatDuration } from '@lull/core/internal/contract';
import type { Schedule } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { None } from '../../ui/layout.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { Relative } from '../../ui/time.tsx';
import { RecentRuns } from './recent-runs.tsx';
import { useScheduleActions } from './schedule-actions.ts';
import { ScheduleMark } from './schedule-mark.tsx';

const TIMING = 'truncate px-2 @max-xl:hidden';
const RECENT = 'w-32 pl-5 @max-2xl:hidden';
const TOOK = 'w-18 px-2 text-right tabular-nums @max-3xl:hidden';

function Row({ schedule }: { schedule: Schedule }): ReactNode {
  const { name, timing, tz, nextAt, recent, lastError, runs } = schedule;
  const actions = useScheduleActions(schedule);
  const tookMs = recent.find((run) => run.tookMs !== null)?.tookMs ?? null;
  return (
    <tr className="relative h-7.5 border-b hover:bg-sunken">
      <th scope="row" className="pr-2 pl-4 font-medium">
        <button
          type="button"
          title={[timing, runs, lastError].filter(Boolean).join('\n')}
          onClick={() => goTo('Schedules', { schedule: name })}
          className="block max-w-full truncate outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-active focus-visible:after:outline-2"
        >
          {name}
        </button>
      </th>
      <td className="px-2">
        <ScheduleMark schedule={schedule} />
      </td>
      <td className={TIMING}>
        {timing} {tz && <span className="text-small text-muted">{tz}</span>}
        {lastError && <span className="ml-1 text-small text-danger">{lastError}</span>}
      </td>
      <td className="px-2 text-right">{nextAt ? <Relative time={nextAt} /> : <None />}</td>
      <td className={RECENT}>
        <RecentRuns recent={recent} />
      </td>
      <td className={TOOK}>{tookMs === null ? <None /> : formatDuration(tookMs)}</td>
      <td className="px-2">
        <div className="relative flex justify-end">
          <ActionMenu label={`Actions for ${name}`} actions={Object.values(actions)} />
        </div>
      </td>
    </tr>
  );
}

export function ScheduleTable({ schedules }: { schedules: Schedule[] }): ReactNode {
  return (
    <div className="min-h-0 flex-1 scroll-pt-7.5 overflow-y-auto">
      <table aria-label="Schedules" className="w-full table-fixed text-left whitespace-nowrap">
        <thead className="sticky top-0 z-1 bg-surface text-small text-muted shadow-[inset_0_-1px_var(--color-line)]">
          <tr className="h-7.5 *:font-medium">
            <th className="pl-4 @xl:w-[24%]">Schedule</th>
            <th className="w-24 px-2">State</th>
            <th className={TIMING}>Timing</th>
            <th className="w-24 px-2 text-right">Next run</th>
            <th className={RECENT}>Recent runs</th>
            <th className={TOOK}>Last took</th>
            <th className="w-10">
              <span className="sr-only">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {schedules.map((schedule) => (
            <Row key={schedule.id} schedule={schedule} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
