import { describeAway, describeRecovery, formatPeriod } from '@lull/core/internal/contract';
import type { Away } from '@lull/core/internal/contract';
import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { call } from '../../data/connection.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { Link } from '../../ui/link.tsx';
import { BAND_LOOKS } from '../timeline/backdrop.tsx';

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

/** Only input counts as looking, because a window can be open all night with nobody at it. */
function useMarkSeen({ seen, to }: Away): void {
  useEffect(() => {
    if (seen) return undefined;
    const listening = new AbortController();
    function mark(): void {
      listening.abort();
      // If this is lost, the next account only starts earlier.
      call('overview.seen', { through: to }).catch(() => {});
    }
    for (const input of ['pointerdown', 'keydown', 'wheel'])
      window.addEventListener(input, mark, { signal: listening.signal, capture: true, passive: true });
    return () => listening.abort();
  }, [seen, to]);
}

export function AwayAccount({ away, now }: { away: Away; now: number }): ReactNode {
  const { icon: Icon, style } = BAND_LOOKS[away.cause];
  useMarkSeen(away);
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
        <p className="whitespace-pre-line">{describeAway(away).join('\n')}</p>
        {away.cause === 'crashed' && <Recovered since={away.from} />}
      </div>
    </section>
  );
}
