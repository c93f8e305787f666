import { z } from 'zod';
import { fileText } from '../jobs/spec.ts';
import type { MethodTable } from '../protocol/method.ts';
import { count, filled, lineMessage } from '../protocol/schemas.ts';

const configItem = z.object({ type: z.enum(['queue', 'schedule', 'batch', 'channel']), name: z.string() });
export type ConfigItem = z.infer<typeof configItem>;

const configChange = configItem.extend({
  action: z.enum(['add', 'update', 'remove']),
  /** The keys that differ, with their values as a file has them. Null where a key is absent. */
  keys: z.array(z.object({ key: z.string(), from: z.string().nullable(), to: z.string().nullable() })),
  /** The waiting jobs of a schedule or batch that take an update, or that stay after a removal. */
  waitingJobs: count,
});
export type ConfigChange = z.infer<typeof configChange>;

const configResult = z.object({
  /** False in a dry run, and when there are problems. */
  applied: z.boolean(),
  changes: z.array(configChange),
  problems: z.array(lineMessage),
  warnings: z.array(z.string()),
  /** For each of `warnings`, the line of the entry that it is about. */
  warningLines: z.array(count),
  /** Those of the problems that `adopt` would solve. */
  conflicts: z.array(configItem),
  /** The schedules, batches and channels that the file does not declare, and that stay as they are. */
  leftAlone: z.array(configItem),
});
export type ConfigResult = z.infer<typeof configResult>;

/** What goes with a removal, or stays after it. */
export function describeRemoval({ type }: ConfigItem): string | null {
  if (type === 'batch') return 'It stops watching, and keeps its record of done files.';
  return type === 'schedule' ? 'Its ledger is removed with it.' : null;
}

export const configMethods = {
  /**
   * Makes what a file declares match it, all or nothing. Its commands run in its folder.
   * `text` is used in place of the file's content. `path` is searched for programs ahead of the login shell's PATH.
   * With no `path`, each job keeps the one that it has.
   */
  'config.apply': {
    input: z.strictObject({
      /** A full path, or one that starts with `~`. */
      file: filled,
      text: fileText.optional(),
      path: z.string().optional(),
      dryRun: z.boolean().optional(),
      /** Takes over things of the same name that were made by hand or by another file. */
      adopt: z.boolean().optional(),
    }),
    output: configResult,
    reads: [],
  },
  /** The text of a config file, to edit it. */
  'config.read': {
    input: z.strictObject({ file: filled }),
    output: z.object({ text: z.string() }),
    reads: [],
  },
  /**
   * Applies an edited config, all or nothing. `opened` is the text before the edit. With a `file`, it also saves that,
   * unless the file no longer holds `opened`. With none, `opened` is an export, and only the entries that differ from it
   * are added, changed or removed, whoever made them.
   */
  'config.edit': {
    input: z.strictObject({
      file: filled.optional(),
      opened: fileText,
      text: fileText,
      dryRun: z.boolean().optional(),
      adopt: z.boolean().optional(),
    }),
    output: configResult,
    reads: [],
  },
  /** The queues, channels and schedules as YAML and as its value. `warnings` list what a file cannot express. */
  'config.export': {
    input: z.strictObject({ batches: z.boolean().optional() }),
    output: z.object({
      text: z.string(),
      config: z.record(z.string(), z.unknown()),
      warnings: z.array(z.string()),
    }),
    reads: ['queues', 'schedules', 'batches', 'notices'],
  },
} satisfies MethodTable;
