import { z } from 'zod';
import { DAY, progress } from '../../contract/index.ts';

// Workers and engines are updated at different times, so fields may be added here but never changed or removed.

/** How long after its signing a job expires. */
export const VALID_FOR_MS = 7 * DAY;

const figures = {
  cpuMs: z.int().nonnegative().optional(),
  peakBytes: z.int().nonnegative().optional(),
  progress: progress.optional(),
};

const common = {
  ...figures,
  reason: z.string().optional(),
  carry: z.string().optional(),
  exitCode: z.int().nullish(),
  outputBytes: z.int().optional(),
  activeMs: z.int().nonnegative().optional(),
  stamp: z.string().optional(),
  resultStamp: z.string().optional(),
  /** Present if the worker could not end the run. It lists no process, since the engine could not check one. */
  survivors: z.array(z.object({ pid: z.int(), process: z.string() })).optional(),
  result: z.string().optional(),
  success: z.enum(['warning', 'skipped']).optional(),
  tail: z.string().optional(),
  failedFinally: z.object({ reason: z.string(), tail: z.string() }).optional(),
};

const ending = z.union([
  z.object({ ...common, type: z.enum(['done', 'abandon', 'interrupted']) }),
  z.object({ ...common, type: z.literal('retry'), afterMs: z.number().optional() }),
  z.object({ ...common, type: z.literal('snooze'), until: z.number() }),
  z.object({ ...common, type: z.enum(['lost', 'unstarted']), reason: z.string() }),
]);

/** Every message between an engine and its workers. Times are epoch milliseconds by the sender's clock. */
export const MESSAGES = {
  job: z.object({
    /** The catalog's id, the run's id and a random part, with dashes between. */
    token: z.string().regex(/^[\da-f]+-\d+-[\da-f]+$/),
    /** Workers refuse the job after this time, so they can then forget that they ran it. */
    expiresAt: z.int(),
    jobId: z.int(),
    kind: z.string(),
    attempt: z.int(),
    payload: z.string(),
    carry: z.string().nullable(),
    readyAt: z.int(),
    schedule: z.string().nullable(),
    scheduledFor: z.int().nullable(),
    workflowId: z.int().nullable(),
    /** The results of a workflow's earlier steps, as JSON text by name. */
    results: z.array(z.tuple([z.string(), z.string()])),
    /** The paths of its `path:` needs, which the worker flushes. */
    neededPaths: z.array(z.string()).optional(),
  }),
  result: z.object({ token: z.string(), worker: z.string(), startedAt: z.int(), endedAt: z.int(), ending }),
  output: z.object({ token: z.string(), offset: z.int().nonnegative(), base64: z.string() }),
  carry: z.object({ token: z.string(), carry: z.string() }),
  /** Only its signature matters: it shows which key the engine has. */
  sample: z.object({}),
  /** A worker's id is new at each start, so this cannot be replayed to another. */
  skew: z.object({ workerId: z.string(), aheadMs: z.int() }),
  heartbeat: z.object({
    id: z.string(),
    name: z.string(),
    /** Increases with each heartbeat, so that a replayed one is not taken for a new one. */
    beat: z.int(),
    at: z.int(),
    leaseMs: z.int(),
    /** The highest level of job that it takes. */
    level: z.int().optional(),
    slots: z.int(),
    load: z.number(),
    stopping: z.boolean(),
    running: z.array(z.object({ token: z.string(), startedAt: z.int(), progress: figures.progress })),
    refused: z.int(),
    lastRefusal: z.string().nullable(),
  }),
};

export type MessageType = keyof typeof MESSAGES;
export type Message<Type extends MessageType> = z.infer<(typeof MESSAGES)[Type]>;

export const catalogOf = (token: string): string => token.slice(0, token.indexOf('-'));
