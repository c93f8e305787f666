import { z } from 'zod';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { count, filled, time } from '../protocol/schemas.ts';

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

/** A `file` is a full path, or one that starts with `~`. */
export const backupMethods = {
  /** The daily backups, newest first. */
  'backups.list': { input: nothing, output: z.array(backup), reads: ['backups'] },
  /**
   * Interrupts running jobs, sets the catalog aside and puts the backup in its place, or with null an empty one.
   * An engine that is up starts again on it. Queues and schedules are left paused.
   */
  'backups.restore': { input: z.strictObject({ file: filled.nullable() }), output: restoration, reads: [] },
  /** Copies the catalog while work goes on. With no `file`, it joins the daily backups. Only a backup is replaced. */
  'backups.create': { input: z.strictObject({ file: filled.optional() }), output: backup, reads: [] },
  /** The latest restore, for as long as something that it paused is still paused. */
  'backups.restored': { input: nothing, output: restoration.nullable(), reads: ['queues', 'schedules'] },
  /** Resumes what the latest restore paused, and answers with that. */
  'backups.resume': { input: nothing, output: restoration.nullable(), reads: [] },
} satisfies MethodTable;

/** Opens the engine's `problem` when the catalog must be restored, so that the console can offer its own way. */
export const BACKUP_FOUND_DAMAGE = 'The daily backup found damage in the catalog.';
