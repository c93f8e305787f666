import { z } from 'zod';
import {
  BATCH_SETTINGS,
  CHANNEL_FORMATS,
  DURATION,
  fileScalar,
  JOB_OPTIONS,
  jobOptionsFor,
  listOptions,
  QUEUE_SETTINGS,
  SCHEDULE_SETTINGS,
  toSentence,
  type OptionTable,
} from '../../contract/index.ts';
import { BATCH_JOB_OPTIONS } from './batches.ts';
import { EXTENSION_KEY } from './config-file.ts';
import { ACTION_KEYS } from './schedules.ts';

// These schemas are for editors. The readers accept a little more, such as "yes" for true, and check more.

const text = z.string();
const duration = DURATION.fileSchema;
const paused = z.boolean().describe('If this is left out, it stays as it is.');

function keySchemas(table: OptionTable): z.ZodRawShape {
  return Object.fromEntries(
    listOptions(table).map(({ key, type, help }) => [key, type.fileSchema.describe(toSentence(help))]),
  );
}

const headers = z.record(text, fileScalar).describe('Headers as keys and values.');
const jobKeys = { ...keySchemas(JOB_OPTIONS), headers };

const run = z
  .union([text, z.array(fileScalar).min(1)])
  .describe('A shell line, or a program and its arguments.');
const bodyFrom = text.describe('In a workflow: the earlier step whose result is the body.');
const url = text.describe('The address of the request.');
const http = z
  .union([
    text,
    z
      .strictObject({ ...keySchemas(jobOptionsFor(['request'])), headers, bodyFrom })
      .partial()
      .extend({ url }),
  ])
  .describe('A request: its address, or a map with a url.');

/** Requires exactly one of `actions`, and the keys in `required`. All other keys are optional. */
function withOneOf(actions: string[], shape: z.ZodRawShape, required: string[] = []): z.ZodType {
  return z
    .strictObject(shape)
    .partial()
    .meta({ required, oneOf: actions.map((key) => ({ required: [key] })) });
}

const queue = z.strictObject({ ...keySchemas(QUEUE_SETTINGS), paused }).partial();

const schedule = withOneOf(
  ACTION_KEYS,
  {
    cron: text.meta({
      description: 'When it is due: a cron expression, or another timing.',
      examples: ['0 2 * * *', '@daily'],
    }),
    run,
    http,
    workflow: z.union([
      text.describe("A workflow file, relative to this file's folder."),
      z.strictObject({
        text: text.describe('The workflow itself.'),
        fileName: text.describe('The file that it came from.').optional(),
      }),
    ]),
    batch: text.describe('The name of a batch, to make another pass over its folder.'),
    paused,
    ...keySchemas(SCHEDULE_SETTINGS),
    ...jobKeys,
    name: text.describe("The name of its jobs. By default, the schedule's name."),
  },
  ['cron'],
);

const batch = z
  .strictObject({
    folder: text.describe("The folder of its files, relative to this file's folder."),
    run,
    http,
    headers,
    ...keySchemas(BATCH_SETTINGS),
    ...keySchemas(Object.fromEntries(BATCH_JOB_OPTIONS.map((option) => [option.field, option]))),
    paused,
  })
  .partial()
  .meta({
    oneOf: [
      ['folder', 'run'],
      ['from', 'run'],
      ['from', 'http'],
    ].map((required) => ({ required })),
  });

const address = text.describe('A secret. It can name variables, as in ${NTFY_URL}.');
const channel = z.union([
  address,
  z
    .strictObject({
      format: z.enum(CHANNEL_FORMATS).describe('By default it is guessed from the address.'),
      tail: z.boolean().describe("False keeps the last lines of a job's output out of its alerts."),
      envFile: text.describe(
        "The file that has the variables of its address, relative to this file's folder.",
      ),
    })
    .partial()
    .extend({ url: address }),
]);

const steps: z.ZodType = z.lazy(() => z.array(step).min(1)).meta({ id: 'steps' });
const stepsFor = (description: string): z.ZodType => z.lazy(() => steps).describe(description);
const IN_ORDER = 'Steps that run one after another.';
const step = withOneOf(['run', 'http', 'sleep', 'wait', 'parallel', 'steps'], {
  run,
  http,
  sleep: z
    .union([duration, z.strictObject({ until: text.describe('The time at which it ends, such as 18:00.') })])
    .describe('Waits for a duration, or until a time.'),
  wait: z
    .union([
      text,
      z.strictObject({
        signal: text.describe('The name of the signal.'),
        timeout: duration.describe('How long to wait at most.').optional(),
      }),
    ])
    .describe('Waits for a signal, such as an approval.'),
  parallel: stepsFor('Steps that run at the same time.'),
  steps: stepsFor(IN_ORDER),
  ...jobKeys,
  name: text.describe('Later steps refer to its result by this name.'),
});

const FILES = {
  config: z
    .strictObject({
      $schema: text,
      queues: z.record(text, queue.nullable()).nullable().describe('Queues, by name.'),
      schedules: z.record(text, schedule).nullable().describe('Schedules, by name.'),
      batches: z.record(text, batch).nullable().describe('Batches, by name.'),
      channels: z.record(text, channel).nullable().describe('Where notices are sent, by name.'),
    })
    .partial()
    .meta({
      title: 'A config for lull apply',
      patternProperties: {
        [EXTENSION_KEY.source]: { description: 'Lull ignores it, so it can hold an anchor.' },
      },
    }),
  workflow: z
    .strictObject({
      $schema: text,
      name: text.describe('Its name in lists.'),
      deadline: duration.describe('Times the workflow out after this long, and cancels its steps.'),
      lock: JOB_OPTIONS.lock.type.fileSchema.describe('Held from its first job to the end of each run.'),
      repeat: z
        .union([
          duration,
          z.strictObject({ after: duration.describe('The time from a success to the next run.') }),
        ])
        .describe('Starts another run after a successful one.'),
    })
    .partial()
    .extend({ steps: stepsFor(IN_ORDER) })
    .meta({ title: 'A workflow for Lull' }),
};

export function jsonSchemaOf(kind: keyof typeof FILES): object {
  return z.toJSONSchema(FILES[kind], { target: 'draft-7' });
}
