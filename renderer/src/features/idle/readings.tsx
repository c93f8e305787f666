import { formatDuration, formatTime, SECOND } from '@lull/core/internal/contract';
import type { IdleReading } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Facts } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';

const POWER_WORDS = { mains: 'Mains', battery: 'Battery' };

function describeIdle({ source, idleMs, locked }: IdleReading): string {
  if (locked) return 'The screen is locked';
  if (source === 'unknown')
    return 'Unknown: Lull cannot tell whether this machine is in use. Drain an idle queue, or give it a maximum wait.';
  const lasted = idleMs >= SECOND && formatDuration(idleMs - (idleMs % SECOND));
  if (source === 'input') return lasted ? `No keyboard or pointer input for ${lasted}` : 'In use';
  return lasted ? `Other programs have used little CPU for ${lasted}` : 'Other programs are busy';
}

export function Readings(): ReactNode {
  const query = useRead('activity', {});
  const notMeasured = <span className="text-muted">Not measured, because no work depends on it</span>;
  return (
    <Loaded query={query}>
      {({ text, idle, power, keepingAwake, pausedUntil }) => (
        <Facts
          facts={{
            Now: text,
            'Paused until': pausedUntil && formatTime(pausedUntil),
            'Idle time': idle ? describeIdle(idle) : notMeasured,
            Power: power ? POWER_WORDS[power] : notMeasured,
            Sleep: keepingAwake ? 'Lull is keeping the machine awake' : 'The machine may sleep',
          }}
        />
      )}
    </Loaded>
  );
}
