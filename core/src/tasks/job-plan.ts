import { resolve } from 'node:path';
import { z } from 'zod';
import { LullError, type JobSpec } from '../contract/index.ts';
import type { GatedOptions } from '../queue/job-row.ts';
import { defineTask, type Task } from '../queue/task.ts';
import { commandTask } from './command/command-task.ts';
import { requestTask } from './http/request-task.ts';
import { isSafeMethod } from './http/response-outcome.ts';
import { findMountPoints, withMountPoints } from './mount-points.ts';
import { resolveNeed } from './resolve-need.ts';
import { expandHome, resolveFolder } from '../readers/paths.ts';

/** Another pass over a batch's folder. */
export const passTask = defineTask({
  kind: 'batch',
  payload: z.object({ batch: z.string() }),
  name: ({ batch }) => `A pass over batch "${batch}"`,
  attempts: 1,
});

export interface JobPlan {
  task: Task;
  payload: object;
  options: GatedOptions;
}

/** Turns what a user asked for into a task, its payload and the job's options. */
export function planJob(spec: JobSpec): JobPlan {
  const { command, http, batch, needs, shell, stdin, cwd, path, env, envFile, timeoutMs, ...given } = spec;
  if ([command, http, batch].filter((action) => action !== undefined).length !== 1) {
    throw new LullError(
      'invalid',
      'A job is a command, an HTTP request, a pass over a batch or a workflow.',
      'Give exactly one of them.',
    );
  }
  const folder = resolveFolder(cwd);
  const surroundings = { env, envFile: envFile && resolve(folder, expandHome(envFile)), timeoutMs };
  const resolved = needs?.map((need) => resolveNeed(need, folder, path));
  const options = {
    ...given,
    gate: { needs: resolved?.length ? withMountPoints(resolved, findMountPoints(resolved)) : undefined },
  };

  if (batch !== undefined) return { task: passTask, payload: { batch }, options };
  if (!http)
    return {
      task: commandTask,
      payload: { command, shell, stdin, cwd: folder, path, ...surroundings },
      options,
    };
  const method = http.method?.toUpperCase() ?? ((http.body ?? http.bodyFrom) === undefined ? 'GET' : 'POST');
  const safe = isSafeMethod(method);
  return {
    task: requestTask,
    payload: { ...http, method, ...surroundings },
    options: {
      ...options,
      attempts: spec.attempts ?? (safe ? 5 : 1),
      onCrash: spec.onCrash ?? (safe ? 'rerun' : 'fail'),
    },
  };
}
