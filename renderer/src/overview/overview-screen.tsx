import { describeAway } from '@lull/core/internal/contract';
import type { Overview } from '@lull/core/internal/contract';
import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { openBatchDialog } from '../batches/opened-dialog.ts';
import { useRead } from '../data/calls.ts';
import { NoSchedules } from '../schedules/no-schedules.tsx';
import { BAND_LOOKS } from '../timeline/backdrop.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import { Button } from '../ui/button.tsx';
import { formatPeriod } from '../ui/calendar.ts';
import { Screen } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { useNow } from '../ui/time.tsx';
import { AttentionList } from './attention-list.tsx';
import { describeLastDay, describeNext, headline } from './headline.ts';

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
      </div>
    </section>
  );
}

function Status({ overview }: { overview: Overview }): ReactNode {
  const now = useNow();
  return (
    <div className="flex flex-col justify-between gap-x-10 gap-y-3.5 border-b p-4 @4xl:flex-row @4xl:items-center">
      <div className="min-w-0 flex-1">
        <h2 className="text-headline font-semibold tracking-tight">{headline(overview)}</h2>
        <p className="text-muted">{describeLastDay(overview.lastDay)}</p>
        {overview.next && (
          <p className="truncate text-muted tabular-nums">{describeNext(overview.next, now)}</p>
        )}
      </div>
      {overview.away && <Away away={overview.away} now={now} />}
    </div>
  );
}

export function OverviewScreen(): ReactNode {
  const query = useRead('overview', {}, { ages: true });
  const drained = Boolean(useRead('idleDrains.list', { limit: 1 }).data?.items.length);
  const newBatch = (
    <Button icon={FolderOpen} onPress={() => openBatchDialog({ type: 'new' })}>
      Work through a folder
    </Button>
  );

  return (
    <Screen title="Overview">
      <Loaded query={query}>
        {(overview) => {
          const scheduled = Object.values(overview.schedules).some((count) => count > 0);
          const used =
            scheduled || overview.attentionCount + overview.lastDay.succeeded + overview.lastDay.failed > 0;
          return (
            <div className="flex min-h-0 flex-1 flex-col overflow-x-hidden overflow-y-auto">
              {used && <Status overview={overview} />}
              <AttentionList overview={overview} />
              {(scheduled || drained) && <Timeline />}
              {!scheduled && <NoSchedules otherStep={newBatch} />}
            </div>
          );
        }}
      </Loaded>
    </Screen>
  );
}
