import { z } from 'zod';
import { fileText } from '../jobs/spec.ts';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { count, filled, lineMessage } from '../protocol/schemas.ts';

const configChange = z.object({
  type: z.enum(['queue', 'schedule']),
  name: z.string(),
  action: z.enum(['add', 'update', 'remove']),
  /** The keys that differ, with their values as a file has them. Null where a key is absent. */
  keys: z.array(z.object({ key: z.string(), from: z.string().nullable(), to: z.string().nullable() })),
  /** A schedule's waiting jobs that take an update, or that stay after a removal. */
  waitingJobs: count,
});
export type ConfigChange = z.infer<typeof configChange>;

const configResult = z.object({
  /** False in a dry run, and when there are problems. */
  applied: z.boolean(),
  changes: z.array(configChange),
  problems: z.array(lineMessage),
  warnings: z.array(z.string()),
});
export type ConfigResult = z.infer<typeof configResult>;

export const configMethods = {
  /**
   * Makes the queues and schedules that a file declares match it, all or nothing. Its commands run in its folder.
   * `text` is used in place of the file's content. `path` is searched for programs ahead of the login shell's PATH.
   */
  'config.apply': {
    input: z.strictObject({
      /** A full path, or one that starts with `~`. */
      file: filled,
      text: fileText.optional(),
      path: z.string().optional(),
      dryRun: z.boolean().optional(),
      /** Takes over schedules of the same name that were made by hand or by another file. */
      adopt: z.boolean().optional(),
    }),
    output: configResult,
    reads: [],
  },
  /** The queues and schedules as YAML and as its value. `warnings` list what a file cannot express. */
  'config.export': {
    input: nothing,
    output: z.object({
      text: z.string(),
      config: z.record(z.string(), z.unknown()),
      warnings: z.array(z.string()),
    }),
    reads: ['queues', 'schedules'],
  },
} satisfies MethodTable;
