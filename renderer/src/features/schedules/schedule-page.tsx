import {
  describeMissed,
  describeTimingInZone,
  formatCount,
  readTimingText,
  zoneNote,
} from '@lull/core/internal/contract';
import type { ScheduleDetail } from '@lull/core/internal/contract';
import { CalendarOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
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
import { History } from './history/history.tsx';
import { jobFacts } from './job-facts.ts';
import { LatestResult } from './latest-result.tsx';
import { NextRuns } from './next-runs.tsx';
import { useScheduleActions } from './schedule-actions.ts';
import { ScheduleMark } from './schedule-mark.tsx';
import { eventsOf, hasCalendar, hasSince } from './timing-words.ts';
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
    timings,
    minGapMs,
    gapEndsAt,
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
  const missedWords = describeMissed(schedule);
  return (
    <section
      aria-label="About the schedule"
      className="grid shrink-0 gap-x-10 gap-y-3 border-b px-4 py-3 @2xl:grid-cols-[minmax(0,1fr)_15rem]"
    >
      <div className="flex flex-col gap-2">
        <div className="flex flex-wrap items-center gap-x-3">
          <h2 className="min-w-0 font-semibold wrap-anywhere">{describeTimingInZone(schedule)}</h2>
          {/* The words of a cron expression can be less exact than it is. Those of other timings are not. */}
          {timings
            .filter(({ text }) => !readTimingText(text))
            .map(({ text }) => (
              <span key={text} className="text-muted">
                <Code>{text}</Code>
              </span>
            ))}
          <ScheduleMark schedule={schedule} inFull />
        </div>
        {lastError && (
          <p className="rounded-md bg-danger-wash px-2.5 py-1.5 wrap-anywhere text-danger">{lastError}</p>
        )}
        <LatestResult schedule={schedule} />
        <Warnings warnings={schedule.warnings} />
        <Facts
          facts={{
            'Last success': lastSuccessAt ? <Relative time={lastSuccessAt} zone={zone} /> : 'None yet',
            'Gap ends': gapEndsAt && <Relative time={gapEndsAt} zone={zone} />,
            Runs: <Code>{runs}</Code>,
            Queue: queue,
            ...jobFacts(schedule.job),
            Zone: tz ?? (hasCalendar(timings) ? `${zone}, following the machine where Lull runs` : null),
            ...describePolicies(schedule),
            'Declared by': source,
            'So far': (
              <>
                {formatCount(fired)} fired,{' '}
                {missed > 0 ? (
                  <Link onPress={() => goTo('Missed', { schedule: name, view: 'all' })}>{missedWords}</Link>
                ) : (
                  missedWords
                )}
                {madeUp > 0 && `, ${formatCount(madeUp)} made up`}
              </>
            ),
          }}
        />
      </div>
      <div className="flex flex-col gap-2">
        <div className="flex flex-wrap items-baseline justify-between gap-x-3">
          <h3 className="font-semibold">Next runs</h3>
          {upcoming.length > 0 && zoneNote(zone) && <span className="text-small text-muted">{zone}</span>}
        </div>
        {state === 'active' && upcoming.length === 0 && hasSince(timings) && (
          <p>Not known until its run has ended.</p>
        )}
        {state === 'active' && (
          <NextRuns
            times={upcoming}
            zone={zone}
            events={eventsOf(timings)}
            timings={timings}
            minGapMs={minGapMs}
          />
        )}
        {state === 'paused' && <p className="text-muted">None until it is resumed.</p>}
        {state === 'broken' && <p className="text-muted">None until its timing is corrected.</p>}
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
          <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
            <About schedule={schedule} />
            <History name={name} />
            <div className="flex min-h-72 flex-1 basis-0 flex-col">
              <JobBrowser schedule={name} afterId={schedule.jobsAfterId || undefined} />
            </div>
          </div>
        )}
      </Loaded>
    </Screen>
  );
}
