import { z } from 'zod';
import { MAX_DURATION_MS } from './format/duration.ts';
import * as engine from './system/engine-models.ts';
import { LullError, type ErrorData } from './base/errors.ts';
import { count, id, job, jobDetail, jobFilter, outputChunk } from './jobs/models.ts';
import { idleMethods } from './system/idle-methods.ts';
import { newJob } from './jobs/spec.ts';
import { byId, byName, nothing, page, paging, type MethodTable } from './protocol/method.ts';
import { remote } from './system/remote-models.ts';
import { scheduleMethods } from './schedules/methods.ts';
import { upkeepMethods } from './system/upkeep-methods.ts';
import { workflowMethods } from './workflows/methods.ts';

const selection = z.union([z.strictObject({ ids: z.array(id) }), z.strictObject({ filter: jobFilter })]);

/** `skipped` jobs were in a state that the action does not apply to. */
const bulkResult = z.object({ changed: count, skipped: count });

/** Everything a client can ask. */
export const methods = {
  status: { input: nothing, output: engine.status, reads: ['status', 'jobs', 'timers'] },
  'engine.stop': {
    input: z.strictObject({ running: engine.stopMode.default('leave') }),
    output: z.object({ engine: engine.engineInfo.nullable(), running: count }),
    reads: [],
  },

  'queues.list': {
    input: nothing,
    output: z.array(engine.queue),
    reads: ['activity', 'queues', 'jobs', 'drains'],
  },
  /** Creates the queue if there is none of that name. */
  'queues.set': { input: engine.queueSettings.extend(byName.shape), output: engine.queue, reads: [] },
  'queues.pause': { input: byName, output: engine.queue, reads: [] },
  'queues.resume': { input: byName, output: engine.queue, reads: [] },
  /** Answers with the queue as it was. Its finished jobs stay. */
  'queues.remove': { input: byName, output: engine.queue, reads: [] },

  'remotes.list': { input: nothing, output: z.array(remote), reads: ['remotes', 'queues', 'refusals'] },

  'jobs.add': {
    input: newJob,
    output: job.extend({ merged: z.enum(['replaced', 'kept']).nullable() }),
    reads: [],
  },
  /** Newest first. */
  'jobs.list': {
    input: jobFilter.extend(paging),
    output: page(job),
    reads: ['activity', 'batches', 'jobs', 'queues', 'drains'],
  },
  'jobs.count': { input: jobFilter, output: engine.status.shape.jobs, reads: ['jobs'] },
  'jobs.get': { input: byId, output: jobDetail, reads: ['activity', 'batches', 'jobs', 'queues', 'drains'] },
  /** Applies to pending and running jobs. */
  'jobs.cancel': { input: selection, output: bulkResult, reads: [] },
  /** Gives failed and cancelled jobs their attempts again. With `anyState`, succeeded and delayed ones run now too. */
  'jobs.retry': {
    input: z.union([selection, z.strictObject({ ids: z.array(id), anyState: z.boolean() })]),
    output: bulkResult,
    reads: [],
  },
  /** Up to 256 KB of a run's output, from a byte offset. The latest run, unless one is named. */
  'jobs.output': {
    input: z.strictObject({
      id,
      runId: id.optional(),
      offset: count.default(0),
      encoding: z.enum(['utf8', 'base64']).default('utf8'),
    }),
    output: outputChunk,
    reads: ['output', 'jobs'],
  },

  /** Answers at once. Progress and the report are in `drains.list`. */
  'drains.start': {
    input: z.strictObject({
      queue: z.string().optional(),
      maxJobs: count.optional(),
      forMs: count.max(MAX_DURATION_MS).optional(),
    }),
    output: engine.drain,
    reads: [],
  },
  /** Starts no more jobs. Those that run are left to finish. */
  'drains.stop': { input: byId, output: engine.drain, reads: [] },
  /** Running drains and the latest ended ones of this engine, newest first. */
  'drains.list': { input: nothing, output: z.array(engine.drain), reads: ['drains', 'jobs'] },

  'recoveries.run': { input: nothing, output: engine.recovery, reads: [] },
  /** Newest first. */
  'recoveries.list': { input: z.strictObject(paging), output: page(engine.recovery), reads: ['recoveries'] },
  'recoveries.items': {
    input: z.strictObject({ id, action: engine.recoveryAction.optional(), ...paging }),
    output: page(engine.recoveryItem),
    reads: ['recoveries'],
  },

  'timers.list': { input: nothing, output: z.array(engine.timer), reads: ['timers'] },

  ...scheduleMethods,
  ...idleMethods,
  ...workflowMethods,
  ...upkeepMethods,
} satisfies MethodTable;

export type Method = keyof typeof methods;
export type Input<M extends Method> = z.input<(typeof methods)[M]['input']>;
export type Output<M extends Method> = z.output<(typeof methods)[M]['output']>;
export type Call = <M extends Method>(method: M, input: Input<M>) => Promise<Output<M>>;

/** An answer as it travels between processes. */
export type Reply = { value: unknown } | { error: ErrorData };

export function unwrap<M extends Method>(reply: Reply): Output<M> {
  if ('error' in reply) throw new LullError(reply.error.code, reply.error.message, reply.error.hint);
  return reply.value as Output<M>;
}
