import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { formatCount } from '../format/numbers.ts';
import { count, id, time } from '../protocol/schemas.ts';
import { atMost } from '../protocol/sizes.ts';
import { afterTarget } from './after-options.ts';
import { awaitedEnding, dependency, waitTarget } from './dependencies.ts';

export const PRIORITIES = ['high', 'normal', 'low'] as const;
export const priority = z.enum(PRIORITIES);
export type Priority = z.infer<typeof priority>;

export const JOB_STATES = ['pending', 'running', 'succeeded', 'failed', 'cancelled'] as const;
export const jobState = z.enum(JOB_STATES);
export type JobState = z.infer<typeof jobState>;

/** How a job succeeded. A warning counts as a success. A skip lets other work go on, but did no work. */
export const jobResult = z.enum(['ok', 'warning', 'skipped']);
export type JobResult = z.infer<typeof jobResult>;

/** How work ended for good, as a hook's `LULL_RESULT` gives it. */
export type FinalResult = JobResult | 'failed' | 'cancelled';

/** A shell line that Lull runs for a job. `check` is that of an expectation. */
export const hookName = z.enum(['before', 'check', 'finally', 'on-success', 'on-failure']);
export type HookName = z.infer<typeof hookName>;

export const MAX_SEARCH_LENGTH = 1000;

export const jobCounts = z.record(jobState, count);
export type JobCounts = z.infer<typeof jobCounts>;

/**
 * The states by which jobs are counted and listed for their user. A paused job is `paused`, whether its `state` is
 * pending or running, and one that is handed over is `pending` until a worker starts it.
 */
export const TALLY_STATES = ['pending', 'running', 'paused', 'succeeded', 'failed', 'cancelled'] as const;
const tallyState = z.enum(TALLY_STATES);
export type TallyState = z.infer<typeof tallyState>;

export const jobTally = z.record(tallyState, count);
export type JobTally = z.infer<typeof jobTally>;

export const onCrash = z.enum(['rerun', 'fail']);
export type OnCrash = z.infer<typeof onCrash>;

export const progress = z.object({
  done: z.number(),
  total: z.number().optional(),
  /** `percent`: it was reported as a percentage, and `total` is 100. */
  unit: z.literal('percent').optional(),
  note: z.string().optional(),
});
export type Progress = z.infer<typeof progress>;

/** What a job waits for. Later releases may add to these. */
export const waitReason = z.enum([
  'start-time',
  'backoff',
  'handler',
  'need',
  'mount',
  'turn',
  'slot',
  'worker',
  'redis',
  'engine',
  'drain',
  'lull',
  'hours',
  'power',
  'pause',
  'job-paused',
  'queue-paused',
  'batch-paused',
  'workflow-paused',
  'profile',
  'workflow',
  'flush',
  'lock',
  'after',
  'rate',
]);
export type WaitReason = z.infer<typeof waitReason>;

/** Of a command's whole tree of processes. Null where the system cannot tell, and for any other kind of job. */
const usage = { cpuMs: count.nullable(), peakBytes: count.nullable() };

export const job = z.object({
  id,
  name: z.string(),
  /** `command`, `http`, `batch` (a pass over a batch's folder), `workflow` (represents a whole workflow), or the kind of a task defined in code. */
  kind: z.string(),
  queue: z.string(),
  priority,
  state: jobState,
  /** Null unless it has succeeded. `reason` explains a warning or a skip. */
  result: jobResult.nullable(),
  attempts: count,
  maxAttempts: count,
  /** This, `runId`, `startedAt`, `activeMs`, `cpuMs`, `peakBytes`, `progress` and `tail` describe the latest run. */
  exitCode: z.int().nullable(),
  runId: id.nullable(),
  startedAt: time.nullable(),
  /** How long it has worked: neither waiting, paused nor asleep. Null where that is not known, as of a lost run. */
  activeMs: count.nullable(),
  /** When `activeMs` was read, while it is still growing. */
  activeAt: time.nullable(),
  ...usage,
  progress: progress.nullable(),
  /** The last telling lines of its output, masked, once the run has ended. It outlasts the output. */
  tail: z.string().nullable(),
  schedule: z.string().nullable(),
  scheduledFor: time.nullable(),
  /** The time zone of its schedule, in which its times are shown. Null if it has none, or that was removed. */
  zone: z.string().nullable(),
  batch: z.string().nullable(),
  /** The workflow that it is a step of, or represents. Once finished, it is retried through its workflow. */
  workflowId: id.nullable(),
  /** Running, with its processes stopped. */
  paused: z.boolean(),
  /** What it is paused for, in words that follow "Waiting for", and as a code. Its user comes first, then a lapsed need. */
  pausedFor: z.string().nullable(),
  pauseReason: waitReason.nullable(),
  /** Its user has paused it, waiting or running, and it goes on only once they resume or start it. */
  pausedByUser: z.boolean(),
  /** It waits, and was moved to the front of its queue. */
  atFront: z.boolean(),
  /** It was started by hand, so no rule of its queue applies to this run. */
  forced: z.boolean(),
  /** Why its run is being ended, as in "It timed out". It is then not paused, and may run for its `--kill-after`. */
  stoppingFor: z.string().nullable(),
  /** The hook that is running, or that a job which has ended still owes. */
  hook: hookName.nullable(),
  /** The worker of its latest run, if that was remote. */
  worker: z.string().nullable(),
  /** Why it has not started, in words that follow "Waiting for". A running job can wait for a worker, a mount or its flush. */
  waitingFor: z.string().nullable(),
  /** The same as a code, for programs. */
  waitReason: waitReason.nullable(),
  /** The job, batch, workflow or queue that it waits for, where there is one. */
  waitTarget: waitTarget.nullable(),
  /** Why the job failed, was cancelled or went back to its queue. */
  reason: z.string().nullable(),
  /** Running, but its owner has not renewed the lease in time. */
  stalled: z.boolean(),
  /** Its command ended while no engine was running. The next recovery records the result. */
  uncollected: z.boolean(),
  /** Cancelled while running, and not yet ended. */
  cancelling: z.boolean(),
  /** It failed, and the user has dismissed that, so it no longer asks for attention. */
  dismissed: z.boolean(),
  /** It no longer stands for a file of its batch: the file has a newer job, is gone, or is excluded. */
  replaced: z.boolean(),
  key: z.string().nullable(),
  createdAt: time,
  runAt: time,
  finishedAt: time.nullable(),
});
export type Job = z.infer<typeof job>;

const runOutcome = z.enum([
  'succeeded',
  'retried',
  'failed',
  'abandoned',
  'snoozed',
  'interrupted',
  'cancelled',
  'lost',
  'unstarted',
]);
export type RunOutcome = z.infer<typeof runOutcome>;

const run = z.object({
  id,
  attempt: count,
  startedAt: time,
  endedAt: time.nullable(),
  /** Null while the run is open, and where it is not known. */
  activeMs: count.nullable(),
  ...usage,
  /** Null while the run is open. */
  outcome: runOutcome.nullable(),
  reason: z.string().nullable(),
  exitCode: z.int().nullable(),
  /** As a job's `tail`. */
  tail: z.string().nullable(),
  worker: z.string().nullable(),
});
export type Run = z.infer<typeof run>;

const journalEvent = z.enum([
  'added',
  'merged',
  'started',
  'adopted',
  'reaped',
  'requeued',
  'readied',
  'waiting',
  'released',
  'revived',
  'updated',
  'edited',
  'copied',
  'paused',
  'continued',
  'resumed',
  'fronted',
  'forced',
  'dismissed',
  'hook',
  'ping',
  ...runOutcome.options,
]);
export type JournalEvent = z.infer<typeof journalEvent>;

const journalEntry = z.object({ at: time, event: journalEvent, note: z.string().nullable() });

export const jobDetail = job.extend({
  /** A `CommandPayload` for a command and a `RequestPayload` for a request. */
  payload: z.unknown(),
  carry: z.unknown(),
  subject: z.string().nullable(),
  /** The full path of its result, if it has `out`. */
  outPath: z.string().nullable(),
  /** In words, such as "mains power". */
  needs: z.array(z.string()),
  /** The needs that must hold during its run too, in the same words. They are not in `needs`. */
  while: z.array(z.string()),
  /** The locks that it takes. Those of its workflow are not among them. */
  lock: z.array(z.string()),
  /** These two are as a new job takes them. `dependencies` says how each stands. */
  after: z.array(afterTarget),
  afterEnd: z.array(afterTarget),
  dependencies: z.array(dependency),
  /** The jobs that wait or waited for it, up to a page of them. */
  dependents: z.array(z.object({ id, name: z.string(), state: jobState, until: awaitedEnding })),
  dependentCount: count,
  /** Lull has cancelled it for a dependency, and brings it back when that is retried. */
  comesBack: z.boolean(),
  /** The first wait between attempts. Null for its task's default. */
  backoffMs: count.nullable(),
  onCrash,
  /** This and the journal are oldest first. */
  runs: z.array(run),
  journal: z.array(journalEntry),
});
export type JobDetail = z.infer<typeof jobDetail>;

const someIds = z.array(id).max(...atMost(LIMITS.selectedIds, 'ids'));

export const jobFilter = z.strictObject({
  queue: z.string().optional(),
  states: z.array(jobState).optional(),
  /** Only the jobs that a tally counts so. */
  countedAs: tallyState.optional(),
  /** Only the jobs that have succeeded so. */
  result: jobResult.optional(),
  schedule: z.string().optional(),
  batch: z.string().optional(),
  /** With `batch`: leaves out the replaced jobs, so that each file has one. */
  current: z.boolean().optional(),
  /** Part of a name or command, ignoring case, or a job's id. */
  search: z
    .string()
    .max(MAX_SEARCH_LENGTH, `must be at most ${formatCount(MAX_SEARCH_LENGTH)} characters`)
    .optional(),
  /** Only the jobs that were added or have ended from this time on, or are running. */
  since: time.optional(),
  /** Only the failures that still stand: not dismissed, nor followed by a newer job of their file or schedule. */
  unresolved: z.boolean().optional(),
  /** Leaves out newer jobs, so that a list or a confirmed count does not change. */
  upToId: id.optional(),
  /** Leaves out the jobs that have ended later, for the same purpose. */
  endedBy: time.optional(),
  /** Only these. One that no longer exists is passed over. */
  ids: someIds.optional(),
  exceptIds: someIds.optional(),
  /** Leaves out older jobs, such as those of a removed schedule that had the same name. */
  afterId: id.optional(),
});
export type JobFilter = z.infer<typeof jobFilter>;

export const outputChunk = z.object({
  /** Null when the job has not run yet. */
  runId: id.nullable(),
  text: z.string(),
  /** Bytes that the cap removed between the offset asked for and `text`. */
  cutBytes: count,
  nextOffset: count,
  /** All that the run has written so far, and how much of that is stored. */
  writtenBytes: count,
  keptBytes: count,
  /** More can be read at `nextOffset` right now. */
  more: z.boolean(),
  /** The run is over, so nothing will be added. */
  ended: z.boolean(),
  /** The run wrote output that is no longer kept. */
  removed: z.boolean(),
});
