import { FATE_MEANINGS, FATE_WORDS, formatDuration, formatTime } from '@lull/core/internal/contract';
import type { SweptTimer } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { PagedList, usePage } from '../../ui/pager.tsx';
import type { Fate } from './parts.ts';

const ROW = 'grid w-full grid-cols-[auto_1fr_auto] gap-x-3 px-2.5 py-1.25 text-left';

function Row({
  swept: { fate, workflowId, name, timer, dueAt, lateMs, note },
}: {
  swept: SweptTimer;
}): ReactNode {
  const cells = (
    <>
      <span className="min-w-6 text-muted">{workflowId}</span>{' '}
      <span className="truncate">{name ?? 'An unknown workflow'}</span>{' '}
      <span className="text-warning">{lateMs !== null && `${formatDuration(lateMs)} late`}</span>{' '}
      <span className="col-span-2 col-start-2 text-small wrap-anywhere text-muted first-letter:uppercase">
        {timer}, due {formatTime(dueAt)}. {note}
      </span>
    </>
  );
  if (fate === 'orphans' || name === null) return <div className={ROW}>{cells}</div>;
  return (
    <button
      type="button"
      onClick={() => goTo('Workflows', { workflowId })}
      className={`${ROW} -outline-offset-2 hover:bg-sunken`}
    >
      {cells}
    </button>
  );
}

/** The timers that one number in a recovery's summary counts. */
export function SweptTimers({ recoveryId, fate }: { recoveryId: number; fate: Fate }): ReactNode {
  const page = usePage('recoveries.timers', { id: recoveryId, fate, limit: 20 });
  return (
    <div className="my-1 overflow-hidden rounded-md border">
      <p className="border-b bg-sunken px-2.5 py-1 text-small text-muted">{FATE_MEANINGS[fate]}</p>
      <PagedList label={`Pages of timers ${FATE_WORDS[fate]}`} page={page}>
        {(items) => (
          <ul aria-label={`Timers ${FATE_WORDS[fate]}`} className="divide-y">
            {items.map((swept) => (
              <li key={swept.id}>
                <Row swept={swept} />
              </li>
            ))}
          </ul>
        )}
      </PagedList>
    </div>
  );
}
