import { formatCount } from '@lull/core/internal/contract';
import type { Attention, Overview } from '@lull/core/internal/contract';
import { AlarmClock, CalendarX, ChevronRight, CircleX, OctagonAlert } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { inspect } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import { Mark } from '../../ui/mark.tsx';
import type { LabelledLook } from '../../ui/mark.tsx';

const LOOKS: Record<Attention['type'], LabelledLook> = {
  broken: { icon: OctagonAlert, tone: 'danger', label: 'Broken' },
  'fire-error': { icon: OctagonAlert, tone: 'danger', label: 'Error' },
  overdue: { icon: AlarmClock, tone: 'warning', label: 'Overdue' },
  'run-failed': { icon: CircleX, tone: 'danger', label: 'Failed' },
  'batch-failed': { icon: CircleX, tone: 'danger', label: 'Failed' },
  missed: { icon: CalendarX, tone: 'warning', label: 'Missed' },
  'jobs-failed': { icon: CircleX, tone: 'danger', label: 'Failed' },
};

/** More would push the timeline out of the window. */
const SHOWN_AT_FIRST = 4;

function open({ type, schedule, batch, jobId }: Attention): void {
  if (type === 'missed') goTo('Missed');
  else if (batch !== null) goTo('Batches', { batch, jobState: 'failed' });
  else if (type === 'jobs-failed') goTo('Queues', { jobState: 'failed' });
  else if (type === 'run-failed' && jobId !== null) inspect(jobId);
  else goTo('Schedules', { schedule: schedule ?? undefined });
}

function Item({ item }: { item: Attention }): ReactNode {
  const name = item.schedule ?? item.batch;
  return (
    <li>
      <button
        type="button"
        onClick={() => open(item)}
        className="flex w-full items-start gap-2 px-4 py-1.25 text-left -outline-offset-2 hover:bg-sunken"
      >
        <span className="w-20 shrink-0">
          <Mark {...LOOKS[item.type]} />
        </span>{' '}
        <span className="line-clamp-2 flex-1 wrap-anywhere">
          {name && <span className="mr-1.5 font-medium">{name}</span>}{' '}
          <span className={name ? 'text-muted' : ''}>{item.message}</span>
        </span>
        <ChevronRight className="mt-0.75 text-muted" />
      </button>
    </li>
  );
}

export function AttentionList({
  overview: { attention, attentionCount },
}: {
  overview: Overview;
}): ReactNode {
  const [all, setAll] = useState(false);
  if (attention.length === 0) return null;
  const shown = all ? attention : attention.slice(0, SHOWN_AT_FIRST);
  return (
    <section aria-label="Needs attention" className="border-b py-1.5">
      <ul>
        {shown.map((item) => (
          <Item key={`${item.type} ${item.schedule ?? item.batch}`} item={item} />
        ))}
      </ul>
      {attention.length > SHOWN_AT_FIRST && (
        <p className="flex items-center gap-2 px-2 text-small text-muted">
          <Button small variant="quiet" onPress={() => setAll(!all)}>
            {all ? 'Show fewer' : `Show ${attention.length - shown.length} more`}
          </Button>
          {attentionCount > attention.length &&
            `${formatCount(attentionCount - attention.length)} less urgent items are not listed.`}
        </p>
      )}
    </section>
  );
}
