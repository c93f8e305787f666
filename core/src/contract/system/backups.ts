import { z } from 'zod';
import { plural } from '../format/numbers.ts';
import { formatTime } from '../format/time.ts';
import { jobState } from '../jobs/models.ts';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { count, filled, id, time } from '../protocol/schemas.ts';

/** A copy of the catalog that has passed SQLite's integrity check. It contains no job output. */
const backup = z.object({
  file: z.string(),
  at: time,
  bytes: count,
  /** It was made on request. Such backups never push the daily ones out. */
  manual: z.boolean(),
});
export type Backup = z.infer<typeof backup>;

/** What the earlier catalog knew of the time since the backup. */
const sinceBackup = z.object({
  /** Jobs that had run, and whose work the restored catalog will do again unless it is cancelled. */
  repeated: count,
  /** The first of those. `jobId` is set for a job that is waiting again, and `workflowId` or `batch` for the rest. */
  repeats: z.array(
    z.object({
      name: z.string(),
      state: jobState,
      ranAt: time,
      jobId: id.nullable(),
      workflowId: id.nullable(),
      batch: z.string().nullable(),
    }),
  ),
  /** Jobs that were added and had not finished. The restored catalog does not have them. */
  dropped: count,
});
export type SinceBackup = z.infer<typeof sinceBackup>;

const restoration = z.object({
  at: time,
  /** Null when Lull started with an empty catalog. */
  file: z.string().nullable(),
  /** The folder that now holds the earlier catalog. Null when there was none. */
  setAside: z.string().nullable(),
  /** What the restore paused. */
  queues: z.array(z.string()),
  schedules: z.array(z.string()),
  /** Left out when the earlier catalog cannot tell: it is missing, damaged, or not the one that was backed up. */
  sinceBackup: sinceBackup.optional(),
});
export type Restoration = z.infer<typeof restoration>;

/** A `file` is a full path, or one that starts with `~`. */
export const backupMethods = {
  /** The backups in the data folder, newest first. */
  'backups.list': { input: nothing, output: z.array(backup), reads: ['backups'] },
  /**
   * Interrupts running jobs, moves the catalog aside and replaces it with the backup, or with an empty one for null.
   * A running engine restarts on it. Queues and schedules are left paused.
   */
  'backups.restore': { input: z.strictObject({ file: filled.nullable() }), output: restoration, reads: [] },
  /** Copies the catalog while jobs run. With no `file`, it is stored in the data folder. It overwrites only a backup. */
  'backups.create': { input: z.strictObject({ file: filled.optional() }), output: backup, reads: [] },
  /** The latest restore, for as long as something that it paused is still paused. */
  'backups.restored': {
    input: nothing,
    output: restoration.nullable(),
    reads: ['queues', 'schedules', 'jobs', 'workflows', 'batches'],
  },
  /** Resumes what the latest restore paused, and returns that restore. */
  'backups.resume': { input: nothing, output: restoration.nullable(), reads: [] },
} satisfies MethodTable;

/** The engine's problem when the catalog must be restored. The console shows this in place of the CLI's advice. */
export const BACKUP_FOUND_DAMAGE = {
  code: 'backup-found-damage',
  message: 'The daily backup found damage in the catalog.',
} as const;

/** Says what a resume would repeat, and what the restore has dropped. */
export function describeSinceBackup({ sinceBackup: since }: Restoration): string {
  if (!since)
    return 'Lull cannot tell what has run since the backup, so work that was waiting in it may be repeated.';
  const repeats =
    since.repeated > 0
      ? `${plural(since.repeated, 'job has', 'jobs have')} run since the backup, and would run again.`
      : 'Nothing that has run since the backup would run again.';
  if (since.dropped === 0) return repeats;
  return `${repeats} ${plural(since.dropped, 'unfinished job was', 'unfinished jobs were')} added since, and ${since.dropped === 1 ? 'is' : 'are'} not in it.`;
}

export function describeRepeat({
  name,
  state,
  ranAt,
  jobId,
  workflowId,
  batch,
}: SinceBackup['repeats'][number]): string {
  const what =
    workflowId !== null
      ? `A step of workflow ${workflowId}`
      : jobId !== null
        ? `Job ${jobId}`
        : `A file of batch "${batch}"`;
  return `${what}, ${name}: ${state === 'pending' || state === 'running' ? 'started' : state} on ${formatTime(ranAt)}`;
}
