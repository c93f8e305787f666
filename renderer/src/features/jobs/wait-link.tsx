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

/** How a note can name the thing. Only these words are the link, so that a click on the rest still selects the row. */
function namesOf(target: WaitTarget): string[] {
  if (target.type === 'job') return [`job ${target.id}`];
  if (target.type === 'workflow') return [`workflow ${target.id}`, 'its workflow'];
  return target.type === 'batch' ? [`batch "${target.name}"`, 'its batch'] : ['the queue', 'drain'];
}

interface Props {
  job: Job;
  /** A row's link is for the mouse. The list is one stop for the keyboard, which finds the link in the inspector. */
  inRow?: boolean;
}

/** A job's note. If it waits for something that the console can show, that is a link. */
export function JobNote({ job, inRow = false }: Props): ReactNode {
  const { waitTarget: target } = job;
  const note = noteOf(job);
  if (!target) return note;
  const name = namesOf(target).find((each) => note.includes(each)) ?? note;
  const at = note.lastIndexOf(name);
  const open = (event: MouseEvent): void => {
    // The row's own click would open this job instead.
    event.stopPropagation();
    openTarget(target);
  };
  return (
    <>
      {note.slice(0, at)}
      <button
        type="button"
        tabIndex={inRow ? -1 : undefined}
        onMouseDown={inRow ? (event) => event.preventDefault() : undefined}
        onClick={open}
        className="rounded-xs text-left underline decoration-edge underline-offset-3 -outline-offset-1 hover:text-ink hover:decoration-ink"
      >
        {name}
      </button>
      {note.slice(at + name.length)}
    </>
  );
}
