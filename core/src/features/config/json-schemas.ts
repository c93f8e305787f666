import { z } from 'zod';
import { catchUp, LIMITS, onCrash, onReturn, overlap, priority, queueWhen } from '../../contract/index.ts';
import type { JOB_KEYS } from '../../readers/job-keys.ts';
import type { POLICY_KEYS, QUEUE_KEYS } from './keys.ts';

// For editors. The readers accept a little more, such as "yes" for true, and check much that a schema cannot.

const text = z.string();
const scalar = z.union([text, z.number(), z.boolean()]);
const texts = z.union([text, z.array(text)]);
const upTo = (most: number): z.ZodType => z.int().min(1).max(most);
const duration = text
  .regex(/^\s*(\d+(\.\d+)?\s*[A-Za-z]+[\s,]*)+$/)
  .meta({ id: 'duration', examples: ['90s', '1h30m', '2 days'] });
const durationOrNone = z.union([duration, z.literal('none'), z.null()]);
const paused = z.boolean().describe('Left as it is, unless given.');

const request = {
  method: text.describe('GET, or POST when there is a body.'),
  header: texts.describe('Lines such as "Accept: text/csv". ${NAME} stands for a variable of the env file.'),
  headers: z.record(text, scalar),
  body: z.unknown().describe('Text, or keys and values to send as JSON.'),
};

const jobKeys = {
  queue: text,
  priority,
  attempts: upTo(LIMITS.attempts).describe('1, or 5 for GET and HEAD.'),
  backoff: duration.describe('The first wait between attempts, which then doubles.'),
  timeout: duration,
  onCrash: onCrash.describe('What becomes of the job when a crash loses its run.'),
  cwd: text.describe('Where it runs.'),
  env: z
    .union([z.record(text, scalar), z.array(text.regex(/=/))])
    .describe('Stored with the job. Put secrets in an env file.'),
  envFile: text.describe('Read at each run. Its values are never stored, and are masked in output.'),
  needs: texts.describe('ac, online, online:HOST:PORT, path:PATH or check:SHELL-LINE'),
  shell: text.describe('Runs a shell line in place of /bin/sh.'),
  stdin: text,
  ...request,
} satisfies Record<(typeof JOB_KEYS)[number], z.ZodType>;

const run = z.union([text, z.array(scalar).min(1)]).describe('A shell line, or a program and its arguments.');
const bodyFrom = text.describe('In a workflow: the earlier step whose result is the body.');
const http = z.union([
  text,
  z
    .strictObject({ ...request, bodyFrom })
    .partial()
    .extend({ url: text }),
]);

/** All keys are optional, but for exactly one of `actions` and those that are `required`. */
function withOneOf(actions: string[], shape: z.ZodRawShape, required: string[] = []): z.ZodType {
  return z
    .strictObject(shape)
    .partial()
    .meta({ required, oneOf: actions.map((key) => ({ required: [key] })) });
}

const queue = z
  .strictObject({
    when: queueWhen.describe('Run jobs as they come, while you are away, or only when drained.'),
    concurrency: upTo(LIMITS.slots),
    idleAfter: duration.describe('How long the machine must have been left alone.'),
    onReturn: onReturn.describe('What running jobs do when you return.'),
    maxWait: durationOrNone.describe('Work that has waited this long runs anyway.'),
    onAc: z.boolean().describe('Start jobs only on mains power.'),
    keepAwake: z.boolean(),
    remote: text.nullable().describe('The Redis through which workers get its jobs, as redis://HOST:6379.'),
    ahead: upTo(LIMITS.ahead).describe('How many jobs may be with its workers, running or waiting.'),
    paused,
  } satisfies Record<keyof typeof QUEUE_KEYS | 'paused', z.ZodType>)
  .partial();

const policies = {
  tz: text.describe("A zone such as Europe/Paris. The machine's, unless given."),
  catchUp: catchUp.describe('Which late occurrences run.'),
  window: duration.describe('Nothing older than this is caught up.'),
  catchUpMax: upTo(LIMITS.catchUpRuns),
  overlap: overlap.describe('What happens when its last run has not finished.'),
  jitter: durationOrNone,
  alertAfter: durationOrNone.describe('With no success for this long, it is overdue.'),
} satisfies Record<keyof typeof POLICY_KEYS, z.ZodType>;

const schedule = withOneOf(
  ['run', 'http', 'workflow', 'batch'],
  {
    cron: text.meta({ examples: ['0 2 * * *', '@daily'] }),
    run,
    http,
    workflow: z.union([
      text.describe("A file, from this one's folder."),
      z.strictObject({ text, fileName: text.optional() }),
    ]),
    batch: text.describe('The name of a batch, to make another pass over its folder.'),
    name: text.describe("The name of its jobs. The schedule's, unless given."),
    paused,
    ...policies,
    ...jobKeys,
  },
  ['cron'],
);

const steps: z.ZodType = z.lazy(() => z.array(step).min(1)).meta({ id: 'steps' });
const step = withOneOf(['run', 'http', 'sleep', 'wait', 'parallel', 'steps'], {
  name: text.describe('Later steps find its result by it.'),
  run,
  http,
  sleep: z.union([duration, z.strictObject({ until: text })]),
  wait: z.union([text, z.strictObject({ signal: text, timeout: duration.optional() })]),
  parallel: steps,
  steps,
  ...jobKeys,
});

const FILES = {
  config: z
    .strictObject({
      $schema: text,
      queues: z.record(text, queue.nullable()).nullable(),
      schedules: z.record(text, schedule).nullable(),
    })
    .partial()
    .meta({ title: 'A config for lull apply' }),
  workflow: z
    .strictObject({
      $schema: text,
      name: text,
      deadline: duration,
      repeat: z.union([duration, z.strictObject({ after: duration })]),
    })
    .partial()
    .extend({ steps })
    .meta({ title: 'A workflow for Lull' }),
};

export function jsonSchemaOf(kind: keyof typeof FILES): object {
  return z.toJSONSchema(FILES[kind], { target: 'draft-7' });
}
