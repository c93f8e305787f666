import type { RecoveryAction } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { inspect, useInspected } from '../../navigation/inspected.ts';
import { PagedList, usePage } from '../../ui/pager.tsx';

/** The jobs that one number in a recovery's summary counts. */
export function RecoveredJobs({
  recoveryId,
  action,
}: {
  recoveryId: number;
  action: RecoveryAction;
}): ReactNode {
  const inspected = useInspected();
  const page = usePage('recoveries.items', { id: recoveryId, action, limit: 20 });
  return (
    <div className="my-1 overflow-hidden rounded-md border">
      <PagedList label={`Pages of jobs ${action}`} page={page}>
        {(items) => (
          <ul aria-label={`Jobs ${action}`} className="divide-y">
            {items.map(({ id, jobId, name, note }) => (
              <li key={id}>
                <button
                  type="button"
                  onClick={() => inspect(jobId)}
                  className={`grid w-full grid-cols-[auto_1fr] gap-x-3 px-2.5 py-1.25 text-left -outline-offset-2 ${jobId === inspected ? 'bg-hover' : 'hover:bg-sunken'}`}
                >
                  <span className="min-w-6 text-muted tabular-nums">{jobId}</span>
                  <span className="truncate">{name}</span>
                  <span className="col-start-2 text-small wrap-anywhere text-muted">{note}</span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </PagedList>
    </div>
  );
}
