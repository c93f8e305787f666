import { z } from 'zod';
import { DAY, MAX_DURATION_MS } from '../format/duration.ts';
import { nothing, type MethodTable } from '../protocol/method.ts';

export const settings = z.strictObject({
  /** Finished jobs and workflows older than this are removed. The default is 30 days. */
  keepForMs: z.int().min(DAY, 'must be at least a day').max(MAX_DURATION_MS),
  /** The oldest finished jobs beyond this many are removed. The default is 100,000. */
  keepJobs: z.int().min(100, 'must be at least 100').max(10_000_000, 'must be at most 10,000,000'),
  /** How many daily backups are kept. The default is 7. With 0, none is made. */
  keepBackups: z.int().min(0, 'must be 0 or more').max(365, 'must be at most 365'),
  /** Whether Lull records when this machine is off, asleep, in use and idle. The default is true. */
  recordWeek: z.boolean(),
});
export type Settings = z.infer<typeof settings>;

export const settingsMethods = {
  'settings.get': { input: nothing, output: settings, reads: ['settings'] },
  'settings.set': { input: settings.partial(), output: settings, reads: [] },
} satisfies MethodTable;
