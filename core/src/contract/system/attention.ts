import { z } from 'zod';
import { nothing, type MethodTable, type Topic } from '../protocol/method.ts';
import { count, filled, id } from '../protocol/schemas.ts';

/** The word that each type is shown with. */
const ATTENTION_WORDS = {
  'mount-hung': 'Hung',
  'restore-paused': 'Paused',
  'remote-down': 'Down',
  broken: 'Broken',
  'fire-error': 'Error',
  overdue: 'Overdue',
  'run-failed': 'Failed',
  'backfill-failed': 'Failed',
  'batch-stopped': 'Stopped',
  'batch-failed': 'Failed',
  'workflow-failed': 'Failed',
  'jobs-failed': 'Failed',
  'jobs-cancelled': 'Not run',
  'channel-failing': 'Not sent',
  'ping-failing': 'No ping',
  'workflow-waiting': 'Waiting',
  missed: 'Missed',
} as const;
type AttentionType = keyof typeof ATTENTION_WORDS;

/** What a `batch-stopped` is shown with instead: the word that the batch's own page has for it. */
const BATCH_CAUSE_WORDS = {
  'folder-missing': 'Missing',
  halted: 'Halted',
  paused: 'Paused',
  refused: 'Refused',
} as const;

export const attention = z.object({
  type: z.enum(Object.keys(ATTENTION_WORDS) as [AttentionType]),
  /** The schedule or batch concerned. Both are null for `missed` and `jobs-failed`, which are totals. */
  schedule: z.string().nullable(),
  batch: z.string().nullable(),
  /** Only for `batch-stopped`. */
  cause: z.enum(Object.keys(BATCH_CAUSE_WORDS) as [keyof typeof BATCH_CAUSE_WORDS]).optional(),
  /** Only for the two types that concern a workflow. */
  workflow: z.object({ id, name: z.string() }).optional(),
  /** Only for `remote-down`. */
  queue: z.string().optional(),
  /** Only for `channel-failing`. */
  channel: z.string().optional(),
  /** Only for `ping-failing`. `name` is that of the job whose ping it was. */
  ping: z.object({ id, name: z.string().nullable() }).optional(),
  /** The newest of the jobs that failed. For `jobs-cancelled`, the first job of the latest chain. */
  jobId: id.nullable(),
  /** A sentence, without that name. */
  message: z.string(),
});
export type Attention = z.infer<typeof attention>;

const dismissal = z.strictObject({
  jobIds: z.array(id).optional(),
  schedule: filled.optional(),
  batch: filled.optional(),
  workflowId: id.optional(),
  /** Each is the `ping.id` of an item. */
  pingIds: z.array(id).optional(),
  /** The failed jobs that belong to no schedule, batch or workflow. */
  otherJobs: z.boolean().optional(),
  /** The jobs that Lull has cancelled because what they waited for did not succeed. */
  cancelledJobs: z.boolean().optional(),
  all: z.boolean().optional(),
  /** The newest failed job that the user has seen. If one that is newer has failed since, nothing is dismissed. */
  seenJobId: id.optional(),
});
export type Dismissal = z.infer<typeof dismissal>;

export const ATTENTION_TOPICS: Topic[] = [
  'schedules',
  'missed',
  'jobs',
  'queues',
  'batches',
  'workflows',
  'status',
  'notices',
];

export const attentionMethods = {
  /** All that needs the user, the most urgent first. A failure stays until later work succeeds or it is dismissed. */
  'attention.list': { input: nothing, output: z.array(attention), reads: ATTENTION_TOPICS },
  /** The jobs and workflows stay failed, and stop asking for attention. `dismissed` counts what was named and did ask. */
  'attention.dismiss': { input: dismissal, output: z.object({ dismissed: count }), reads: [] },
} satisfies MethodTable;

export const attentionWord = ({ type, cause }: Attention): string =>
  cause ? BATCH_CAUSE_WORDS[cause] : ATTENTION_WORDS[type];

export function attentionSubject({ schedule, batch, workflow, channel, ping }: Attention): string | null {
  return schedule ?? batch ?? workflow?.name ?? channel ?? ping?.name ?? null;
}

/** What dismisses an item. Null for one that is no failure, and goes when its cause does. */
export function dismissalOf({ type, schedule, batch, workflow, ping, jobId }: Attention): Dismissal | null {
  if (ping) return { pingIds: [ping.id] };
  if (type === 'jobs-cancelled') return { cancelledJobs: true };
  if (!type.endsWith('-failed') && type !== 'batch-stopped') return null;
  if (workflow) return { workflowId: workflow.id };
  const source = schedule !== null ? { schedule } : batch !== null ? { batch } : { otherJobs: true };
  return jobId === null ? source : { ...source, seenJobId: jobId };
}
