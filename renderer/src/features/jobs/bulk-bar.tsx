import {
  sumCounts,
  formatCount,
  MAX_PAGE,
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
import type { Listing } from './listing.ts';
import { askAboutRemovedQueues, describeRetried } from './retry.tsx';
import { isSelected, NOTHING, toFilter } from './selection.ts';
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
  /** The count is still that of the selection before. */
  isStale: boolean;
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
          disabled={target.count === 0 || target.isStale}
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
  listing: Listing;
  selection: Selection;
  onSelect: (selection: Selection) => void;
  onSelectAll: () => void;
  onDone: () => void;
}

export function BulkBar({
  filter,
  listing: { rows },
  selection,
  onSelect,
  onSelectAll,
  onDone,
}: Props): ReactNode {
  const selected = toFilter(selection, filter);
  const { data: counts, isPlaceholderData } = useRead('jobs.count', selected, { keepPrevious: true });
  const listed = useRead(
    'jobs.count',
    { ...filter, upToId: rows[0]?.job.id },
    { enabled: 'ids' in selection },
  ).data;
  const matching = listed ? sumCounts(listed) : 0;
  const total = 'ids' in selection ? selection.ids.size : counts && sumCounts(counts);
  const isAll = 'except' in selection && selection.except.size === 0;

  // These go by each job's row, so they are offered only if every row is loaded. The jobs are to keep their order.
  const picked = rows.filter((row) => isSelected(selection, row));
  const isLoaded = picked.length === total && total <= MAX_PAGE;
  const known = isLoaded ? picked.filter(({ status }) => status !== 'unknown').toReversed() : [];
  const turns = turnActions(known.map(({ job }) => job)).map((action) => ({
    ...action,
    label: `${action.label} (${formatCount(action.count)})`,
  }));

  const targetOf = (states: readonly JobState[]): AffectedJobs => ({
    count: counts ? sumCounts(counts, states) : 0,
    isStale: isPlaceholderData,
    input: { filter: { ...selected, states: [...states] } },
  });

  return (
    <section
      aria-label="Selection"
      className="flex shrink-0 flex-wrap items-center gap-2 border-t bg-sunken py-1.5 pr-2 pl-4"
    >
      <output className="font-medium tabular-nums">
        {total === undefined ? 'Counting…' : `${isAll ? 'All ' : ''}${formatCount(total)} selected`}
      </output>
      {'ids' in selection && matching > selection.ids.size && (
        <Button small variant="quiet" onPress={() => onSelectAll()}>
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
