import {
  actionOf,
  JOB_OPTION_LIST,
  LullError,
  patchSpec,
  TASK_OPTIONS,
  type JobSpec,
  type SpecPatch,
} from '../../../contract/index.ts';
import type { JobDefinition, QueueContext } from '../../../queue/context.ts';
import { decodeGate } from '../../../queue/gate.ts';
import type { SubjectRule } from '../../../queue/task.ts';
import { fillRequest } from '../../../tasks/http/line-request.ts';
import type { JobPlan } from '../../../tasks/job-plan.ts';
import { planAnyJob } from '../../planning/plan-any-job.ts';
import { readSpec } from './stored-spec.ts';

/** The drive that its file was on may be away now, so the subject is not read from the disk again. */
function storedSubject({ subject, subjectPlace }: JobDefinition): SubjectRule<unknown> {
  const stored = subject === null ? undefined : { name: subject, place: subjectPlace ?? undefined };
  return { of: () => stored, isGone: () => false };
}

/** Only the program that defined the task can check its payload, so that stays as it is. */
function planTask(job: JobDefinition, patch: SpecPatch): JobPlan {
  const foreign = Object.entries(patch).find(
    ([field, value]) => value !== undefined && !TASK_OPTIONS.some((option) => option.field === field),
  );
  if (foreign) {
    const message = `A job of kind "${job.kind}" is defined in a program's code, so what it runs cannot be changed here.`;
    const labels = TASK_OPTIONS.map(({ label }) => label.toLowerCase());
    throw new LullError('invalid', message, `These can be: ${labels.join(', ')}.`);
  }
  const { name, queue, priority, attempts, backoffMs, onCrash, lock } = patchSpec(readSpec(job), patch);
  const { needs, here } = decodeGate(job.gate);
  return {
    task: {
      kind: job.kind,
      payload: { parse: (value) => value },
      subject: storedSubject(job),
    },
    payload: JSON.parse(job.payload) as object,
    options: { name, queue, priority, attempts, backoffMs, onCrash, lock, gate: { needs, here } },
  };
}

const SPEC_FIELDS = new Set<string>([
  'command',
  'url',
  'bodyFrom',
  'batch',
  'definition',
  'path',
  ...JOB_OPTION_LIST.map(({ field }) => field),
]);

/** What a batch put in the payload, such as the file that `{}` stands for. */
function readBatchFields(job: JobDefinition): object {
  const entries = Object.entries(JSON.parse(job.payload) as object);
  return Object.fromEntries(entries.filter(([field]) => !SPEC_FIELDS.has(field)));
}

/** A list's request was filled in when it was added, so a new address or body must be too. */
function fillInLine(job: JobDefinition, { http }: JobSpec, patch: SpecPatch): object | undefined {
  const { line, colsep } = JSON.parse(job.payload) as { line?: string; colsep?: string };
  if (!http || line === undefined || (patch.http ?? patch.body) === undefined) return undefined;
  const filled = fillRequest(http, { line, colsep });
  if (!filled)
    throw new LullError('invalid', "The job's line does not make an address there.", 'Give another address.');
  return {
    ...(patch.http && { url: filled.url }),
    ...(typeof patch.body === 'string' && { body: filled.body }),
  };
}

/** Undefined for a task in code. */
export function specAfter(job: JobDefinition, patch: SpecPatch): JobSpec | undefined {
  const stored = readSpec(job);
  return actionOf(stored) && patchSpec(stored, patch);
}

/** Plans a stored job anew with these changes, and checks it as a new job is checked. */
export function planChanges(context: QueueContext, job: JobDefinition, patch: SpecPatch): JobPlan {
  const spec = specAfter(job, patch);
  if (!spec) return planTask(job, patch);
  const { bodyFrom, file } = JSON.parse(job.payload) as { bodyFrom?: string; file?: object };
  if (file && spec.command === undefined)
    throw new LullError(
      'invalid',
      "Only a command can work on a batch's file.",
      'Give a command, or add a new job.',
    );
  if (bodyFrom !== undefined && spec.http && spec.http.body === undefined) {
    const message = `Its body is the result of step "${bodyFrom}", which only its workflow has.`;
    throw new LullError('invalid', message, 'Give the copy a body.');
  }
  const { task, payload, options } = planAnyJob(context, spec);
  // The drive may be away now, and the job must not take its bare mount point for it.
  const guarded = (decodeGate(job.gate).needs ?? []).flatMap((need) =>
    need.type === 'path' && need.mounted ? [need.path] : [],
  );
  return {
    task: task.subject ? { ...task, subject: storedSubject(job) } : task,
    payload: {
      ...payload,
      ...((spec.command ?? spec.http) && readBatchFields(job)),
      ...fillInLine(job, spec, patch),
    },
    options: { ...options, mountPoints: [...(options.mountPoints ?? []), ...guarded] },
  };
}
