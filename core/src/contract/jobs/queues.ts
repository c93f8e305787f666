import { z } from 'zod';
import { byName, nothing, type MethodTable } from '../protocol/method.ts';
import { count, time } from '../protocol/schemas.ts';
import { HOURS } from './hours.ts';
import { jobCounts, jobTally } from './models.ts';
import { onReturn, queueSettings, queueWhen } from './queue-settings.ts';

const queue = z.object({
  name: z.string(),
  concurrency: count,
  /** Such as `2/s`, as it was written. */
  rate: z.string().nullable(),
  when: queueWhen,
  /** Such as `Mon-Fri 19:00-07:00`, in the engine's zone. Empty if it runs at any hour. */
  hours: z.array(z.string()),
  /** The engine's time zone. */
  zone: z.string(),
  /** When its hours next open. Null while they are open, and if it has none. */
  hoursOpenAt: time.nullable(),
  /** When they next close. Null if they never do. */
  hoursCloseAt: time.nullable(),
  idleAfterMs: count,
  ignoreInhibitors: z.boolean(),
  onReturn,
  maxWaitMs: count.nullable(),
  onAc: z.boolean(),
  keepAwake: z.boolean(),
  /** With no password. */
  remote: z.string().nullable(),
  ahead: count,
  paused: z.boolean(),
  counts: jobCounts,
  /** The same jobs, as they are counted for their user. */
  tally: jobTally,
  /** How many of its running jobs wait only for their writes to reach the disk. They take no slot. */
  flushing: count,
  /** When its longest-waiting ready job became ready. */
  oldestReadyAt: time.nullable(),
  finishedLastHour: count,
  /** Why its pending or paused jobs are not running, in words that follow "Waiting for". */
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
  /** When these hours would next open and close, as a queue reports it. */
  'queues.previewHours': {
    input: z.strictObject({ hours: HOURS.schema }),
    output: queue.pick({ hoursOpenAt: true, hoursCloseAt: true, zone: true }),
    reads: [],
  },
  'queues.pause': { input: byName, output: queue, reads: [] },
  'queues.resume': { input: byName, output: queue, reads: [] },
  /** Returns the queue as it was. Its finished jobs stay. */
  'queues.remove': { input: byName, output: queue, reads: [] },
} satisfies MethodTable;
