import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { Link } from '../../ui/link.tsx';
import { isDown, keyOf, useRemotes } from './use-remotes.ts';

/** A strip for each Redis that is unreachable, for one queue or for all. */
export function Outages({ queue }: { queue?: string }): ReactNode {
  const down = useRemotes()(queue).filter(isDown);
  if (down.length === 0) return null;
  return (
    <div
      role="alert"
      className="max-h-32 shrink-0 space-y-1 overflow-y-auto border-y bg-danger-wash px-4 py-2 -mt-px"
    >
      {down.map((remote) => (
        <div key={keyOf(remote)} className="flex items-start gap-2">
          <Unplug className="mt-0.75 text-danger" />
          <p className="flex-1 wrap-anywhere">
            <span className="font-medium text-danger">
              The queue {remote.queue} cannot reach its workers.
            </span>{' '}
            {remote.problem} The jobs are kept, and Lull keeps trying.{' '}
            <Link onPress={() => goTo('System')}>Show workers</Link>
          </p>
        </div>
      ))}
    </div>
  );
}
