import { formatCount } from '@lull/core/internal/contract';
import type { ScheduleDetail } from '@lull/core/internal/contract';
import { CalendarOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { describeNeeds } from '../../job-form/need-draft.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Button } from '../../ui/button.tsx';
import { Code, Facts, Screen } from '../../ui/layout.tsx';
import { Link } from '../../ui/link.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Relative } from '../../ui/time.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { JobBrowser } from '../jobs/job-browser.tsx';
import { LoginReminder } from '../settings/start-at-login.tsx';
import { LatestFailure } from './latest-failure.tsx';
import { NextRuns } from './next-runs.tsx';
import { useScheduleActions } from './schedule-actions.ts';
import { ScheduleMark } from './schedule-mark.tsx';
import { describePolicies } from './wording.ts';

function Actions({ schedule }: { schedule: ScheduleDetail }): ReactNode {
  const { runNow, toggle, edit, ...others } = useScheduleActions(schedule);
  return (
    <>
      {[toggle, edit].map(({ label, icon, run }, index) => (
        <Button key={index} icon={icon} aria-label={label} onPress={run}>
          <span className="@max-xl:hidden">{label}</span>
        </Button>
      ))}
      <Button variant="primary" icon={runNow.icon} onPress={runNow.run}>
        {runNow.label}
      </Button>
      <ActionMenu name={schedule.name} actions={Object.values(others)} />
    </>
  );
}

function About({ schedule }: { schedule: ScheduleDetail }): ReactNode {
  const {
    name,
    timing,
    cron,
    zone,
    tz,
    runs,
    queue,
    source,
    fired,
    missed,
    madeUp,
    lastSuccessAt,
    lastError,
    upcoming,
    state,
  } = schedule;
  const missedWords = `${formatCount(missed - madeUp)} missed`;
  return (
    <section
      aria-label="About the schedule"
      className="grid max-h-[52%] shrink-0 gap-x-10 gap-y-3 overflow-y-auto border-b px-4 py-3 @2xl:grid-cols-[minmax(0,1fr)_15rem]"
    >
      <div className="flex flex-col gap-2">
        <div className="flex flex-wrap items-center gap-x-3">
          <h2 className="font-semibold">{timing}</h2>
          <span className="text-muted">
            <Code>{cron}</Code>
          </span>
          <ScheduleMark schedule={schedule} />
        </div>
        {lastError && (
          <p className="rounded-md bg-danger-wash px-2.5 py-1.5 wrap-anywhere text-danger">{lastError}</p>
        )}
        <LatestFailure schedule={schedule} />
        <Warnings warnings={schedule.warnings} />
        <Facts
          facts={{
            Runs: (
              <>
                <Code>{runs}</Code> <span className="text-muted">in {queue}</span>
              </>
            ),
            'Waits for': describeNeeds(schedule.job?.needs),
            'Needs throughout': describeNeeds(schedule.job?.while),
            Zone: tz ?? `${zone}, following this machine`,
            ...describePolicies(schedule),
            'Declared by': source,
            'Last success': lastSuccessAt ? <Relative time={lastSuccessAt} /> : 'None yet',
            'So far': (
              <>
                {formatCount(fired)} fired,{' '}
                {missed > 0 ? (
                  <Link onPress={() => goTo('Missed', { schedule: name })}>{missedWords}</Link>
                ) : (
                  missedWords
                )}
                {madeUp > 0 && `, ${formatCount(madeUp)} made up`}
              </>
            ),
          }}
        />
      </div>
      <div>
        <h3 className="mb-2 font-semibold">Next runs</h3>
        {state === 'active' && <NextRuns times={upcoming} zone={zone} />}
        <p className="text-muted">
          {state === 'active' && upcoming.length === 0 && 'When the machine next starts.'}
          {state === 'paused' && 'None until it is resumed.'}
          {state === 'broken' && 'None until its timing is corrected.'}
        </p>
        {state === 'active' && <LoginReminder />}
      </div>
    </section>
  );
}

export function SchedulePage({ name }: { name: string }): ReactNode {
  const query = useRead('schedules.get', { name });
  const back = { label: 'All schedules', onPress: () => goTo('Schedules') };
  const removed = (
    <Empty
      icon={CalendarOff}
      title="This schedule has been removed"
      action={<Button onPress={() => goTo('Queues', { schedule: name })}>Show its jobs</Button>}
    />
  );
  return (
    <Screen title={name} back={back} actions={query.isSuccess && <Actions schedule={query.data} />}>
      <Loaded query={query} notFound={removed}>
        {(schedule) => (
          <>
            <About schedule={schedule} />
            <JobBrowser schedule={name} afterId={schedule.jobsAfterId || undefined} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}
