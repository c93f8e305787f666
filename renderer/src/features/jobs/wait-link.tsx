import type { Job, WaitTarget } from '@lull/core/internal/contract';
import type { MouseEvent, ReactNode } from 'react';
import { goTo } from '../../navigation/current-screen.ts';
import { inspect } from '../../navigation/inspected.ts';
import { noteOf } from './job-note.ts';

export function openTarget(target: WaitTarget): void {
  if (target.type === 'job') inspect(target.id);
  else if (target.type === 'workflow') goTo('Workflows', { workflowId: target.id });
  else if (target.type === 'batch') goTo('Batches', { batch: target.name });
  else goTo('Queues', { queue: target.name });
}

interface Props {
  job: Job;
  /** A row's link is for the mouse. The list is one stop for the keyboard, which finds the link in the inspector. */
  inRow?: boolean;
}

/** A job's note. If it waits for something that the console can show, the note is a link to that. */
export function JobNote({ job, inRow = false }: Props): ReactNode {
  const { waitTarget: target } = job;
  if (!target) return noteOf(job);
  const open = (event: MouseEvent): void => {
    // The row's own click would open this job instead.
    event.stopPropagation();
    openTarget(target);
  };
  return (
    <button
      type="button"
      tabIndex={inRow ? -1 : undefined}
      onMouseDown={inRow ? (event) => event.preventDefault() : undefined}
      onClick={open}
      className={`max-w-full rounded-xs text-left align-bottom underline decoration-edge underline-offset-3 hover:text-ink hover:decoration-ink ${inRow ? 'truncate' : '-outline-offset-1'}`}
    >
      {noteOf(job)}
    </button>
  );
}
