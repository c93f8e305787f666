import {
  sumCounts,
  formatCount,
  JOB_STATES,
  plural,
  RETRYABLE_STATES,
  UNFINISHED_STATES,
} from '@lull/core/internal/contract';
import type { Input, JobFilter, JobState } from '@lull/core/internal/contract';
import { Ban, RotateCw, X } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction, useRead } from '../../data/calls.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { ActionMenu } from '../../ui/menu.tsx';
import { showToast } from '../../ui/toasts.tsx';
import { turnActions } from './job-actions.ts';
import type { Row } from './listing.ts';
import { askAboutRemovedQueues, describeRetried } from './retry.tsx';
import { isSelected, NOTHING, selectAll } from './selection.ts';
import type { Selection } from './selection.ts';

const ACTIONS = [
  {
    method: 'jobs.retry',
    verb: 'Retry',
    icon: RotateCw,
    states: RETRYABLE_STATES,
    effect: 'Failed and cancelled jobs go back to their queues, with all their attempts.',
  },
  {
    method: 'jobs.cancel',
    verb: 'Cancel',
    icon: Ban,
    states: UNFINISHED_STATES,
    effect: 'Pending jobs will not run. Running jobs are stopped, with every process that they started.',
  },
] as const;

interface AffectedJobs {
  count: number;
  input: Input<'jobs.cancel'>;
}

function BulkAction({
  action,
  target,
  onDone,
}: {
  action: (typeof ACTIONS)[number];
  target: AffectedJobs;
  onDone: () => void;
}): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const retry = useAction('jobs.retry', {
    onSuccess(result, input) {
      if (result.changed > 0 || result.refused || !result.removedQueues) showToast(describeRetried(result));
      askAboutRemovedQueues(input, result);
      onDone();
    },
  });
  const cancel = useAction('jobs.cancel', {
    onSuccess({ changed, skipped, alsoCancelled }) {
      const more = alsoCancelled ? `, and ${formatCount(alsoCancelled)} more that waited for that work` : '';
      const rest = skipped > 0 ? ` ${formatCount(skipped)} skipped, because the state had changed.` : '';
      showToast(`Cancelled ${plural(changed, 'job')}${more}.${rest}`);
      onDone();
    },
  });
  const isRetry = action.method === 'jobs.retry';
  const label = `${action.verb} ${plural(target.count, 'job')}`;
  return (
    <>
      <Button small icon={action.icon} isDisabled={target.count === 0} onPress={() => setConfirming(true)}>
        {action.verb} {target.count > 0 && formatCount(target.count)}
      </Button>
      {confirming && (
        <Confirm
          title={`${label}?`}
          verb={label}
          destructive={!isRetry}
          disabled={target.count === 0}
          action={isRetry ? retry : cancel}
          onConfirm={() =>
            isRetry ? retry.mutate({ ...target.input, skipRemovedQueues: true }) : cancel.mutate(target.input)
          }
          onClose={() => setConfirming(false)}
        >
          {action.effect}
        </Confirm>
      )}
    </>
  );
}

interface Props {
  filter: JobFilter;
  rows: Row[];
  selection: Selection;
  onSelect: (selection: Selection) => void;
  onDone: () => void;
}

export function BulkBar({ filter, rows, selection, onSelect, onDone }: Props): ReactNode {
  const upToId = 'upToId' in selection ? selection.upToId : rows[0]?.job.id;
  const counts = useRead('jobs.count', { ...filter, upToId }).data;
  const matching = counts ? sumCounts(counts, filter.states) : 0;
  const picked = rows.filter((row) => isSelected(selection, row));

  // The rows are newest first, and the jobs are to keep their order.
  const known = 'ids' in selection ? picked.filter(({ status }) => status !== 'unknown').toReversed() : [];
  const turns = turnActions(known.map(({ job }) => job)).map((action) => ({
    ...action,
    label: `${action.label} (${formatCount(action.count)})`,
  }));

  function targetOf(applicable: readonly JobState[]): AffectedJobs {
    if ('ids' in selection) {
      const ids = picked
        .filter(({ job, status }) => status !== 'unknown' && applicable.includes(job.state))
        .map(({ job }) => job.id);
      return { count: ids.length, input: { ids } };
    }
    const states = (filter.states ?? JOB_STATES).filter((state) => applicable.includes(state));
    return {
      count: counts ? sumCounts(counts, states) : 0,
      input: { filter: { ...filter, states, upToId } },
    };
  }

  return (
    <section
      aria-label="Selection"
      className="flex shrink-0 flex-wrap items-center gap-2 border-t bg-sunken py-1.5 pr-2 pl-4"
    >
      <output className="font-medium tabular-nums">
        {'ids' in selection ? formatCount(picked.length) : `All ${formatCount(matching)}`} selected
      </output>
      {'ids' in selection && matching > picked.length && (
        <Button small variant="quiet" onPress={() => onSelect(selectAll(rows))}>
          Select all {formatCount(matching)}
        </Button>
      )}
      <div className="ml-auto flex gap-2">
        {ACTIONS.map((action) => (
          <BulkAction key={action.method} action={action} target={targetOf(action.states)} onDone={onDone} />
        ))}
        {turns.length > 0 && <ActionMenu name="the selected jobs" actions={turns} />}
        <IconButton small icon={X} label="Clear the selection" onPress={() => onSelect(NOTHING)} />
      </div>
    </section>
  );
}
