import { formatCount, plural, WHEN_WORDS } from '@lull/core/internal/contract';
import type { Queue, Remote } from '@lull/core/internal/contract';
import { CircleDot, CirclePause, CirclePlay, Clock, Hand, Moon, Plus, Server, Unplug } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { None } from '../../ui/layout.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';
import { ActionsCell, RowButton } from '../../ui/table.tsx';
import { Elapsed } from '../../ui/time.tsx';
import { useYielded } from '../idle/yielded.ts';
import { loadOf } from '../remote/load.ts';
import { isDown, useRemotes } from '../remote/use-remotes.ts';
import { QueueDialog } from './queue-dialog.tsx';
import { QueueMenu } from './queue-menu.tsx';

const FIGURE = 'px-2 text-right tabular-nums';
const OLDEST = `${FIGURE} w-22 @max-xl:hidden`;
const THROUGHPUT = `${FIGURE} w-22 @max-[40rem]:hidden`;
const SLOTS = `${FIGURE} w-18 @max-lg:hidden`;

const WHEN_ICONS = { always: CircleDot, idle: Moon, manual: Hand };

function statusOf(
  { paused, waitingFor, counts, oldestReadyAt, when, remote }: Queue,
  allYielded: boolean,
  remotes: Remote[],
): LabelledLook {
  const { handedOver, workers } = loadOf(remotes);
  if (remotes.some(isDown)) return { icon: Unplug, tone: 'danger', label: 'Redis is unreachable' };
  if (paused) return { icon: CirclePause, tone: 'warning', label: 'Paused' };
  if (handedOver > 0 && workers === 0) return { icon: Clock, tone: 'warning', label: 'Waiting for a worker' };
  if (counts.running > 0 && allYielded)
    return { icon: Clock, tone: 'muted', label: `Waiting for ${waitingFor ?? 'a lull'}` };
  if (counts.running > 0) {
    const running = handedOver > 0 ? `Running on ${plural(workers, 'worker')}` : 'Running';
    return {
      icon: CirclePlay,
      tone: 'active',
      label: waitingFor ? `${running}; the rest wait for ${waitingFor}` : running,
    };
  }
  if (waitingFor) return { icon: Clock, tone: 'muted', label: `Waiting for ${waitingFor}` };
  if (counts.pending > 0 && oldestReadyAt === null) {
    return { icon: Clock, tone: 'muted', label: 'Its jobs start later' };
  }
  if (remote !== null)
    return {
      icon: Server,
      tone: 'muted',
      label: `${WHEN_WORDS[when]}, ${workers > 0 ? `on ${plural(workers, 'worker')}` : 'but has no worker'}`,
    };
  return { icon: WHEN_ICONS[when], tone: 'muted', label: WHEN_WORDS[when] };
}

/** A remote queue uses its workers' slots, and jobs that no worker has started count as backlog. */
function figuresOf(
  { counts, flushing, concurrency, remote }: Queue,
  remotes: Remote[],
): Record<'backlog' | 'used' | 'slots', number> {
  const { handedOver, started, unstarted, slots } = loadOf(remotes);
  const here = remote === null;
  return {
    backlog: counts.pending + unstarted,
    used: started + (here ? Math.max(0, counts.running - handedOver - flushing) : 0),
    slots: slots + (here ? concurrency : 0),
  };
}

interface RowProps {
  name: string;
  /** The queues whose figures it adds up. */
  queues: Queue[];
  selected: boolean;
  onSelect: () => void;
  status?: LabelledLook;
  menu?: ReactNode;
}

function Row({ name, queues, selected, onSelect, status, menu }: RowProps): ReactNode {
  const sum = (figure: (queue: Queue) => number): string =>
    formatCount(queues.reduce((total, queue) => total + figure(queue), 0));
  const remotes = useRemotes();
  const count = (figure: 'backlog' | 'used' | 'slots'): string =>
    sum((queue) => figuresOf(queue, remotes(queue.name))[figure]);
  const [oldest] = queues.flatMap((queue) => queue.oldestReadyAt ?? []).toSorted();
  return (
    <tr className={`relative h-7.5 ${selected ? 'bg-selected' : 'hover:bg-sunken'}`}>
      <th scope="row" className="pr-2 pl-4 text-left font-medium">
        <RowButton title={status && `${name}: ${status.label}`} aria-pressed={selected} onClick={onSelect}>
          {name}
        </RowButton>
      </th>
      <td className="px-2">{status && <Mark {...status} />}</td>
      <td className={FIGURE}>{count('backlog')}</td>
      <td className={SLOTS}>
        {count('slots') === '0' ? (
          <None />
        ) : (
          <>
            {count('used')} <span className="text-muted">of {count('slots')}</span>
          </>
        )}
      </td>
      <td className={OLDEST}>{oldest ? <Elapsed from={oldest} /> : <None />}</td>
      <td className={THROUGHPUT}>{sum((queue) => queue.finishedLastHour)}</td>
      <ActionsCell>{menu}</ActionsCell>
    </tr>
  );
}

interface Props {
  queues: Queue[];
  /** Undefined for all queues. */
  selected: string | undefined;
  onSelect: (queue: string | undefined) => void;
  startCreating: boolean;
}

export function QueueTable({ queues, selected, onSelect, startCreating }: Props): ReactNode {
  const [creating, setCreating] = useState(startCreating);
  const yielded = useYielded();
  const remotes = useRemotes();
  return (
    <div className="max-h-[34%] shrink-0 scroll-pt-7.5 overflow-y-auto border-b">
      <table aria-label="Queues" className="w-full table-fixed whitespace-nowrap">
        <thead className="sticky top-0 z-1 bg-surface text-small text-muted">
          <tr className="h-7.5 *:font-medium">
            <th className="w-28 pl-4 text-left @3xl:w-40">Queue</th>
            <th className="px-2 text-left">Status</th>
            <th className={`${FIGURE} w-16`}>Backlog</th>
            <th className={SLOTS}>Slots</th>
            <th className={OLDEST}>Oldest wait</th>
            <th className={THROUGHPUT} title="Jobs that finished in the last hour">
              Done in 1h
            </th>
            <td className="w-10 px-2 text-right @3xl:w-30">
              {' '}
              <Button
                small
                aria-label="New queue"
                variant="quiet"
                icon={Plus}
                onPress={() => setCreating(true)}
                className="align-middle @max-3xl:px-1.25"
              >
                <span className="@max-3xl:hidden">New queue</span>
              </Button>
            </td>
          </tr>
        </thead>
        <tbody>
          <Row
            name="All queues"
            queues={queues}
            selected={selected === undefined}
            onSelect={() => onSelect(undefined)}
          />
          {queues.map((queue) => (
            <Row
              key={queue.name}
              name={queue.name}
              queues={[queue]}
              selected={queue.name === selected}
              onSelect={() => onSelect(queue.name)}
              status={statusOf(queue, yielded(queue.name) >= queue.counts.running, remotes(queue.name))}
              menu={<QueueMenu queue={queue} />}
            />
          ))}
        </tbody>
      </table>
      {creating && (
        <QueueDialog
          taken={queues.map(({ name }) => name)}
          onSaved={onSelect}
          onClose={() => setCreating(false)}
        />
      )}
    </div>
  );
}
