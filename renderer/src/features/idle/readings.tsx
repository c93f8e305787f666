import { formatDuration, formatTime, SECOND } from '@lull/core/internal/contract';
import type { IdleReading, Inhibitor, ReadingSources } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Facts } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';

const POWER_WORDS = { mains: 'Mains', battery: 'Battery' };

const muted = (text: string): ReactNode => <span className="text-muted">{text}</span>;

function describeIdle({ source, idleMs, locked }: IdleReading): string {
  if (locked) return 'The screen is locked';
  if (source === 'unknown')
    return 'Unknown: Lull cannot tell whether this machine is in use. Drain an idle queue, or give it a maximum wait.';
  const lasted = idleMs >= SECOND && formatDuration(idleMs - (idleMs % SECOND));
  if (source === 'input') return lasted ? `No keyboard or pointer input for ${lasted}` : 'In use';
  return lasted ? `Other programs have used little CPU for ${lasted}` : 'Other programs are busy';
}

function describeInhibitor({ who, why }: Inhibitor): string {
  return `${who ?? 'Another program'}${why ? ` (${why})` : ''}`;
}

function SourceFacts({ sources }: { sources: ReadingSources }): ReactNode {
  const { idle, input, lock, inhibitors, sleep, power, network } = sources;
  const noDesktop = idle.source === 'cpu';
  const unread = (effect: string): ReactNode =>
    muted(noDesktop ? 'No desktop session' : `Cannot be read, so ${effect}`);
  const noInput = noDesktop ? (
    muted('No desktop session, so Lull goes by the CPU')
  ) : (
    <span className="text-warning">{idle.problem ?? 'Cannot be read'}</span>
  );
  const from = (source: string | null): string | null => source && `From ${source}`;
  return (
    <Facts
      facts={{
        Input: from(input) ?? noInput,
        'Screen lock': from(lock) ?? unread('locking does not count as leaving'),
        'Films and calls': from(inhibitors) ?? unread('they do not hold idle work back'),
        Sleep: from(sleep) ?? muted('Noticed only by the gap that it leaves'),
        Power: from(power) ?? muted('Cannot be read, so it counts as mains'),
        'Metered network': from(network) ?? muted('Cannot be read, so jobs that need an unmetered one wait'),
      }}
    />
  );
}

export function Sources(): ReactNode {
  const query = useRead('activity.sources', {}, { ages: true });
  return <Loaded query={query}>{(sources) => <SourceFacts sources={sources} />}</Loaded>;
}

export function Readings(): ReactNode {
  // While a film holds the queues nothing is pushed, and the idle time would stand still.
  const query = useRead('activity', {}, { ages: true });
  const notMeasured = muted('Not measured, because no work depends on it');
  return (
    <Loaded query={query}>
      {({ text, idle, power, keepingAwake, keepAwakeRefusal, pausedUntil }) => (
        <Facts
          facts={{
            Now: text,
            'Paused until': pausedUntil && formatTime(pausedUntil),
            'Idle time': idle ? describeIdle(idle) : notMeasured,
            'Screen kept on by': idle?.inhibitors?.map(describeInhibitor).join(', ') || null,
            Power: power ? POWER_WORDS[power] : notMeasured,
            Sleep: keepAwakeRefusal ? (
              <span className="text-warning">{keepAwakeRefusal}</span>
            ) : keepingAwake ? (
              'Lull is keeping the machine awake'
            ) : (
              'The machine may sleep'
            ),
          }}
        />
      )}
    </Loaded>
  );
}
