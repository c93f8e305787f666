import { describeWorkerFaults, formatCount, plural, loadOf } from '@lull/core/internal/contract';
import type { Remote, RemoteState } from '@lull/core/internal/contract';
import { CircleCheck, CircleDashed, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { Code, Facts, Section } from '../../ui/layout.tsx';
import { Link } from '../../ui/link.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';
import { Warnings } from '../../ui/warnings.tsx';
import { keyOf, useRemotes } from './use-remotes.ts';
import { WorkerSetup } from './worker-setup.tsx';
import { WorkerTable } from './worker-table.tsx';

const STATES: Record<RemoteState, LabelledLook> = {
  off: { icon: Unplug, tone: 'warning', label: 'No engine is running' },
  connecting: { icon: CircleDashed, tone: 'muted', label: 'Connecting…' },
  up: { icon: CircleCheck, tone: 'success', label: 'Connected' },
  down: { icon: Unplug, tone: 'danger', label: 'Unreachable' },
};

function RemoteQueue({ remote, home }: { remote: Remote; home: string }): ReactNode {
  const { queue, url, state, problem, handedOver, workers, refused, lastRefusal } = remote;
  const load = loadOf([remote]);
  const waiting =
    state === 'up' && load.unstarted > 0 && `, ${formatCount(load.unstarted)} waiting for a worker`;
  return (
    <div role="group" aria-label={queue} className="flex flex-col gap-2 not-last:border-b not-last:pb-3">
      <Facts
        facts={{
          Queue: <Link onPress={() => goTo('Queues', { queue })}>{queue}</Link>,
          Redis: (
            <div className="flex flex-wrap items-center gap-x-3">
              <Code>{url}</Code>
              <Mark {...STATES[state]} />
            </div>
          ),
          Problem: problem && (
            <p role="alert" className="text-danger">
              {problem}
            </p>
          ),
          'Handed over': `${plural(handedOver, 'job')}${waiting || ''}`,
          Refused: lastRefusal && (
            <>
              <span className="text-danger">{plural(refused, 'message')}.</span> The latest: {lastRefusal}
            </>
          ),
        }}
      />
      {workers.length > 0 && <WorkerTable queue={queue} workers={workers} />}
      <Warnings warnings={workers.flatMap(describeWorkerFaults)} />
      {state === 'up' && load.workers === 0 && <WorkerSetup remote={remote} home={home} />}
    </div>
  );
}

export function WorkersSection({ home }: { home: string }): ReactNode {
  const remotes = useRemotes()();
  if (remotes.length === 0) return null;
  return (
    <Section title="Workers">
      <div className="flex flex-col gap-3">
        {remotes.map((remote) => (
          <RemoteQueue key={keyOf(remote)} remote={remote} home={home} />
        ))}
      </div>
    </Section>
  );
}
