import { formatCount, plural } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { Confirm } from '../../ui/dialog.tsx';
import { useSharedState } from '../../ui/shared-state.ts';
import { askedCommand } from './opened-dialog.ts';
import type { BroadCommand } from './opened-dialog.ts';
import { runConfirmed } from './run-command.ts';

const QUEUES_NAMED = 5;

function DrainEffect(): ReactNode {
  const queues = useRead('queues.list', {}).data;
  if (!queues) return 'Counting the pending jobs…';
  const waiting = queues
    .filter(({ paused, tally }) => !paused && tally.pending > 0)
    .toSorted((a, b) => b.tally.pending - a.tally.pending);
  const parts = waiting
    .slice(0, QUEUES_NAMED)
    .map(({ name, tally }) => `${formatCount(tally.pending)} in ${name}`);
  if (waiting.length > QUEUES_NAMED)
    parts.push(`the rest in ${plural(waiting.length - QUEUES_NAMED, 'other queue')}`);
  const total = waiting.reduce((sum, { tally }) => sum + tally.pending, 0);
  if (total === 0) return 'No job is pending in a queue that a drain would run.';
  const where =
    waiting.length === 1 ? ` in ${waiting[0]?.name}` : `: ${new Intl.ListFormat('en-GB').format(parts)}`;
  return `${plural(total, 'job is', 'jobs are')} pending${where}. Those that are ready run now, without waiting for a lull or for their queue’s hours.`;
}

const QUESTIONS: Record<BroadCommand, { title: string; verb: string; effect: ReactNode }> = {
  drain: { title: 'Drain all queues?', verb: 'Drain all queues', effect: <DrainEffect /> },
  pause: {
    title: 'Pause everything for an hour?',
    verb: 'Pause for an hour',
    effect: 'No queue starts a job by itself, and idle queues act as if you had returned.',
  },
  resume: {
    title: 'Resume everything now?',
    verb: 'Resume',
    effect: 'The pause ends, and every queue goes by its own rules again.',
  },
  recover: {
    title: 'Recover now?',
    verb: 'Recover',
    effect: 'Lull looks for interrupted work and overdue timers in every queue. No running job is affected.',
  },
};

const close = (): void => askedCommand.set(null);

export function ConfirmCommand(): ReactNode {
  const id = useSharedState(askedCommand);
  if (!id) return null;
  const { title, verb, effect } = QUESTIONS[id];
  return (
    <Confirm title={title} verb={verb} onConfirm={() => runConfirmed(id)} onClose={close}>
      {effect}
    </Confirm>
  );
}
