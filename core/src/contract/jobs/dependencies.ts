import { z } from 'zod';
import { id } from '../protocol/schemas.ts';

/** The thing that a wait is for, or that can end it. Later releases may add types. */
export const waitTarget = z.discriminatedUnion('type', [
  z.object({ type: z.literal('job'), id }),
  z.object({ type: z.literal('workflow'), id }),
  z.object({ type: z.literal('batch'), name: z.string() }),
  z.object({ type: z.literal('queue'), name: z.string() }),
]);
export type WaitTarget = z.infer<typeof waitTarget>;

export const awaitedEnding = z.enum(['success', 'end']);

/** A job, or a batch's pass, that a job waits or waited for. */
export const dependency = z.object({
  target: waitTarget,
  /** Null for a job that has been pruned. */
  name: z.string().nullable(),
  until: awaitedEnding,
  /** Null while it has not ended. It outlasts the other job or batch. */
  outcome: z.enum(['succeeded', 'failed', 'cancelled']).nullable(),
  /** The job has been pruned, or the batch removed. */
  gone: z.boolean(),
});
export type Dependency = z.infer<typeof dependency>;

/** Its state in a word or two. */
export function describeStanding({ outcome, gone, target }: Dependency): string {
  const standing = outcome ?? 'not ended';
  return gone ? `${standing}, since ${target.type === 'job' ? 'pruned' : 'removed'}` : standing;
}
