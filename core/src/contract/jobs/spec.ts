import { z } from 'zod';
import { MAX_DURATION_MS } from '../format/duration.ts';
import { count, time } from '../protocol/schemas.ts';
import { onCrash, priority } from './models.ts';
import { LIMITS } from '../base/limits.ts';
import { atMost } from '../protocol/sizes.ts';

/** Text that can be handed to a process, which would cut it at a NUL. */
const text = z.string().refine((value) => !value.includes('\0'), 'must not contain a NUL character');
export const filled = text.refine((value) => value.trim() !== '', 'must not be empty');
export const span = z.int().positive('must be longer than zero').max(MAX_DURATION_MS);

const variables = z.record(z.string(), text).superRefine((env, context) => {
  for (const name of Object.keys(env).filter((key) => !/^[^=\s\0]+$/.test(key))) {
    context.addIssue(`has the name "${name}", but a name must not be empty or hold a space or "="`);
  }
});

/** A shell line, or a program and its arguments. */
const command = z.union([
  filled,
  z.array(text).refine((words) => Boolean(words[0]), 'must start with a program'),
]);

const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'must be a header name such as Accept');
const headerValue = z.string().regex(/^[^\r\n\0]*$/, 'must be on one line');

export const webAddress = z.url({
  protocol: /^https?$/,
  error: 'must be an address that starts with http:// or https://',
});

const need = text
  .max(...atMost(LIMITS.needLength, 'characters'))
  .regex(
    /^(ac|online(:.+:\d{1,5})?|(path|check):.*\S.*)$/s,
    'must be ac, online, online:HOST:PORT, path:PATH or check:SHELL-LINE',
  );

const request = z.strictObject({
  url: webAddress,
  /** GET, or POST when there is a body. */
  method: z
    .string()
    .regex(/^[A-Za-z]+$/, 'must be a method such as GET or POST')
    .optional(),
  /** In a value, `$NAME` and `${NAME}` stand for a variable from `env` or `envFile`. */
  headers: z.array(z.tuple([headerName, headerValue])).optional(),
  body: z.string().optional(),
  /** In a workflow: the earlier step whose result is the body. */
  bodyFrom: z.string().optional(),
});

const surroundings = {
  env: variables.optional(),
  envFile: filled.optional(),
  timeoutMs: span.optional(),
};

/** The content of a file that the client has read. */
export const fileText = z.string().max(...atMost(LIMITS.fileBytes, 'characters'));

/** A workflow in YAML or JSON. */
export const workflowSource = z.strictObject({
  text: fileText,
  /** What to call it in messages, and the workflow if it has no name. */
  fileName: z.string().optional(),
});

const commandExtras = {
  /** Runs a shell line in place of /bin/sh. */
  shell: filled.optional(),
  /** The command's standard input. */
  stdin: z.string().optional(),
};

export const commandPayload = z.object({
  command,
  ...commandExtras,
  cwd: filled,
  /** In a batch: the file that the command's placeholders stand for, and its path within the batch's folder. */
  file: z.object({ path: text, rel: text }).optional(),
  /** The PATH the job was added from. The login shell's follows it. */
  path: text.optional(),
  ...surroundings,
});
export type CommandPayload = z.infer<typeof commandPayload>;

export const requestPayload = z.object({ ...request.shape, method: z.string(), ...surroundings });
export type RequestPayload = z.infer<typeof requestPayload>;

/** What to run and how. It has exactly one of `command`, `http`, `batch` and `workflow`. */
export const jobSpec = z.strictObject({
  command: command.optional(),
  ...commandExtras,
  http: request.optional(),
  /** The name of a batch, to make another pass over its folder. */
  batch: z.string().optional(),
  /** The job starts this workflow, stays pending while that runs, and ends as it does. */
  workflow: workflowSource.optional(),
  /** The job waits, at no attempt, until each holds: `ac`, `online`, `online:HOST:PORT`, `path:PATH`, `check:SHELL-LINE`. */
  needs: z
    .array(need)
    .max(...atMost(LIMITS.needs, 'items'))
    .optional(),
  /** The command or request itself, unless given. */
  name: filled.optional(),
  queue: z.string().optional(),
  priority: priority.optional(),
  /** 1, or 5 for GET and HEAD. */
  attempts: z
    .int()
    .min(1, 'must be at least 1')
    .max(...atMost(LIMITS.attempts))
    .optional(),
  /** The first wait between attempts: 20 s. Each later one is twice as long. */
  backoffMs: span.optional(),
  /** `rerun`, or `fail` for requests other than GET and HEAD. */
  onCrash: onCrash.optional(),
  /** Absolute or starting with `~`. The home folder, unless given. */
  cwd: filled.optional(),
  path: text.optional(),
  ...surroundings,
});
export type JobSpec = z.infer<typeof jobSpec>;

export const newJob = jobSpec.extend({
  delayMs: count.max(MAX_DURATION_MS).optional(),
  runAt: time.optional(),
  key: filled.optional(),
  merge: z.enum(['replace', 'keep', 'independent']).optional(),
});
export type NewJob = z.infer<typeof newJob>;
