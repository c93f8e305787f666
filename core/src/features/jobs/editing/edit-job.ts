import {
  actionOf,
  AFTER_OPTION_LIST,
  formatZonedTime,
  isMendable,
  LullError,
  withoutUndefined,
  type EditedField,
  type JobChanges,
} from '../../../contract/index.ts';
import type { QueueContext } from '../../../queue/context.ts';
import { decodeGate, encodeGate } from '../../../queue/gate.ts';
import { toJobRow } from '../../../queue/job-row.ts';
import { keepMarks, NO_MARKS, withMarks } from '../../../queue/marks.ts';
import { DEFAULT_QUEUE } from '../../../queue/queue-row.ts';
import { readAfter, setDependencies } from '../../../queue/store/dependencies.ts';
import { readDefinition } from '../../../queue/store/edit-job.ts';
import { requireJob, type JobRow } from '../../../queue/store/job-reader.ts';
import { writeJournal } from '../../../queue/store/journal.ts';
import { findQueue, requireQueue } from '../../../queue/store/queues.ts';
import { writeDefinition } from '../../../queue/store/redefine.ts';
import { noteStartsNow, setStartTime } from '../../../queue/store/start-times.ts';
import { findTriedBatch } from '../../batches/copies.ts';
import { describeForJournal, listChanges } from './list-changes.ts';
import { planChanges } from './plan-changes.ts';
import { readFullSpec } from './stored-spec.ts';

export type Refusal = { message: string; hint: string };

function refuseByState(job: JobRow): Refusal | null {
  const { id, state, remote, worker, cancelling, workflowId } = job;
  const hint = `To add a changed copy: lull copy ${id}`;
  if (state === 'pending') return null;
  if (state === 'delegated')
    return { message: `Job ${id} has started workflow ${workflowId}, so it cannot be edited.`, hint };
  if (isMendable(job))
    return {
      message: `Job ${id} has ended, so it can only be edited as it is retried.`,
      hint: `To change it and run it again, give the same changes to: lull retry ${id}`,
    };
  if (state !== 'running') return { message: `Job ${id} has ended, so it cannot be edited.`, hint };
  if (remote === null || worker !== null || cancelling)
    return { message: `Job ${id} has started, so it cannot be edited.`, hint };
  return {
    message: `Job ${id} has been handed to the workers, and one may be starting it.`,
    hint: `Pause it, which takes it back, and then edit it. To pause it: lull job pause ${id}`,
  };
}

/** Its owner would undo the edit at its next change, or would count a run of something else as its own. */
export function refuseByOwner(context: QueueContext, job: JobRow): Refusal | null {
  const { id, schedule, batch, workflowId } = job;
  const [so, reached] =
    job.state === 'pending'
      ? ['only its start time can be edited', 'its waiting jobs']
      : ['it cannot be changed by itself', 'its jobs when they are retried'];
  const refusal = (owner: string, instead: string): Refusal => ({
    message: `Job ${id} belongs to ${owner}, so ${so}.`,
    hint: `${instead} To add a changed copy: lull copy ${id}`,
  });
  if (workflowId !== null) return refusal(`workflow ${workflowId}`, 'A workflow stays as it was started.');
  if (schedule !== null)
    return refusal(`schedule "${schedule}"`, `An edit of the schedule reaches ${reached}.`);
  const name = batch ?? findTriedBatch(context, id);
  return name === undefined ? null : refusal(`batch "${name}"`, `An edit of the batch reaches ${reached}.`);
}

export function findEditRefusal(context: QueueContext, id: number, changesJob = true): Refusal | null {
  const job = requireJob(context, id);
  return refuseByState(job) ?? (changesJob ? refuseByOwner(context, job) : null);
}

export const hasChanges = (changes: JobChanges): boolean => Object.keys(withoutUndefined(changes)).length > 0;

function requireEditable(context: QueueContext, id: number, changes: JobChanges): void {
  const refusal = findEditRefusal(context, id, hasChanges(changes));
  if (refusal) throw new LullError('conflict', refusal.message, refusal.hint);
}

/** In the default queue, work that was meant for a lull or a drain would start at once. */
export function requireItsQueue(context: QueueContext, id: number, changes: JobChanges, hint: string): void {
  const { queue } = requireJob(context, id);
  if (changes.queue !== undefined || queue === DEFAULT_QUEUE || findQueue(context, queue)) return;
  throw new LullError('not-found', `Job ${id} was in queue "${queue}", which has been removed.`, hint);
}

export function redefine(context: QueueContext, id: number, given: JobChanges): EditedField[] {
  const { after: _after, afterEnd: _afterEnd, ...patch } = given;
  if (!hasChanges(patch)) return [];
  const earlier = readDefinition(context, id);
  const { task, payload, options } = planChanges(context, earlier, patch);
  const row = toJobRow(task, payload, options, context.now());
  requireQueue(context, row.queue);
  const changes = listChanges(earlier, row);
  if (changes.length === 0) return [];

  const { needs, locks } = decodeGate(row.gate);
  const gate = { ...decodeGate(withMarks(earlier.gate, NO_MARKS)), needs, locks };
  // The share that did not answer held its old folder.
  if (changes.some(({ field }) => field === 'cwd')) gate.mount = undefined;
  const isSameWork = !changes.some(({ field }) => field === actionOf(readFullSpec(row)));
  writeDefinition(context, id, { ...row, gate: keepMarks(earlier.gate, encodeGate(gate)) }, isSameWork);
  return changes;
}

type Dependencies = ReturnType<typeof readAfter>;

/** The dependencies with these changes, and how they differ. */
export function changeDependencies(
  earlier: Dependencies,
  changes: JobChanges,
): { dependencies: Dependencies; changed: EditedField[] } {
  const dependencies = { ...earlier };
  const changed = AFTER_OPTION_LIST.flatMap(({ field, label, type }) => {
    if (changes[field] !== undefined) dependencies[field] = changes[field] ?? [];
    const [from, to] = [type.describe(earlier[field]) || null, type.describe(dependencies[field]) || null];
    return from === to ? [] : [{ field, label, from, to }];
  });
  return { dependencies, changed };
}

export function moveStart(
  context: QueueContext,
  { id, runAt }: JobRow,
  start: number | undefined,
): EditedField[] {
  const now = context.now();
  // A job that is ready keeps its place.
  if (start === undefined || start === runAt || Math.max(start, runAt) <= now) return [];
  setStartTime(context, id, start);
  const describe = (time: number): string => (time <= now ? 'now' : formatZonedTime(time));
  return [{ field: 'runAt', label: 'Start', from: describe(runAt), to: describe(start) }];
}

/** Reads and writes the job under one write lock, so that a claim comes wholly before the edit or wholly after it. */
export function editJob(
  context: QueueContext,
  id: number,
  changes: JobChanges,
  start?: number,
): EditedField[] {
  return context.catalog.transact(() => {
    requireEditable(context, id, changes);
    const job = requireJob(context, id);
    const { dependencies, changed } = changeDependencies(readAfter(context, id), changes);
    const all = [...redefine(context, id, changes), ...changed, ...moveStart(context, job, start)];
    if (all.length > 0) writeJournal(context, id, 'edited', describeForJournal(all));
    if (start !== undefined) noteStartsNow(context, id, start);
    if (all.length === 0) return all;
    setDependencies(context, id, dependencies);
    context.onReady(requireJob(context, id).runAt);
    return all;
  });
}
