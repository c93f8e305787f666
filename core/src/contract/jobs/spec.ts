import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { MAX_DURATION_MS } from '../format/duration.ts';
import { valuesShape } from '../options/option-table.ts';
import { count, filled, processText, time } from '../protocol/schemas.ts';
import { atMost } from '../protocol/sizes.ts';
import { AFTER_OPTIONS } from './after-options.ts';
import { mergeRule } from './merges.ts';
import { addressForLines, requestAddress } from './address.ts';
import type { JobDetail } from './models.ts';
import { jobOptionsFor, type JobOptionValues } from './options.ts';

/** A shell line, or a program and its arguments. */
const command = z.union([
  filled,
  z.array(processText).refine((words) => Boolean(words[0]), 'must start with a program'),
]);

const httpRequest = z.strictObject({
  url: requestAddress,
  ...valuesShape(jobOptionsFor(['request'])),
  /** In a workflow: the earlier step whose result is the body. */
  bodyFrom: z.string().optional(),
});

/** The content of a file that the client has read. */
export const fileText = z.string().max(...atMost(LIMITS.fileBytes, 'characters'));

/** A workflow in YAML or JSON. */
export const workflowSource = z.strictObject({
  text: fileText,
  /** Names the file in messages, and names the workflow if the text does not. */
  fileName: z.string().optional(),
});

/** The PATH that the job was added from. The login shell's PATH is searched after it. */
const path = processText.optional();

/** Where a job that is no command runs its shell lines. It has them only if it has such a line. */
const place = { cwd: filled.optional(), path };

/** What the payloads of a pass and of a workflow's job have for their hooks. */
export const hooksShape = { ...place, ...valuesShape(jobOptionsFor(['payload'], 'workflow')) };

/** What a batch adds to the payload of a command or a request. */
const ofBatch = {
  /** In a list: the line that the placeholders stand for. */
  line: processText.optional(),
  /** The text that splits the line into `{1}`, `{2}` and so on. */
  colsep: processText.optional(),
  /** The stamps of the files that its result may replace. Without it, it may replace any file. */
  replaces: z.array(z.string()).optional(),
};

export const commandPayload = z.object({
  command,
  cwd: filled,
  /** In a batch: the file that the command's placeholders stand for, and its path within the batch's folder. */
  file: z
    .object({
      path: processText,
      rel: processText,
      /** `{ext}` and `{reldir}` are filled in too. Without it they stay text, as an earlier release left them. */
      extended: z.literal(true).optional(),
    })
    .optional(),
  ...ofBatch,
  path,
  ...valuesShape(jobOptionsFor(['payload'], 'command')),
});
export type CommandPayload = z.infer<typeof commandPayload>;

export const requestPayload = z.object({
  ...httpRequest.shape,
  method: z.string(),
  ...ofBatch,
  ...place,
  ...valuesShape(jobOptionsFor(['payload'], 'http')),
});
export type RequestPayload = z.infer<typeof requestPayload>;

/** What to run and how, as the API and the catalog hold it. `toActionSpec` checks that it has exactly one action. */
export const jobSpec = z.strictObject({
  command: command.optional(),
  http: httpRequest.optional(),
  /** The name of a batch, to make another pass over its folder. */
  batch: z.string().optional(),
  /** The job starts this workflow, stays pending while it runs, and takes its result. */
  workflow: workflowSource.optional(),
  path,
  ...valuesShape(jobOptionsFor(['job', 'planning', 'payload'])),
});
export type JobSpec = z.infer<typeof jobSpec>;

/** A batch's job, whose address may be a placeholder. */
export const batchJob = jobSpec.extend({ http: httpRequest.extend({ url: addressForLines }).optional() });

export const newJob = jobSpec.extend({
  delayMs: count.max(MAX_DURATION_MS).optional(),
  runAt: time.optional(),
  ...valuesShape(AFTER_OPTIONS),
  /** It waits until it is resumed or started by hand. */
  paused: z.boolean().optional(),
  key: filled.optional(),
  merge: mergeRule.optional(),
});
export type NewJob = z.infer<typeof newJob>;

/** The payload of a command or a request. Undefined for any other kind of job. */
export function parsePayload({ kind, payload }: JobDetail): CommandPayload | RequestPayload | undefined {
  if (kind === 'command') return commandPayload.safeParse(payload).data;
  return kind === 'http' ? requestPayload.safeParse(payload).data : undefined;
}

/** The options of a spec side by side, including those inside `http`. */
export function optionValuesOf(spec: JobSpec): JobOptionValues {
  return { ...spec, ...spec.http };
}
