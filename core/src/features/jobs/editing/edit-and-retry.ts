import { LullError, RETRYABLE_STATES, type EditedField, type JobChanges } from '../../../contract/index.ts';
import type { QueueContext } from '../../../queue/context.ts';
import { dependentRevived } from '../../../queue/events.ts';
import { refuseReplaced } from '../../../queue/runtime/job-control.ts';
import { readAfter, setDependencies } from '../../../queue/store/dependencies.ts';
import { refuseBrokenRetry } from '../../../queue/store/dependency-advice.ts';
import { requeue } from '../../../queue/store/job-actions.ts';
import { requireJob, type JobRow } from '../../../queue/store/job-reader.ts';
import { writeJournal } from '../../../queue/store/journal.ts';
import {
  changeDependencies,
  moveStart,
  redefine,
  refuseByOwner,
  requireItsQueue,
  type Refusal,
} from './edit-job.ts';
import { describeForJournal } from './list-changes.ts';

function refuseByState({ id, state }: JobRow): Refusal | null {
  if (state === 'failed' || state === 'cancelled') return null;
  const only = 'and a retry changes only a job that has failed or was cancelled.';
  if (state === 'pending')
    return { message: `Job ${id} is waiting, ${only}`, hint: `To change it: lull edit ${id}` };
  return {
    message: `Job ${id} has ${state === 'succeeded' ? 'succeeded' : 'started'}, ${only}`,
    hint: `To add a changed copy: lull copy ${id}`,
  };
}

export function findRetryRefusal(context: QueueContext, id: number): Refusal | null {
  const job = requireJob(context, id);
  const refusal = refuseByState(job) ?? refuseByOwner(context, job) ?? refuseReplaced(context, id);
  return refusal ? { message: refusal.message, hint: refusal.hint } : null;
}

function store(context: QueueContext, id: number, given: JobChanges, start?: number): EditedField[] {
  const refusal =
    findRetryRefusal(context, id) ?? (given.after === undefined && refuseBrokenRetry(context, id));
  if (refusal) throw new LullError('conflict', refusal.message, refusal.hint);
  requireItsQueue(context, id, given, 'Give it another queue.');

  const { dependencies, changed } = changeDependencies(readAfter(context, id), given);
  const redefined = redefine(context, id, given);
  requeue(context, id, RETRYABLE_STATES, false);
  const changes = [...redefined, ...changed, ...moveStart(context, requireJob(context, id), start)];
  if (changes.length > 0) writeJournal(context, id, 'edited', describeForJournal(changes));
  setDependencies(context, id, dependencies);
  if (requireJob(context, id).state === 'pending') return changes;
  const message = refuseBrokenRetry(context, id)?.message ?? `Job ${id} cannot run.`;
  throw new LullError('conflict', message, 'Retry that first, or do not wait for it. Nothing was changed.');
}

/** One commit, so that the job never runs as it was, and a refusal leaves it as it was. */
export function editAndRetry(
  context: QueueContext,
  id: number,
  given: JobChanges,
  start?: number,
): { changes: EditedField[]; broughtBack: number } {
  let broughtBack = 0;
  const stopListening = context.catalog.on(dependentRevived, () => void (broughtBack += 1));
  try {
    const changes = context.catalog.transact(() => store(context, id, given, start));
    return { changes, broughtBack };
  } finally {
    stopListening();
  }
}
