import { attentionSubject, attentionWord, dismissalOf, formatCount } from '@lull/core/internal/contract';
import type { Attention, Overview } from '@lull/core/internal/contract';
import {
  AlarmClock,
  Ban,
  BellOff,
  CalendarX,
  ChevronRight,
  CircleX,
  Hand,
  HardDrive,
  History,
  OctagonAlert,
  Unplug,
} from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { goTo } from '../../navigation/current-screen.ts';
import { inspect } from '../../navigation/inspected.ts';
import { Button } from '../../ui/button.tsx';
import type { Look } from '../../ui/mark.tsx';
import { MarkedText } from '../../ui/marked-text.tsx';
import { useToastedAction } from '../../ui/toasts.tsx';
import { DismissAll } from './dismiss-all.tsx';

const FAILED: Look = { icon: CircleX, tone: 'danger' };

const LOOKS: Record<Attention['type'], Look> = {
  'mount-hung': { icon: HardDrive, tone: 'danger' },
  'restore-paused': { icon: History, tone: 'warning' },
  'remote-down': { icon: Unplug, tone: 'danger' },
  broken: { icon: OctagonAlert, tone: 'danger' },
  'fire-error': { icon: OctagonAlert, tone: 'danger' },
  overdue: { icon: AlarmClock, tone: 'warning' },
  'run-failed': FAILED,
  'backfill-failed': FAILED,
  'batch-stopped': { icon: OctagonAlert, tone: 'warning' },
  'batch-failed': FAILED,
  'workflow-failed': FAILED,
  'jobs-failed': FAILED,
  'jobs-cancelled': { icon: Ban, tone: 'warning' },
  'channel-failing': { icon: BellOff, tone: 'danger' },
  'ping-failing': { icon: BellOff, tone: 'danger' },
  'workflow-waiting': { icon: Hand, tone: 'warning' },
  missed: { icon: CalendarX, tone: 'warning' },
};

/** More would push the timeline out of the window. */
const SHOWN_AT_FIRST = 4;
const SHOWN_PER_PRESS = 50;

function open({ type, schedule, batch, workflow, jobId }: Attention): void {
  if (type === 'missed') goTo('Missed');
  else if (type === 'mount-hung' || type === 'restore-paused') goTo('Queues');
  else if (type === 'channel-failing') goTo('Notices');
  else if ((type === 'ping-failing' || type === 'jobs-cancelled') && jobId !== null) inspect(jobId);
  else if (workflow) goTo('Workflows', { workflowId: workflow.id });
  else if (batch !== null)
    goTo('Batches', { batch, jobState: type === 'batch-failed' ? 'failed' : undefined });
  else if (type === 'jobs-failed') goTo('Queues', { jobState: 'failed', unresolved: 'yes' });
  else if (type === 'run-failed' && jobId !== null) inspect(jobId);
  else goTo('Schedules', { schedule: schedule ?? undefined });
}

function Item({ item }: { item: Attention }): ReactNode {
  const name = attentionSubject(item);
  const dismissal = dismissalOf(item);
  const dismiss = useToastedAction('attention.dismiss');
  return (
    <li className="relative flex items-start gap-2 px-4 hover:bg-sunken">
      <button
        type="button"
        onClick={() => open(item)}
        className="flex min-w-0 flex-1 items-start gap-2 py-1.25 text-left outline-none after:absolute after:inset-0 after:-outline-offset-2 focus-visible:after:outline-2 focus-visible:after:outline-active"
      >
        <MarkedText clamped look={{ ...LOOKS[item.type], label: attentionWord(item) }}>
          {name && <span className="mr-1.5 font-medium">{name}</span>}{' '}
          <span className={name ? 'text-muted' : ''}>{item.message}</span>
        </MarkedText>
      </button>
      {dismissal && (
        <Button
          small
          variant="quiet"
          className="relative mt-0.75 phone:-mr-2"
          aria-label={
            dismissal.cancelledJobs
              ? 'Dismiss the cancelled jobs'
              : `Dismiss the failure of ${name ?? 'these jobs'}`
          }
          isPending={dismiss.isPending}
          onPress={() => dismiss.mutate(dismissal)}
        >
          Dismiss
        </Button>
      )}
      <ChevronRight className="mt-2 text-muted phone:not-nth-2:hidden" />
    </li>
  );
}

/** An unreachable Redis has a strip of its own, with the cause and the fix. */
const hasRow = ({ type }: Attention): boolean => type !== 'remote-down';

const describeMore = (hidden: number): string =>
  hidden > SHOWN_PER_PRESS ? `Show ${SHOWN_PER_PRESS} more of ${formatCount(hidden)}` : `Show ${hidden} more`;

export function AttentionList({
  overview: { attention, attentionCount },
}: {
  overview: Overview;
}): ReactNode {
  const [limit, setLimit] = useState(SHOWN_AT_FIRST);
  // The overview has only the most urgent items.
  const needsAll = limit > attention.length && attentionCount > attention.length;
  const all = useRead('attention.list', {}, { enabled: needsAll, ages: true }).data;
  if (!attention.some(hasRow)) return null;
  const shown = ((needsAll && all) || attention).slice(0, limit);
  const hidden = attentionCount - shown.length;
  return (
    <section aria-label="Needs attention" className="border-b py-1.5">
      <ul>
        {shown.filter(hasRow).map((item) => (
          <Item
            key={`${item.type} ${item.schedule ?? item.batch ?? item.workflow?.id ?? item.channel ?? item.message}`}
            item={item}
          />
        ))}
      </ul>
      {attention.length > SHOWN_AT_FIRST && (
        <div className="flex flex-wrap items-center px-2">
          <Button
            small
            variant="quiet"
            onPress={() => setLimit(hidden > 0 ? limit + SHOWN_PER_PRESS : SHOWN_AT_FIRST)}
          >
            {hidden > 0 ? describeMore(hidden) : 'Show fewer'}
          </Button>
          {hidden > 0 && limit > SHOWN_AT_FIRST && (
            <Button small variant="quiet" onPress={() => setLimit(SHOWN_AT_FIRST)}>
              Show fewer
            </Button>
          )}
          {attention.some((item) => dismissalOf(item)) && <DismissAll />}
        </div>
      )}
    </section>
  );
}
