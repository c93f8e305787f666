import { describeBulk, formatCount, plural } from '@lull/core/internal/contract';
import type { ScheduleAction, ScheduleBulkResult } from '@lull/core/internal/contract';
import { Pause, Play, StepForward, Trash2, X } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useAction } from '../../data/calls.ts';
import { withoutCommands } from '../../data/hints.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Confirm, Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { showToast } from '../../ui/toasts.tsx';
import type { Match, ScheduleSelection } from './use-selection.ts';

const NAMES_SHOWN = 5;

interface Bulk {
  action: ScheduleAction;
  verb: string;
  icon: LucideIcon;
  effect: string;
  appliesTo?: (schedule: Match) => boolean;
}

const ACTIONS: Bulk[] = [
  {
    action: 'pause',
    verb: 'Pause',
    icon: Pause,
    effect: 'A paused schedule adds no jobs and misses none. Jobs that it has added still run.',
    appliesTo: ({ health }) => health !== 'paused',
  },
  {
    action: 'resume',
    verb: 'Resume',
    icon: StepForward,
    effect: 'A resumed schedule goes on from now, with no runs for the time that it was paused.',
    appliesTo: ({ health }) => health === 'paused',
  },
  {
    action: 'run',
    verb: 'Run',
    icon: Play,
    effect: 'Each gets one job now, even if it is paused. The next scheduled times do not change.',
  },
  {
    action: 'remove',
    verb: 'Remove',
    icon: Trash2,
    effect:
      'A removed schedule will not run again, and its history and its record of missed runs are deleted. Its jobs stay under Queues, and any that are waiting will still run.',
  },
];

/** The schedules are fixed when the question is asked, so that the count that is confirmed is the one acted on. */
interface Asked extends Bulk {
  schedules: Match[];
}

function listNames(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return `${names.slice(0, NAMES_SHOWN).join(', ')}${more > 0 ? ` and ${formatCount(more)} more` : ''}`;
}

function Failures({
  action,
  result,
  onClose,
}: {
  action: ScheduleAction;
  result: ScheduleBulkResult;
  onClose: () => void;
}): ReactNode {
  return (
    <Dialog role="alertdialog" width="wide" title={describeBulk(action, result)} onClose={onClose}>
      <ul
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a long list must scroll by keyboard
        tabIndex={0}
        aria-label="Not done"
        className="flex flex-col gap-1.5 overflow-y-auto px-4 pb-4 -outline-offset-2"
      >
        {result.failed.map(({ name, message, hint }) => (
          <li key={name} className="wrap-anywhere">
            <p className="font-medium">{name}</p>
            <p className="text-muted">
              {message} {withoutCommands(hint)}
            </p>
          </li>
        ))}
      </ul>
      <DialogFooter>
        <Button onPress={onClose}>Close</Button>
      </DialogFooter>
    </Dialog>
  );
}

function BulkDialog({
  asked,
  selection,
  onClose,
}: {
  asked: Asked;
  selection: ScheduleSelection;
  onClose: () => void;
}): ReactNode {
  const { action, verb, effect, schedules } = asked;
  const names = schedules.map(({ name }) => name);
  const act = useAction('schedules.bulk', {
    onSuccess(result) {
      const failed = new Set(result.failed.map(({ name }) => name));
      selection.only(schedules.flatMap(({ id, name }) => (failed.has(name) ? id : [])));
      if (failed.size > 0) return;
      showToast(describeBulk(action, result));
      onClose();
    },
  });
  if (act.data?.failed.length) return <Failures action={action} result={act.data} onClose={onClose} />;
  const label = `${verb} ${plural(names.length, 'schedule')}`;
  return (
    <Confirm
      title={`${label}?`}
      verb={label}
      destructive={action === 'remove'}
      action={act}
      onConfirm={() => act.mutate({ action, names })}
      onClose={onClose}
    >
      <span className="mb-1.5 block wrap-anywhere text-ink">{listNames(names)}</span>
      {effect}
    </Confirm>
  );
}

export function BulkBar({ selection }: { selection: ScheduleSelection }): ReactNode {
  const [asked, setAsked] = useState<Asked | null>(null);
  const { picked, matching } = selection;
  function clear(): void {
    selection.only([]);
    // The button goes with the selection, and the focus would be lost with it.
    document.querySelector('main')?.focus();
  }
  return (
    <>
      {picked.length > 0 && (
        <section
          aria-label="Selection"
          className="flex shrink-0 flex-wrap items-center gap-2 border-t bg-sunken py-1.5 pr-2 pl-4"
        >
          <output className="font-medium tabular-nums">{formatCount(picked.length)} selected</output>
          {matching > picked.length && (
            <Button small variant="quiet" onPress={selection.selectAll}>
              Select all {formatCount(matching)}
            </Button>
          )}
          <div className="ml-auto flex flex-wrap gap-2 @max-xl:order-last @max-xl:w-full">
            {ACTIONS.map((bulk) => {
              const schedules = picked.filter(bulk.appliesTo ?? (() => true));
              return (
                <Button
                  key={bulk.action}
                  small
                  icon={bulk.icon}
                  isDisabled={schedules.length === 0}
                  onPress={() => setAsked({ ...bulk, schedules })}
                >
                  {bulk.verb}{' '}
                  {schedules.length > 0 && (
                    <span className="@max-xl:sr-only">{formatCount(schedules.length)}</span>
                  )}
                </Button>
              );
            })}
          </div>
          <IconButton
            small
            icon={X}
            label="Clear the selection"
            className="@max-xl:ml-auto"
            onPress={clear}
          />
        </section>
      )}
      {asked && <BulkDialog asked={asked} selection={selection} onClose={() => setAsked(null)} />}
    </>
  );
}
