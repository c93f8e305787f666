import { z } from 'zod';
import { changesShape } from '../options/option-table.ts';
import { byId, type MethodTable } from '../protocol/method.ts';
import { count, id } from '../protocol/schemas.ts';
import { requestAddress } from './address.ts';
import { AFTER_OPTIONS } from './after-options.ts';
import { RETRYABLE_STATES } from './counts.ts';
import { jobMethods } from './methods.ts';
import { job, type Job } from './models.ts';
import { JOB_OPTION_LIST, JOB_OPTIONS } from './options.ts';
import { jobSpec, newJob } from './spec.ts';

/** At most one new action, and options side by side, of which null unsets one. What is left out stays as it is. */
const jobChanges = jobSpec.pick({ command: true, batch: true, workflow: true, path: true }).extend({
  http: z.strictObject({ url: requestAddress }).optional(),
  ...changesShape(JOB_OPTIONS),
  ...changesShape(AFTER_OPTIONS),
});
export type JobChanges = z.infer<typeof jobChanges>;

/** `from` and `to` are summaries, or null for none. Both are left out where they could hold a secret. */
const change = z.object({
  field: z.string(),
  label: z.string(),
  from: z.string().nullable().optional(),
  to: z.string().nullable().optional(),
});
export type EditedField = z.infer<typeof change>;

const edit = { id, changes: jobChanges.default({}) };
const editWithStart = newJob.pick({ delayMs: true, runAt: true }).extend(edit);
const edited = job.extend({
  changes: z.array(change),
  warnings: z.array(z.string()),
  expectedWait: z.string().nullable(),
});
const refusal = z.object({ message: z.string(), hint: z.string() }).nullable();

export const editingMethods = {
  /** What `jobs.add` would take to add this job. A task in code has no action, and a default is left out. */
  'jobs.spec': {
    input: byId,
    output: z.object({
      spec: jobSpec,
      /** Why `jobs.edit` would refuse changes now. */
      refusal,
      /** Why `jobs.editAndRetry` would refuse now, whatever is changed. */
      retryRefusal: refusal,
      /** How many jobs that Lull has cancelled a retry of this one would bring back. */
      bringsBack: count,
      /** How a copy differs from the job, whatever is changed. */
      copyWarnings: z.array(z.string()),
    }),
    reads: ['jobs'],
  },
  /** Changes a waiting job, which keeps its id and its place. */
  'jobs.edit': { input: editWithStart, output: edited, reads: [] },
  /** Changes a failed or cancelled job and retries it, in one commit. It keeps its id, so what followed it comes back. */
  'jobs.editAndRetry': { input: editWithStart, output: edited.extend({ broughtBack: count }), reads: [] },
  /** Adds a changed copy of any job. The copy belongs to no schedule, batch or workflow, and has only the key given. */
  'jobs.copy': {
    input: newJob.pick({ delayMs: true, runAt: true, key: true, merge: true, paused: true }).extend(edit),
    output: jobMethods['jobs.add'].output.extend({ changes: z.array(change) }),
    reads: [],
  },
} satisfies MethodTable;

/** What can be changed of a job whose task is defined in code. */
export const TASK_OPTIONS = JOB_OPTION_LIST.filter(({ target }) => target === 'job');

/** A job that stands for a started workflow is pending too, but no longer waits. */
export function isWaitingInQueue({ state, kind, workflowId }: Job): boolean {
  return state === 'pending' && (kind !== 'workflow' || workflowId === null);
}

/** Whether it is of the kind that `jobs.editAndRetry` takes: undone, and of no schedule, batch or workflow. */
export function isMendable({
  state,
  schedule,
  batch,
  workflowId,
}: Pick<Job, 'schedule' | 'batch' | 'workflowId'> & { state: string }): boolean {
  return RETRYABLE_STATES.some((each) => each === state) && (schedule ?? batch ?? workflowId) === null;
}

export function describeEditedField({ label, from, to }: EditedField): string {
  return from === undefined || to === undefined
    ? `${label}: changed`
    : `${label}: ${from ?? 'none'} → ${to ?? 'none'}`;
}
