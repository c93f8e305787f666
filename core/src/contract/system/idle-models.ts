import { z } from 'zod';
import { count, id, time } from '../jobs/models.ts';

const idleReading = z.object({
  /** `input`: keyboard and pointer. `cpu`: with no desktop, how quiet other programs leave the processor. */
  source: z.enum(['input', 'cpu', 'unknown']),
  idleMs: count,
  locked: z.boolean(),
});
export type IdleReading = z.infer<typeof idleReading>;

export const power = z.enum(['mains', 'battery']);
export type Power = z.infer<typeof power>;

/** What the engine is doing, for a status bar or a tray. */
export const activity = z.object({
  type: z.enum(['off', 'resting', 'running', 'waiting', 'paused', 'unknown']),
  /** Such as "Waiting for a lull: 3 min to go". */
  text: z.string(),
  /** Set by a pause of everything. */
  pausedUntil: time.nullable(),
  keepingAwake: z.boolean(),
  /** Jobs that count as running, but are paused until the next lull. */
  yielded: z.array(z.object({ queue: z.string(), jobs: count })),
  /** Null while there is no work to decide on, since nothing is probed then. */
  idle: idleReading.nullable(),
  power: power.nullable(),
});
export type Activity = z.infer<typeof activity>;

const idleDrainEnd = z.enum(['drained', 'returned', 'unplugged', 'paused', 'stopped', 'crashed']);
export type IdleDrainEnd = z.infer<typeof idleDrainEnd>;

/** A stretch of work that an idle queue did by itself. */
export const idleDrain = z.object({
  id,
  queue: z.string(),
  /** `max-wait`: the machine was in use, but work had waited as long as it may. */
  cause: z.enum(['lull', 'max-wait']),
  from: time,
  to: time,
  /** Null while it goes on. */
  stopped: idleDrainEnd.nullable(),
  completed: count,
  /** Out of attempts, or abandoned. */
  failed: count,
  retried: count,
  /** Jobs that it paused or interrupted when it ended. */
  yielded: count,
});
export type IdleDrain = z.infer<typeof idleDrain>;
