import { formatCount } from '@lull/core/internal/contract';
import type { RemoteWorker } from '@lull/core/internal/contract';
import { CircleDot, CirclePlay, CircleStop, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { None } from '../../ui/layout.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';
import { Relative } from '../../ui/time.tsx';

const FIGURE = 'pl-2 text-right tabular-nums';
const LOAD = `${FIGURE} w-26 @max-lg:hidden`;

function lookOf({ state, running }: RemoteWorker): LabelledLook {
  if (state === 'silent') return { icon: TriangleAlert, tone: 'warning', label: 'Silent' };
  if (state === 'stopping') return { icon: CircleStop, tone: 'muted', label: 'Stopping' };
  return running > 0
    ? { icon: CirclePlay, tone: 'active', label: 'Working' }
    : { icon: CircleDot, tone: 'success', label: 'Ready' };
}

function Row({ worker }: { worker: RemoteWorker }): ReactNode {
  const { name, state, running, slots, load, seenAt } = worker;
  const isResponding = state !== 'silent';
  return (
    <tr className="h-7.5 border-t border-line/60">
      <th scope="row" title={name} className="truncate pr-2 text-left font-medium">
        {name}
      </th>
      <td>
        <Mark {...lookOf(worker)} />
      </td>
      <td className={FIGURE}>
        {isResponding ? (
          <>
            {formatCount(running)} <span className="text-muted">of {formatCount(slots)}</span>
          </>
        ) : (
          <None />
        )}
      </td>
      <td className={LOAD}>{isResponding ? `${Math.round(load * 100)}%` : <None />}</td>
      <td className={`${FIGURE} text-muted`}>
        <Relative time={seenAt} />
      </td>
    </tr>
  );
}

export function WorkerTable({ queue, workers }: { queue: string; workers: RemoteWorker[] }): ReactNode {
  return (
    <table aria-label={`Workers of ${queue}`} className="w-full max-w-160 table-fixed whitespace-nowrap">
      <thead className="text-small text-muted">
        <tr className="h-7 *:font-medium">
          <th className="text-left">Worker</th>
          <th className="w-22 text-left">State</th>
          <th className={`${FIGURE} w-18`}>Slots</th>
          <th className={LOAD} title="Its machine’s load average over a minute, for each core">
            Machine load
          </th>
          <th className={`${FIGURE} w-20`}>Last seen</th>
        </tr>
      </thead>
      <tbody>
        {workers.map((worker) => (
          <Row key={worker.id} worker={worker} />
        ))}
      </tbody>
    </table>
  );
}
