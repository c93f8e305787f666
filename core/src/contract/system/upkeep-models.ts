import { z } from 'zod';
import { DAY, MAX_DURATION_MS } from '../format/duration.ts';
import { count, id, time } from '../jobs/models.ts';

export const settings = z.strictObject({
  /** Finished jobs and workflows older than this are removed: 30 days at first. */
  keepForMs: z.int().min(DAY, 'must be at least a day').max(MAX_DURATION_MS),
  /** So are the oldest finished jobs beyond this many: 100,000 at first. */
  keepJobs: z.int().min(100, 'must be at least 100').max(10_000_000, 'must be at most 10,000,000'),
  /** How many daily backups are kept: 7 at first. With 0, none is made. */
  keepBackups: z.int().min(0, 'must be 0 or more').max(365, 'must be at most 365'),
});
export type Settings = z.infer<typeof settings>;

/** A copy of the catalog that has passed SQLite's integrity check. It holds no output. */
export const backup = z.object({ file: z.string(), at: time, bytes: count });
export type Backup = z.infer<typeof backup>;

export const restoration = z.object({
  at: time,
  /** Null when Lull started afresh. */
  file: z.string().nullable(),
  /** The folder that now holds the earlier catalog. Null when there was none. */
  setAside: z.string().nullable(),
  /** What the restore paused. */
  queues: z.array(z.string()),
  schedules: z.array(z.string()),
});
export type Restoration = z.infer<typeof restoration>;

export const check = z.object({
  name: z.enum(['catalog', 'backup', 'disk', 'path', 'idle', 'autostart', 'remote']),
  status: z.enum(['ok', 'warning', 'failed']),
  /** What was found, as a sentence. */
  message: z.string(),
  /** What to do about it. */
  hint: z.string().nullable(),
});
export type Check = z.infer<typeof check>;

const configChange = z.object({
  type: z.enum(['queue', 'schedule']),
  name: z.string(),
  action: z.enum(['add', 'update', 'remove']),
  /** The keys that differ, with their values as a file has them. Null where a key is absent. */
  keys: z.array(z.object({ key: z.string(), from: z.string().nullable(), to: z.string().nullable() })),
});
export type ConfigChange = z.infer<typeof configChange>;

export const configResult = z.object({
  /** False in a dry run, and when there are problems. */
  applied: z.boolean(),
  changes: z.array(configChange),
  problems: z.array(z.object({ line: id, message: z.string() })),
  warnings: z.array(z.string()),
});
export type ConfigResult = z.infer<typeof configResult>;
