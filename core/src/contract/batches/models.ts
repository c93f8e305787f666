import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { jobCounts, waitReason } from '../jobs/models.ts';
import { jobSpec } from '../jobs/spec.ts';
import { count, filled, id, time } from '../protocol/schemas.ts';
import { atMost } from '../protocol/sizes.ts';

const patterns = z
  .array(filled.max(...atMost(LIMITS.patternLength, 'characters each')))
  .max(...atMost(LIMITS.patterns, 'patterns'));

/** One command for each matching file of a folder. */
export const batchSpec = z.strictObject({
  /** A batch is identified by its name, or else by its folder, globs and command. */
  name: z.string().optional(),
  /** Absolute or starting with `~`. */
  folder: filled,
  /** All files, unless given. A pattern with no slash matches a name at any depth. Case is ignored. */
  globs: patterns.optional(),
  /** Files and folders to leave out. */
  excludes: patterns.optional(),
  /** Also include files and folders whose name starts with a dot. */
  hidden: z.boolean().optional(),
  /** Keep processing files as they arrive. */
  watch: z.boolean().optional(),
  /** Process every file, not only the new, changed and failed ones: in each pass of a new batch, or in this pass of an old one. */
  again: z.boolean().optional(),
  /** Its command can contain `{}`, `{dir}`, `{name}`, `{stem}` and `{rel}`. It runs in `folder` unless it has a `cwd`. */
  job: jobSpec,
});
export type BatchSpec = z.infer<typeof batchSpec>;

const batchProblem = z.object({ path: z.string(), message: z.string() });
export type BatchProblem = z.infer<typeof batchProblem>;

const batchState = z.enum(['scanning', 'working', 'watching', 'paused', 'cancelled', 'finished']);
export type BatchState = z.infer<typeof batchState>;

export const batch = z.object({
  id,
  name: z.string(),
  state: batchState,
  folder: z.string(),
  queue: z.string(),
  spec: batchSpec,
  /** Files by the state of their latest job. They add up to `total`. */
  counts: jobCounts,
  total: count,
  /** Files that the latest pass has given a job. */
  taken: count,
  /** The rate of its latest jobs. Null until a few have finished, and when none is left. */
  perMinute: z.number().nullable(),
  /** The estimated running time left, not counting any wait for a lull. */
  leftMs: count.nullable(),
  /** Why its pending jobs are not running, in words that follow "Waiting for". */
  waitingFor: z.string().nullable(),
  waitReason: waitReason.nullable(),
  /** Why Lull paused it, with the fix. */
  warning: z.string().nullable(),
  /** The first 20 paths that the latest pass had to skip. */
  problems: z.array(batchProblem),
  problemCount: count,
  createdAt: time,
});
export type Batch = z.infer<typeof batch>;

export const batchPreview = z.object({
  /** The name it has, or would get. */
  name: z.string(),
  exists: z.boolean(),
  matched: count,
  /** The matched files that a pass would add a job for. */
  toRun: count,
  /** False when counting stopped after `withinMs`. The counts are then lower bounds. */
  complete: z.boolean(),
  samples: z.array(z.object({ file: z.string(), command: z.string() })),
  problems: z.array(batchProblem),
  problemCount: count,
  warnings: z.array(z.string()),
});
export type BatchPreview = z.infer<typeof batchPreview>;

/** A ready-made batch that a user can adapt. */
export const starter = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string(),
  spec: batchSpec.omit({ folder: true }),
  /** Says which program is missing, and how to get it. Null when it can run. */
  missing: z.string().nullable(),
});
export type Starter = z.infer<typeof starter>;
