import { sumCounts } from '@lull/core/internal/contract';
import type { Status as EngineStatus, Overview } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Screen } from '../../ui/layout.tsx';
import { Loaded, QueryFallback } from '../../ui/states.tsx';
import { useNow } from '../../ui/time.tsx';
import { LateRuns } from '../receipts/late-runs.tsx';
import { Outages } from '../remote/outages.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import { ActiveBatches } from './active-batches.tsx';
import { AttentionList } from './attention-list.tsx';
import { AwayAccount } from './away-account.tsx';
import { FirstRun } from './first-run.tsx';
import { GettingStarted } from './getting-started.tsx';
import { describeLastDay, describeNext, headline } from './headline.ts';
import { MostSlowed } from './most-slowed.tsx';

function Status({ overview }: { overview: Overview }): ReactNode {
  const now = useNow();
  return (
    <div className="flex flex-col justify-between gap-x-10 gap-y-3.5 border-b p-4 @4xl:flex-row @4xl:items-center">
      <div className="min-w-0 flex-1">
        <h2 className="text-headline font-semibold tracking-tight">{headline(overview)}</h2>
        <p className="text-muted">{describeLastDay(overview.lastDay)}</p>
        {overview.next && <p className="truncate text-muted">{describeNext(overview.next, now)}</p>}
        <MostSlowed />
      </div>
      {overview.away && <AwayAccount away={overview.away} now={now} />}
    </div>
  );
}

function Summary({ overview, status }: { overview: Overview; status: EngineStatus }): ReactNode {
  const drained = Boolean(useRead('idleDrains.list', { limit: 1 }).data?.items.length);
  const scheduleCount = Object.values(overview.schedules).reduce((sum, count) => sum + count);
  const scheduled = scheduleCount > 0;
  const used = scheduled || sumCounts(status.jobs) > 0;
  return (
    <div className="flex min-h-0 flex-1 flex-col overflow-x-hidden overflow-y-auto">
      {used && <Status overview={overview} />}
      <Outages />
      <AttentionList overview={overview} />
      <ActiveBatches />
      {(scheduled || drained) && <Timeline scheduleCount={scheduleCount} />}
      {!scheduled && (
        <div className="m-auto flex w-full max-w-140 flex-col gap-8 p-6 phone:p-4">
          {!used && <FirstRun home={status.home} />}
          <GettingStarted />
        </div>
      )}
    </div>
  );
}

export function OverviewScreen(): ReactNode {
  const overview = useRead('overview', {}, { ages: true });
  const status = useRead('status', {});
  return (
    <Screen title="Overview">
      <Loaded query={overview}>
        {(summary) =>
          status.data ? <Summary overview={summary} status={status.data} /> : <QueryFallback query={status} />
        }
      </Loaded>
      <LateRuns />
    </Screen>
  );
}
