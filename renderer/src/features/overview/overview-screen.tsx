import { sumCounts, describeAway, describeRecovery } from '@lull/core/internal/contract';
import type { Status as EngineStatus, Overview } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { formatPeriod } from '../../ui/calendar.ts';
import { Screen } from '../../ui/layout.tsx';
import { Link } from '../../ui/link.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useNow } from '../../ui/time.tsx';
import { Outages } from '../remote/outages.tsx';
import { BAND_LOOKS } from '../timeline/backdrop.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import { ActiveBatches } from './active-batches.tsx';
import { AttentionList } from './attention-list.tsx';
import { FirstRun } from './first-run.tsx';
import { GettingStarted } from './getting-started.tsx';
import { describeLastDay, describeNext, headline } from './headline.ts';
import { HungMounts } from './hung-mounts.tsx';
import { useAttentionCount } from './use-attention-count.ts';

/** The result of the recovery that followed a crash. */
function Recovered({ since }: { since: string }): ReactNode {
  const recent = useRead('recoveries.list', { limit: 10 }).data?.items;
  const recovery = recent?.find(({ afterCrash, at }) => afterCrash && at >= since);
  return (
    <p>
      {recovery && describeRecovery(recovery)} <Link onPress={() => goTo('Recovery')}>Details</Link>
    </p>
  );
}

function Away({ away, now }: { away: NonNullable<Overview['away']>; now: number }): ReactNode {
  const { icon: Icon, style } = BAND_LOOKS[away.cause];
  return (
    <section aria-label="While you were away" className="flex items-start gap-3 @4xl:w-108">
      <span className={`hatched mt-0.5 rounded-lg border border-current/25 p-2.5 ${style}`}>
        <Icon className="size-4.5!" />
      </span>
      <div>
        <div className="flex flex-wrap items-baseline gap-x-2">
          <h3 className="font-semibold">While you were away</h3>
          <span className="text-small text-muted">{formatPeriod(away.from, away.to, now)}</span>
        </div>
        <p className="whitespace-pre-line">{describeAway(away).replace('. ', '.\n')}</p>
        {away.cause === 'crashed' && <Recovered since={away.from} />}
      </div>
    </section>
  );
}

function Status({ overview }: { overview: Overview }): ReactNode {
  const now = useNow();
  const attentionCount = useAttentionCount(overview);
  return (
    <div className="flex flex-col justify-between gap-x-10 gap-y-3.5 border-b p-4 @4xl:flex-row @4xl:items-center">
      <div className="min-w-0 flex-1">
        <h2 className="text-headline font-semibold tracking-tight">
          {headline({ ...overview, attentionCount })}
        </h2>
        <p className="text-muted">{describeLastDay(overview.lastDay)}</p>
        {overview.next && <p className="truncate text-muted">{describeNext(overview.next, now)}</p>}
      </div>
      {overview.away && <Away away={overview.away} now={now} />}
    </div>
  );
}

function Summary({ overview, status }: { overview: Overview; status: EngineStatus }): ReactNode {
  const drained = Boolean(useRead('idleDrains.list', { limit: 1 }).data?.items.length);
  const scheduled = Object.values(overview.schedules).some((count) => count > 0);
  const used = scheduled || sumCounts(status.jobs) > 0;
  return (
    <div className="flex min-h-0 flex-1 flex-col overflow-x-hidden overflow-y-auto">
      {used && <Status overview={overview} />}
      <Outages />
      <HungMounts mounts={status.hungMounts} />
      <AttentionList overview={overview} />
      <ActiveBatches />
      {(scheduled || drained) && <Timeline />}
      {!scheduled && (
        <div className="m-auto flex w-full max-w-140 flex-col gap-8 p-6">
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
        {(summary) => (
          <Loaded query={status}>{(engine) => <Summary overview={summary} status={engine} />}</Loaded>
        )}
      </Loaded>
    </Screen>
  );
}
