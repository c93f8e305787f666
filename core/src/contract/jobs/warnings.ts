import { z } from 'zod';
import type { MethodTable } from '../protocol/method.ts';
import { lineMessage } from '../protocol/schemas.ts';
import { batchJob, fileText } from './spec.ts';

/** How a warning names an option: by its flag, by its key in a file, by its label in a form, or for any reader. */
const optionNaming = z.enum(['flag', 'key', 'label', 'option']);
export type OptionNaming = z.infer<typeof optionNaming>;

export const warningMethods = {
  /** The warnings that saving this job would give. It stores nothing, and does not say whether the job is valid. */
  'jobs.check': {
    input: z.strictObject({
      job: batchJob,
      naming: optionNaming.default('flag'),
      /** False leaves out what `shell.check` finds, for a form that shows that at its line. */
      shellSyntax: z.boolean().optional(),
    }),
    output: z.object({
      warnings: z.array(z.string()),
      /** The shell that runs its line on this machine in place of one that lacks pipefail. */
      fallbackShell: z.string().nullable(),
    }),
    reads: ['queues'],
  },
  /** What is wrong with the syntax of a shell line. It runs nothing of the line, and none of this stops a save. */
  'shell.check': {
    input: z.strictObject({ text: fileText, shell: z.string().optional(), pipefail: z.boolean().optional() }),
    output: z.object({
      /** The shell that would run it on this machine. */
      shell: z.string(),
      problems: z.array(lineMessage),
      /** Syntax of bash, which that shell reads differently. */
      warnings: z.array(lineMessage),
    }),
    reads: [],
  },
} satisfies MethodTable;
