import { z } from 'zod';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { count, filled, time } from '../protocol/schemas.ts';

/** A copy of the catalog that has passed SQLite's integrity check. It contains no job output. */
const backup = z.object({ file: z.string(), at: time, bytes: count });
export type Backup = z.infer<typeof backup>;

const restoration = z.object({
  at: time,
  /** Null when Lull started with an empty catalog. */
  file: z.string().nullable(),
  /** The folder that now holds the earlier catalog. Null when there was none. */
  setAside: z.string().nullable(),
  /** What the restore paused. */
  queues: z.array(z.string()),
  schedules: z.array(z.string()),
});
export type Restoration = z.infer<typeof restoration>;

/** A `file` is a full path, or one that starts with `~`. */
export const backupMethods = {
  /** The daily backups, newest first. */
  'backups.list': { input: nothing, output: z.array(backup), reads: ['backups'] },
  /**
   * Interrupts running jobs, moves the catalog aside and replaces it with the backup, or with an empty one for null.
   * A running engine restarts on it. Queues and schedules are left paused.
   */
  'backups.restore': { input: z.strictObject({ file: filled.nullable() }), output: restoration, reads: [] },
  /** Copies the catalog while jobs run. With no `file`, it is stored with the daily backups. It overwrites only a backup. */
  'backups.create': { input: z.strictObject({ file: filled.optional() }), output: backup, reads: [] },
  /** The latest restore, for as long as something that it paused is still paused. */
  'backups.restored': { input: nothing, output: restoration.nullable(), reads: ['queues', 'schedules'] },
  /** Resumes what the latest restore paused, and returns that restore. */
  'backups.resume': { input: nothing, output: restoration.nullable(), reads: [] },
} satisfies MethodTable;

/** The engine's problem when the catalog must be restored. The console shows this in place of the CLI's advice. */
export const BACKUP_FOUND_DAMAGE = {
  code: 'backup-found-damage',
  message: 'The daily backup found damage in the catalog.',
} as const;
