import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { LullError, type JobSpec } from '../contract/index.ts';
import type { JobOptions } from '../queue/job-row.ts';
import type { Task } from '../queue/task.ts';
import { commandTask } from './command/command-task.ts';
import { requestTask } from './http/request-task.ts';
import { isSafeMethod } from './http/response-outcome.ts';

export interface JobPlan {
  task: Task;
  payload: unknown;
  options: JobOptions;
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

function resolveFolder(given = '~'): string {
  const folder = expandHome(given);
  if (!isAbsolute(folder)) {
    throw new LullError('invalid', `The folder "${given}" is not a full path.`, 'Start it with / or ~.');
  }
  // A folder that is missing now may be there when the job runs, but a file will not turn into one.
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new LullError(
      'invalid',
      `${folder} is a file, not a folder.`,
      'Give the folder that the job should run in.',
    );
  }
  return resolve(folder);
}

/** Turns what a user asked for into a task, its payload and the job's options. */
export function planJob(spec: JobSpec): JobPlan {
  const { command, http, shell, stdin, cwd, path, env, envFile, timeoutMs, ...options } = spec;
  const folder = resolveFolder(cwd);
  const surroundings = { env, envFile: envFile && resolve(folder, expandHome(envFile)), timeoutMs };

  if (command !== undefined && http === undefined) {
    return {
      task: commandTask,
      payload: { command, shell, stdin, cwd: folder, path, ...surroundings },
      options,
    };
  }
  if (http !== undefined && command === undefined) {
    const method = http.method?.toUpperCase() ?? (http.body === undefined ? 'GET' : 'POST');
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
  throw new LullError(
    'invalid',
    'A job runs either a command or an HTTP request.',
    'Give exactly one of them.',
  );
}
