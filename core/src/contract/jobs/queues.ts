import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { MINUTE } from '../format/duration.ts';
import { byName, nothing, type MethodTable } from '../protocol/method.ts';
import { count, time } from '../protocol/schemas.ts';
import { atMost } from '../protocol/sizes.ts';
import { jobCounts } from './models.ts';
import { span } from './spec.ts';

export const queueWhen = z.enum(['always', 'idle', 'manual']);
export type QueueWhen = z.infer<typeof queueWhen>;

export const onReturn = z.enum(['pause', 'finish', 'interrupt']);
export type OnReturn = z.infer<typeof onReturn>;

export const queueSettings = z.strictObject({
  concurrency: z
    .int()
    .min(1, 'must be at least 1')
    .max(...atMost(LIMITS.slots))
    .optional(),
  when: queueWhen.optional(),
  /** For an idle queue: how long the machine must have been left alone. */
  idleAfterMs: span.optional(),
  /** For an idle queue. A request is always left to finish. */
  onReturn: onReturn.optional(),
  /** For an idle queue: work that has waited this long runs anyway. Null for no limit. */
  maxWaitMs: span.nullish(),
  /** Start jobs only on mains power. */
  onAc: z.boolean().optional(),
  /** Keep the machine from sleeping while its jobs run. */
  keepAwake: z.boolean().optional(),
  /** The Redis through which workers get its commands and requests. Null to run them here. */
  remote: z.string().nullish(),
  /** For a remote queue: how many jobs may be with its workers, running or waiting. */
  ahead: z
    .int()
    .min(1, 'must be at least 1')
    .max(...atMost(LIMITS.ahead))
    .optional(),
});
export type QueueSettings = z.infer<typeof queueSettings>;

/** The settings of a new queue. */
export const QUEUE_DEFAULTS = {
  when: 'always',
  concurrency: 1,
  idleAfterMs: 5 * MINUTE,
  onReturn: 'pause',
  maxWaitMs: null,
  onAc: false,
  keepAwake: false,
  remote: null,
  ahead: 1000,
} as const satisfies Required<QueueSettings>;

export const queue = z.object({
  name: z.string(),
  concurrency: count,
  when: queueWhen,
  idleAfterMs: count,
  onReturn,
  maxWaitMs: count.nullable(),
  onAc: z.boolean(),
  keepAwake: z.boolean(),
  /** With no password. */
  remote: z.string().nullable(),
  ahead: count,
  paused: z.boolean(),
  counts: jobCounts,
  /** Since when its longest-waiting ready job has waited. */
  oldestReadyAt: time.nullable(),
  finishedLastHour: count,
  /** Why its pending jobs are not running, in words that follow "Waiting for". */
  waitingFor: z.string().nullable(),
});
export type Queue = z.infer<typeof queue>;

export const queueMethods = {
  'queues.list': {
    input: nothing,
    output: z.array(queue),
    reads: ['activity', 'queues', 'jobs', 'drains'],
  },
  /** Creates the queue if there is none of that name. */
  'queues.set': { input: queueSettings.extend(byName.shape), output: queue, reads: [] },
  'queues.pause': { input: byName, output: queue, reads: [] },
  'queues.resume': { input: byName, output: queue, reads: [] },
  /** Answers with the queue as it was. Its finished jobs stay. */
  'queues.remove': { input: byName, output: queue, reads: [] },
} satisfies MethodTable;

export const WHEN_WORDS: Record<QueueWhen, string> = {
  always: 'Runs jobs as they come',
  idle: 'Runs while you are away',
  manual: 'Runs only when drained',
};

export const ON_RETURN_WORDS: Record<OnReturn, string> = {
  pause: 'Pause running jobs until the next lull',
  finish: 'Let running jobs finish',
  interrupt: 'End running jobs, and start them again in the next lull',
};
