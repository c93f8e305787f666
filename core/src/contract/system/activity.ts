import { z } from 'zod';
import { nothing, type MethodTable } from '../protocol/method.ts';
import { count, span, time } from '../protocol/schemas.ts';

/** Another program that holds off idleness, as a film or a call does. Either part is null if the desktop does not say. */
const inhibitor = z.object({ who: z.string().nullable(), why: z.string().nullable() });
export type Inhibitor = z.infer<typeof inhibitor>;

const idleReading = z.object({
  /** `input`: keyboard and pointer. `cpu`: with no desktop, processor use by other programs. */
  source: z.enum(['input', 'cpu', 'unknown']),
  idleMs: count,
  locked: z.boolean(),
  /** Empty if there is none. Null or absent if they cannot be read here. */
  inhibitors: z.array(inhibitor).nullable().optional(),
  /** The part of `idleMs` since the last inhibitor ended, so 0 while there is one. If absent, it equals `idleMs`. */
  awayMs: count.optional(),
  /** Why the source is `unknown`, as a sentence. */
  problem: z.string().optional(),
});
export type IdleReading = z.infer<typeof idleReading>;

const power = z.enum(['mains', 'battery']);
export type Power = z.infer<typeof power>;

/** What the engine is doing, for a status bar or a tray. */
const activity = z.object({
  type: z.enum(['off', 'resting', 'running', 'waiting', 'paused', 'unknown']),
  /** Such as "Waiting for a lull: 3 min to go". */
  text: z.string(),
  /** Set while everything is paused. */
  pausedUntil: time.nullable(),
  keepingAwake: z.boolean(),
  /** Set while a queue wants the machine kept awake, and the system does not fully grant that. A sentence. */
  keepAwakeRefusal: z.string().nullable(),
  /** Jobs that count as running, but are paused: by hand, or until the next lull, the queue's hours, or a need holds again. */
  yielded: z.array(z.object({ queue: z.string(), jobs: count })),
  /** Null while no work is waiting, because the sensors are not read then. */
  idle: idleReading.nullable(),
  power: power.nullable(),
});
export type Activity = z.infer<typeof activity>;

/** Where each reading comes from, as a name such as "logind". Null if it cannot be read. */
const readingSources = z.object({
  /** What idleness goes by, and why it is unknown if it is. */
  idle: idleReading.pick({ source: true, problem: true }),
  input: z.string().nullable(),
  lock: z.string().nullable(),
  inhibitors: z.string().nullable(),
  sleep: z.string().nullable(),
  power: z.string().nullable(),
  /** Of whether the connection is metered. */
  network: z.string().nullable(),
});
export type ReadingSources = z.infer<typeof readingSources>;

export const activityMethods = {
  /** It asks the desktop, also while no work waits. */
  'activity.sources': { input: nothing, output: readingSources, reads: [] },
  activity: { input: nothing, output: activity, reads: ['activity', 'jobs', 'queues', 'drains'] },
  /** For this long no queue starts a job automatically, and idle queues act as if the user had returned. A drain still runs. */
  'activity.pause': { input: z.strictObject({ forMs: span }), output: activity, reads: [] },
  'activity.resume': { input: nothing, output: activity, reads: [] },
} satisfies MethodTable;
