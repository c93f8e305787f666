import { z } from 'zod';
import { DAY, MAX_DURATION_MS } from '../format/duration.ts';
import { nothing, type MethodTable } from '../protocol/method.ts';

export const settings = z.strictObject({
  /** Finished jobs and workflows older than this are removed: 30 days at first. */
  keepForMs: z.int().min(DAY, 'must be at least a day').max(MAX_DURATION_MS),
  /** So are the oldest finished jobs beyond this many: 100,000 at first. */
  keepJobs: z.int().min(100, 'must be at least 100').max(10_000_000, 'must be at most 10,000,000'),
  /** How many daily backups are kept: 7 at first. With 0, none is made. */
  keepBackups: z.int().min(0, 'must be 0 or more').max(365, 'must be at most 365'),
});
export type Settings = z.infer<typeof settings>;

export const settingsMethods = {
  'settings.get': { input: nothing, output: settings, reads: ['settings'] },
  'settings.set': { input: settings.partial(), output: settings, reads: [] },
} satisfies MethodTable;
