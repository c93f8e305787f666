import { formatTime } from '@lull/core/internal/contract';
import type { Status } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Facts, Screen, Section } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Elapsed } from '../../ui/time.tsx';
import { Readings, Sources } from '../idle/readings.tsx';
import { WorkersSection } from '../remote/workers-section.tsx';
import { WeekSection } from '../week/week-section.tsx';
import { Checks } from './checks.tsx';
import { EngineLog } from './engine-log.tsx';
import { ProfileFacts } from './profile-facts.tsx';
import { StorageFacts } from './storage-facts.tsx';
import { TimerTable } from './timer-table.tsx';

function EngineFacts({ status: { engine, version } }: { status: Status }): ReactNode {
  const host =
    engine && `${engine.host === 'desktop' ? 'The desktop app' : 'Headless'}, process ${engine.pid}`;
  return (
    <Facts
      facts={{
        Host: host ?? 'None is running',
        'Up for': engine && (
          <>
            <Elapsed from={engine.startedAt} />, since {formatTime(engine.startedAt)}
          </>
        ),
        Version: version,
      }}
    />
  );
}

export function SystemScreen(): ReactNode {
  const status = useRead('status', {});
  const timers = useRead('timers.list', {});
  return (
    <Screen title="System">
      <Loaded query={status}>
        {(data) => (
          <div className="overflow-y-auto">
            <Section title="Engine">
              <EngineFacts status={data} />
            </Section>
            <WeekSection />
            <WorkersSection home={data.home} />
            <Section title="Storage">
              <StorageFacts status={data} />
            </Section>
            <Section title="Health">
              <Checks />
            </Section>
            <Section title="Login profile">
              <ProfileFacts />
            </Section>
            <Section title="Idle time and power">
              <Readings />
            </Section>
            <Section title="Sources of readings">
              <Sources />
            </Section>
            <Section title="Keyed timers">
              <p className="-mt-1.5 mb-2 text-muted">
                The engine runs all of its own periodic work on these timers.
              </p>
              <Loaded query={timers}>
                {(list) => (list.length > 0 ? <TimerTable timers={list} /> : <p>No timer is installed.</p>)}
              </Loaded>
            </Section>
            <Section title="Log">
              <EngineLog />
            </Section>
          </div>
        )}
      </Loaded>
    </Screen>
  );
}
