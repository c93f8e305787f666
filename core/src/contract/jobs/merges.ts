import { z } from 'zod';

/** What a new job does about an unfinished one with its key. */
export const mergeRule = z.enum(['replace', 'debounce', 'keep', 'skip', 'independent']);
export type MergeRule = z.infer<typeof mergeRule>;

export const MERGE_WORDS: Record<MergeRule, string> = {
  replace: 'Replace it',
  debounce: 'Replace it, and take this start time',
  keep: 'Keep it, and add nothing',
  skip: 'Add nothing, also while it runs',
  independent: 'Add this one as well',
};

/** What came of that. `skipped` is the only one whose job may be running. */
export const mergeResult = z.enum(['replaced', 'kept', 'skipped']);

/** A sentence without its full stop, or null if a new job was added. */
export function describeMerge(job: {
  id: number;
  state: string;
  merged: z.infer<typeof mergeResult> | null;
}): string | null {
  if (job.merged === null) return null;
  return job.merged === 'skipped'
    ? `Added nothing: job ${job.id}, which has the same key, is ${job.state}`
    : `${job.merged === 'kept' ? 'Kept' : 'Replaced'} pending job ${job.id}, which has the same key`;
}
