import { z } from 'zod';
import { jobCounts } from '../jobs/models.ts';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { count, id, time } from '../protocol/schemas.ts';

const engineInfo = z.object({
  pid: id,
  host: z.enum(['desktop', 'headless']),
  startedAt: time,
  /** `draining`: it was started by `lull drain`, runs nothing else, and exits with the drain. */
  mode: z.enum(['serving', 'draining', 'stopping']),
});
export type EngineInfo = z.infer<typeof engineInfo>;

const status = z.object({
  engine: engineInfo.nullable(),
  version: z.string(),
  home: z.string(),
  /** The engine's time zone. */
  zone: z.string(),
  catalogBytes: count,
  jobs: jobCounts,
  /** What prevents the engine from working, such as a full disk, with the fix. */
  problem: z.string().nullable(),
  /** `backup-found-damage` when the catalog must be restored, and otherwise null. */
  problemCode: z.string().nullable(),
  /** The mount points of the drives and shares that work is waiting for, because they do not answer. */
  hungMounts: z.array(z.string()),
});
export type Status = z.infer<typeof status>;

/** What happens to running jobs when the engine stops. */
const stopMode = z.enum(['leave', 'wait', 'interrupt']);
export type StopMode = z.infer<typeof stopMode>;

export const engineMethods = {
  status: { input: nothing, output: status, reads: ['status', 'jobs', 'timers'] },
  'engine.stop': {
    input: z.strictObject({ running: stopMode.default('leave') }),
    output: z.object({ engine: engineInfo.nullable(), running: count }),
    reads: [],
  },

  /** In Prometheus's text format. */
  metrics: { input: nothing, output: z.string(), reads: [] },
} satisfies MethodTable;
