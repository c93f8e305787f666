import { z } from 'zod';
import { fileText, filled } from '../jobs/spec.ts';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { backup, check, configResult, restoration, settings } from './upkeep-models.ts';

/** A full path, or one that starts with `~`. */
const file = filled;

/** These are answered even when the catalog cannot be opened. */
export const folderMethods = {
  /** The daily backups, newest first. */
  'backups.list': { input: nothing, output: z.array(backup), reads: ['backups'] },
  /**
   * Interrupts running jobs, sets the catalog aside and puts the backup in its place, or with null an empty one.
   * An engine that is up starts again on it. Queues and schedules are left paused.
   */
  'backups.restore': { input: z.strictObject({ file: file.nullable() }), output: restoration, reads: [] },
  /** `ok` unless a check failed. It reads the whole catalog, so it is asked for and never pushed. */
  doctor: { input: nothing, output: z.object({ ok: z.boolean(), checks: z.array(check) }), reads: [] },
} satisfies MethodTable;

export const upkeepMethods = {
  ...folderMethods,
  /** Copies the catalog while work goes on. With no `file`, it joins the daily backups. Only a backup is replaced. */
  'backups.create': { input: z.strictObject({ file: file.optional() }), output: backup, reads: [] },
  /** The latest restore, for as long as something that it paused is still paused. */
  'backups.restored': { input: nothing, output: restoration.nullable(), reads: ['queues', 'schedules'] },
  /** Resumes what the latest restore paused, and answers with that. */
  'backups.resume': { input: nothing, output: restoration.nullable(), reads: [] },

  'settings.get': { input: nothing, output: settings, reads: ['settings'] },
  'settings.set': { input: settings.partial(), output: settings, reads: [] },

  /**
   * Makes the queues and schedules that a file declares match it, all or nothing. Its commands run in its folder.
   * `text` stands in for the file's content. `path` is searched for programs ahead of the login shell's PATH.
   */
  'config.apply': {
    input: z.strictObject({
      file,
      text: fileText.optional(),
      path: z.string().optional(),
      dryRun: z.boolean().optional(),
      /** Takes over schedules of the same name that were made by hand or by another file. */
      adopt: z.boolean().optional(),
    }),
    output: configResult,
    reads: [],
  },
  /** The queues and schedules as YAML and as its value. `warnings` name what a file cannot hold. */
  'config.export': {
    input: nothing,
    output: z.object({
      text: z.string(),
      config: z.record(z.string(), z.unknown()),
      warnings: z.array(z.string()),
    }),
    reads: ['queues', 'schedules'],
  },

  /** In Prometheus's text format. */
  metrics: { input: nothing, output: z.string(), reads: [] },
} satisfies MethodTable;
