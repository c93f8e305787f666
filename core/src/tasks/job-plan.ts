import { resolve } from 'node:path';
import { z } from 'zod';
import {
  ATTEMPTS_WITH_RETRY_EXIT,
  HOOK_FIELDS,
  hooksShape,
  isPath,
  JOB_OPTION_LIST,
  methodOf,
  parseNeed,
  toActionSpec,
  type ActionSpec,
  type JobOptionValues,
  type JobSpec,
  type Need,
} from '../contract/index.ts';
import type { GatedOptions } from '../queue/job-row.ts';
import { defineTask, type Task } from '../queue/task.ts';
import { expandHome, folderPath } from '../readers/paths.ts';
import { commandTask } from './command/command-task.ts';
import { requestTask } from './http/request-task.ts';
import { isSafeMethod } from './http/response-outcome.ts';

/** Another pass over a batch's folder. */
export const passTask = defineTask({
  kind: 'batch',
  payload: z.object({ batch: z.string(), ...hooksShape }),
  name: ({ batch }) => `A pass over batch "${batch}"`,
  attempts: 1,
});

export interface JobPlan {
  task: Task;
  payload: object;
  options: GatedOptions;
}

/** The spec's options that have this target, with each path resolved from the job's folder. */
function valuesFor(target: 'payload' | 'job', values: JobOptionValues, folder: string): JobOptionValues {
  const entries = JOB_OPTION_LIST.flatMap(({ field, type, ...option }) => {
    const value = values[field];
    if (option.target !== target || value === undefined) return [];
    return [[field, isPath(type) ? resolve(folder, expandHome(value as string)) : value]];
  });
  return Object.fromEntries(entries) as JobOptionValues;
}

/** The options that need the job's folder and PATH. */
const PLACED_OPTIONS = [...HOOK_FIELDS, 'expect', 'out'] as const;

/** The payload's options, with the job's folder and PATH if any of them needs those. */
export function planPayloadOptions(
  spec: ActionSpec,
  folder: string,
): JobOptionValues & Pick<JobSpec, 'path'> {
  const values = valuesFor('payload', spec, folder);
  // Joined to the folder it would take the braces in that folder's name for placeholders.
  if (values.out !== undefined) values.out = expandHome(values.out);
  return PLACED_OPTIONS.some((field) => field in values)
    ? { ...values, cwd: folder, path: spec.path }
    : values;
}

/** Parses a need of a job that runs in `cwd`. It does not read the disk. */
export function resolveNeed(text: string, cwd: string, searchPath: string | undefined): Need {
  return parseNeed(text, { cwd, searchPath, resolvePath: (path) => resolve(cwd, expandHome(path)) });
}

/** The options that the queue reads. */
export function planJobOptions(spec: ActionSpec, folder: string): GatedOptions {
  const resolveAll = (texts: string[] = []): Need[] =>
    texts.map((need) => resolveNeed(need, folder, spec.path));
  const needs = [
    ...resolveAll(spec.needs),
    ...resolveAll(spec.action === 'workflow' ? [] : spec.while).map((need): Need => ({
      ...need,
      during: true,
    })),
  ];
  return {
    ...valuesFor('job', spec, folder),
    gate: { needs: needs.length > 0 ? needs : undefined },
  };
}

/** Only a request that is safe to repeat, or a command that names exit codes to retry, is tried again unasked. */
export function defaultAttempts({ http, retryExit }: Pick<JobSpec, 'http' | 'retryExit'>): number {
  if (retryExit?.length) return ATTEMPTS_WITH_RETRY_EXIT;
  return http && isSafeMethod(methodOf(http)) ? 5 : 1;
}

/** Turns a spec with no workflow into a task, its payload and the job's options. It does not look at the disk. */
export function planJob(given: JobSpec): JobPlan {
  const spec = toActionSpec({ ...given, workflow: undefined }) as Exclude<ActionSpec, { action: 'workflow' }>;
  const folder = folderPath(spec.cwd);
  const options = planJobOptions(spec, folder);
  const payload = planPayloadOptions(spec, folder);
  switch (spec.action) {
    case 'command':
      return {
        task: commandTask,
        payload: { command: spec.command, cwd: folder, path: spec.path, ...payload },
        options: spec.retryExit?.length ? { attempts: defaultAttempts(spec), ...options } : options,
      };
    case 'batch':
      return { task: passTask, payload: { batch: spec.batch, ...payload }, options };
    case 'http': {
      const { http } = spec;
      const method = methodOf(http);
      const defaults: GatedOptions = {
        attempts: defaultAttempts(spec),
        onCrash: isSafeMethod(method) ? 'rerun' : 'fail',
      };
      return {
        task: requestTask,
        payload: { ...http, method, ...payload },
        options: { ...defaults, ...options },
      };
    }
  }
}
