import {
  actionOf,
  ACTIONS,
  AFTER_OPTION_LIST,
  diffSpecs,
  formatTime,
  JOB_OPTION_LIST,
  patchSpec,
  TASK_OPTIONS,
} from '@lull/core/internal/contract';
import type { Input, JobChanges, JobDetail, JobSpec } from '@lull/core/internal/contract';
import { FieldReader } from '../data/fields.ts';
import type { FieldErrors } from '../data/fields.ts';
import { afterDraftsOf } from './after-draft.ts';
import { BLANK_JOB, readJob } from './job-draft.ts';
import type { JobDraft } from './job-draft.ts';
import { readOptions } from './option-draft.ts';
import { draftOf } from './spec-draft.ts';
import { changes, editSpec } from './spec-edit.ts';

/** A job as its form opened with it, or as it is now. */
export interface StoredJob extends Pick<JobDetail, 'id' | 'runAt' | 'after' | 'afterEnd'> {
  spec: JobSpec;
}

/** A start time that lies before `startsAfter` is shown as "As soon as it can". */
export function jobDraftOf(job: StoredJob, startsAfter: number): JobDraft {
  const isDelayed = Date.parse(job.runAt) > startsAfter;
  return {
    ...BLANK_JOB,
    ...draftOf(job.spec),
    after: afterDraftsOf(job),
    ...(isDelayed && { start: 'at', time: formatTime(job.runAt) }),
  };
}

function readTaskSpec(draft: JobDraft): { spec: JobSpec; errors: FieldErrors<JobDraft> } {
  const fields = new FieldReader(draft);
  return { spec: patchSpec({}, readOptions(TASK_OPTIONS, draft, fields)), errors: fields.errors };
}

function diffDependencies(before: JobChanges, after: JobChanges): JobChanges {
  const listsOf = (values: JobChanges): JobChanges => ({
    after: values.after ?? [],
    afterEnd: values.afterEnd ?? [],
  });
  return changes(listsOf(before), listsOf(after));
}

export type JobEdit = Input<'jobs.copy'> & { changes: JobChanges };

/** Only what differs from the draft that the form opened with. */
export function readJobEdit(
  stored: StoredJob,
  opened: JobDraft,
  draft: JobDraft,
  now: number,
): { edit: JobEdit } | { errors: FieldErrors<JobDraft> } {
  const isTask = !actionOf(stored.spec);
  const movesStart = (['start', 'delay', 'time'] as const).some((field) => draft[field] !== opened[field]);
  // A task has no action for the form to check.
  const read = readJob(
    { ...draft, ...(isTask && draftOf({ command: 'task' })), ...(!movesStart && { start: 'now' }) },
    now,
  );
  const task = isTask ? readTaskSpec(draft) : undefined;
  const errors = { ...('errors' in read && read.errors), ...task?.errors };
  if ('errors' in read || Object.keys(errors).length > 0) return { errors };

  const { delayMs, runAt, key, merge, paused, after, afterEnd, ...typed } = read.job;
  const patch = task
    ? diffSpecs(readTaskSpec(opened).spec, task.spec)
    : diffSpecs(stored.spec, editSpec(stored.spec, typed) ?? stored.spec);
  const start = movesStart && !paused && (runAt === undefined ? { delayMs: delayMs ?? 0 } : { runAt });
  const edited = { ...patch, ...diffDependencies(stored, { after, afterEnd }) };
  return { edit: { id: stored.id, changes: edited, ...start, key, merge, paused } };
}

/** Each change as text under its label. */
function byLabel(changed: JobChanges): Map<string, string> {
  const action = ACTIONS.map((each) => changed[each]);
  const options = [...JOB_OPTION_LIST, ...AFTER_OPTION_LIST].filter(
    ({ field }) => changed[field] !== undefined,
  );
  return new Map([
    ...(actionOf(changed) ? [['What it runs', JSON.stringify(action)] as const] : []),
    ...options.map(({ label, field }) => [label, JSON.stringify(changed[field])] as const),
  ]);
}

/** The labels of what was changed elsewhere since `earlier`, and would be changed again by this edit. */
export function listJobConflicts(earlier: StoredJob, current: StoredJob, edit: JobEdit): string[] {
  const theirs = byLabel({ ...diffSpecs(earlier.spec, current.spec), ...diffDependencies(earlier, current) });
  const labels = [...byLabel(edit.changes)].filter(([label, mine]) => (theirs.get(label) ?? mine) !== mine);
  const bothMoveStart = (edit.delayMs ?? edit.runAt) !== undefined && earlier.runAt !== current.runAt;
  return [...labels.map(([label]) => label), ...(bothMoveStart ? ['Start'] : [])];
}
