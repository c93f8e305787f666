import { z } from 'zod';
import type { MethodTable } from '../protocol/method.ts';
import { batchJob } from './spec.ts';

/** How a warning names an option: by its flag, by its key in a file, by its label in a form, or for any reader. */
const optionNaming = z.enum(['flag', 'key', 'label', 'option']);
export type OptionNaming = z.infer<typeof optionNaming>;

export const warningMethods = {
  /** The warnings that saving this job would give. It stores nothing, and does not say whether the job is valid. */
  'jobs.check': {
    input: z.strictObject({ job: batchJob, naming: optionNaming.default('flag') }),
    output: z.object({
      warnings: z.array(z.string()),
      /** The shell that runs its line on this machine in place of one that lacks pipefail. */
      fallbackShell: z.string().nullable(),
    }),
    reads: ['queues'],
  },
} satisfies MethodTable;
