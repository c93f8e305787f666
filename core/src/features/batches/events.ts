import { defineEvent } from '../../catalog/events.ts';
import { type BatchHalt, type FinalResult, type ItemNoun, type JobSpec } from '../../contract/index.ts';

/** Why Lull paused a batch. `refused`: a file could not get a job, for example because its queue was removed. */
export type BatchWarning =
  | { code: 'own-output'; file: string }
  | { code: 'refused'; message: string }
  | { code: 'halted'; halt: BatchHalt };

export const batchPausedByLull = defineEvent<{ name: string; warning: BatchWarning }>('batch paused by Lull');

/** The folder has just been found missing, while files of the batch wait. */
export const batchFolderMissing = defineEvent<{
  name: string;
  folder: string;
  waiting: number;
  noun: ItemNoun;
}>('batch folder missing');

/** Emitted before a batch is removed. A listener throws to prevent the removal. */
export const batchRemoving = defineEvent<{ name: string }>('batch removing');

export const batchDismissed = defineEvent<{ name: string }>('batch dismissed');

export interface Pass {
  batch: string;
  /** Never used for another pass, of any batch. */
  id: number;
  /** The batch's job as it is now, with its folder. Its `onSuccess`, `onFailure` and `ping` are for the pass. */
  job: JobSpec;
}

/** Emitted once for each pass. A batch has at most one open pass, which any later scan, retry or arrival joins. */
export const passBegan = defineEvent<Pass>('pass began');

/** A run of a `--batch` job has begun the pass or joined it. */
export const passJoined = defineEvent<Omit<Pass, 'job'> & { jobId: number }>('pass joined');

export interface EndedPass extends Pass {
  /** As `judgePass` gives them. */
  result: FinalResult;
  reason: string;
  /** The `--batch` jobs that began or joined it and succeeded. Each such job is in the list of exactly one pass. */
  jobIds: number[];
  /** Its newest failed job, whose tail stands for the pass. */
  failedJobId: number | null;
}

/** Every job that the pass added has ended. It is emitted once for each pass, last in the commit that makes this so. */
export const passEnded = defineEvent<EndedPass>('pass ended');
