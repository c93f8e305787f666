import { z } from 'zod';
import { DAY } from '../format/duration.ts';
import { byId, type MethodTable } from '../protocol/method.ts';
import { count, id, time } from '../protocol/schemas.ts';

/** What a job's time went on. Later releases may add to these. */
const receiptKind = z.enum([
  'asleep',
  'off',
  'slot',
  'lock',
  'need',
  'lull',
  'paused',
  'backoff',
  'working',
  'hours',
  'drain',
  'rate',
  'after',
  'turn',
  'worker',
  'handler',
  'jitter',
  'delay',
  'workflow',
  'ended',
  'not-added',
  'overhead',
  'unrecorded',
]);
export type ReceiptKind = z.infer<typeof receiptKind>;

const receiptSpan = z.object({
  kind: receiptKind,
  from: time,
  to: time,
  ms: count,
  /** Which lock, need, job or pause, in words that follow "Waiting for". */
  waitedFor: z.string().nullable(),
});
export type ReceiptSpan = z.infer<typeof receiptSpan>;

const receipt = z.object({
  /** The time of its schedule's occurrence, or else when its start time first came. */
  dueAt: time,
  /** When its first run began. */
  startedAt: time.nullable(),
  /** Its end, or now. It is `dueAt` if the job is not due yet, or ended before it was. */
  until: time,
  /** The job has not ended, so the receipt is still growing. */
  open: z.boolean(),
  totalMs: count,
  /** From `dueAt` to `startedAt`, or to `until` if it has not started. */
  lateMs: count,
  /** Oldest first, with no gap and no overlap from `dueAt` to `until`. */
  spans: z.array(receiptSpan),
  /** Milliseconds, for each kind that has any. They add up to `totalMs`. */
  totals: z.partialRecord(receiptKind, count),
  /** One sentence on why it started late, or else on what took its time. */
  summary: z.string(),
});
export type Receipt = z.infer<typeof receipt>;

const lateRun = z.object({ jobId: id, schedule: z.string(), zone: z.string().nullable(), receipt });
export type LateRun = z.infer<typeof lateRun>;

export const LATE_RUNS_WITHIN_MS = 7 * DAY;
export const MAX_LATE_RUNS = 100;

export const receiptMethods = {
  'receipts.get': { input: byId, output: receipt, reads: ['jobs', 'presence', 'waits'] },
  /** The scheduled runs of the last 7 days that started over a minute late, not counting jitter, or still wait. Newest first. */
  'receipts.late': {
    input: z.strictObject({ limit: z.int().min(1).max(MAX_LATE_RUNS).default(20) }),
    output: z.object({ items: z.array(lateRun), more: z.boolean() }),
    reads: ['schedules', 'presence', 'waits'],
  },
} satisfies MethodTable;
