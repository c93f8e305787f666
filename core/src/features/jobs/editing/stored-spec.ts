// The reverse of planning. A job stores only its plan, so this also serves the jobs of earlier releases.
import {
  commandPayload,
  JOB_OPTION_LIST,
  JOB_OPTIONS,
  needToText,
  patchSpec,
  PRIORITIES,
  requestPayload,
  tryOr,
  withoutUndefined,
  type JobSpec,
  type Need,
} from '../../../contract/index.ts';
import type { JobDefinition } from '../../../queue/context.ts';
import { decodeGate } from '../../../queue/gate.ts';
import { shortenName, toTemplate } from '../../../queue/job-row.ts';
import { DEFAULT_QUEUE } from '../../../queue/queue-row.ts';
import { LocatedYaml } from '../../../readers/located-yaml.ts';
import { readOptionKeys } from '../../../readers/option-keys.ts';
import { passTask, planJob } from '../../../tasks/job-plan.ts';
import { listLeafSteps, type CompiledWorkflow } from '../../workflows/definition.ts';
import { workflowTask } from '../../workflows/workflow-task.ts';

/** A check has the folder and PATH of its job, which a payload has only if it needs them itself. */
function placeOfChecks(needs: Need[]): Pick<JobSpec, 'cwd' | 'path'> {
  const check = needs.find((need) => need.type === 'check');
  return { cwd: check?.cwd, path: check?.path };
}

/** The locks that were given with the job, as opposed to those in the workflow's text. */
function listGivenLocks({ locks = [], steps }: CompiledWorkflow, text: string): string[] {
  const file = new LocatedYaml(text);
  const keys = (file.root ?? {}) as Record<string, unknown>;
  const own = readOptionKeys(file, { lock: JOB_OPTIONS.lock }, keys, []).lock ?? [];
  const ofSteps = listLeafSteps(steps).flatMap((step) => (step.type === 'job' ? (step.job.locks ?? []) : []));
  const given = locks.filter((name) => !own.includes(name) && !ofSteps.includes(name));
  // Only a lock that was given makes a workflow hold those of its steps.
  return given.length + own.length === 0 ? locks : given;
}

function readWorkflow(payload: unknown): JobSpec | undefined {
  const { definition, ...hooks } = workflowTask.payload.parse(payload);
  if (!definition.source) return undefined;
  const { text, cwd } = definition.source;
  const paths = listLeafSteps(definition.steps).flatMap((step) =>
    step.type === 'job'
      ? [(JSON.parse(step.job.payload) as JobSpec).path, placeOfChecks(step.job.needs).path]
      : [],
  );
  const lock = listGivenLocks(definition, text);
  return {
    ...hooks,
    workflow: { text, fileName: `${definition.name}.yaml` },
    cwd,
    path: hooks.path ?? paths.find(Boolean),
    lock: lock.length > 0 ? lock : undefined,
    attempts: undefined,
    onCrash: undefined,
  };
}

/** Undefined for a task or a workflow that is defined in code. */
function readAction({ kind, payload: json }: JobDefinition): JobSpec | undefined {
  const payload: unknown = JSON.parse(json);
  if (kind === 'command') return commandPayload.parse(payload);
  if (kind === passTask.kind) return passTask.payload.parse(payload);
  if (kind === workflowTask.kind) return readWorkflow(payload);
  if (kind !== 'http') return undefined;
  // A step's or a line's address is not one that a user could give.
  const request = requestPayload.omit({ url: true }).parse(payload);
  return { ...request, http: { ...request, url: (payload as { url: string }).url } };
}

/** The spec of a stored job, with the defaults that it took written out. A task in code gets no action. */
export function readFullSpec(job: JobDefinition): JobSpec {
  const { needs = [], locks } = decodeGate(job.gate);
  const ofQueue: JobSpec = {
    name: job.name,
    queue: job.queue,
    priority: PRIORITIES[job.priority],
    attempts: job.attemptLimit,
    backoffMs: job.backoffMs ?? undefined,
    onCrash: job.failOnCrash ? 'fail' : 'rerun',
    lock: locks,
  };
  const action = tryOr(() => readAction(job), undefined);
  if (!action) return withoutUndefined(ofQueue);
  const textsOf = (during: true | undefined): string[] | undefined => {
    const texts = needs.filter((need) => need.during === during).map(needToText);
    return texts.length > 0 ? texts : undefined;
  };
  const place = placeOfChecks(needs);
  // The patch leaves out the fields of a payload that are no options.
  return patchSpec(
    {
      ...ofQueue,
      ...action,
      cwd: action.cwd ?? place.cwd,
      path: action.path ?? place.path,
      needs: textsOf(undefined),
      while: textsOf(true),
    },
    {},
  );
}

function findDefaults(full: JobSpec, job: JobDefinition): JobSpec {
  if (full.workflow) {
    const name = workflowTask.name?.(workflowTask.payload.parse(JSON.parse(job.payload)));
    return { name: name && shortenName(name) };
  }
  const { task, payload, options } = planJob(patchSpec(full, { name: null, attempts: null, onCrash: null }));
  const { name, attempts, onCrash } = toTemplate(task, payload, options).template;
  return { name, attempts, onCrash };
}

function hasDefaultMethod(full: JobSpec): boolean {
  const { payload } = planJob(patchSpec(full, { method: null }));
  return 'method' in payload && payload.method === full.http?.method;
}

/**
 * The spec that an edit starts from. A value that equals its default is left out, so that it goes on following the
 * options that it depends on: a GET that becomes a POST must not keep its five attempts.
 */
export function readSpec(job: JobDefinition): JobSpec {
  const full = readFullSpec(job);
  const defaults: JobSpec = {
    queue: DEFAULT_QUEUE,
    priority: 'normal',
    ...tryOr(() => findDefaults(full, job), {}),
  };
  const unset = JOB_OPTION_LIST.filter(({ field }) =>
    field === 'method'
      ? tryOr(() => hasDefaultMethod(full), false)
      : field in defaults && Reflect.get(defaults, field) === Reflect.get(full, field),
  );
  return patchSpec(full, Object.fromEntries(unset.map(({ field }) => [field, null])));
}
