import { z } from 'zod';
import { LIMITS } from '../base/limits.ts';
import { jobCounts, jobTally, waitReason } from '../jobs/models.ts';
import { batchJob } from '../jobs/spec.ts';
import { valuesShape } from '../options/option-table.ts';
import { count, filled, id, time } from '../protocol/schemas.ts';
import { atMost } from '../protocol/sizes.ts';
import { FILE_FILTERS } from './filters.ts';
import { LIST_SETTINGS, listSummary } from './lists.ts';
import { batchHalt, haltAfter } from './halt.ts';
import { endedPass, openPass } from './pass.ts';

const patterns = z
  .array(filled.max(...atMost(LIMITS.patternLength, 'characters each')))
  .max(...atMost(LIMITS.patterns, 'patterns'));

/** One command for each matching file of a folder, or one command or request for each line of a list. */
export const batchSpec = z.strictObject({
  /** A batch is identified by its name, or else by its folder, globs and command. */
  name: z.string().optional(),
  /** Absolute or starting with `~`. For a list, the folder that its jobs run in. */
  folder: filled,
  ...valuesShape(LIST_SETTINGS),
  /** All files, unless given. A pattern with no slash matches a name at any depth. Case is ignored. */
  globs: patterns.optional(),
  /** Files and folders to leave out. */
  excludes: patterns.optional(),
  ...valuesShape(FILE_FILTERS),
  /** Also include files and folders whose name starts with a dot. */
  hidden: z.boolean().optional(),
  /** Keep processing files as they arrive. */
  watch: z.boolean().optional(),
  /** Process every file, not only the new, changed and failed ones: in each pass of a new batch, or in this pass of an old one. */
  again: z.boolean().optional(),
  /** Process a done file again when it is moved or renamed, as a command that copies it under its path needs. */
  redoMoved: z.boolean().optional(),
  /** A result may replace its own input, or a file that this batch did not make. */
  overwrite: z.boolean().optional(),
  /** Pause the batch after this many failures, or this share of its jobs, such as `10%`. */
  haltAfter: haltAfter.optional(),
  /** Set by Lull on a batch of an earlier release: `{ext}` and `{reldir}` stay text until its command changes. */
  earlierPlaceholders: z.literal(true).optional(),
  /** Its command can contain placeholders, such as `{}`. It runs in `folder` unless it has a `cwd`. */
  job: batchJob,
});
export type BatchSpec = z.infer<typeof batchSpec>;

const batchProblem = z.object({ path: z.string(), message: z.string() });
export type BatchProblem = z.infer<typeof batchProblem>;

const ofResults = {
  /** The folder that holds all of its results. Null if its job has no `out`. */
  resultsFolder: z.string().nullable(),
  /** How many of its problems are files whose result is refused, and how many of those `overwrite` would let run. */
  refused: count,
  inTheWay: count,
};

const batchState = z.enum(['scanning', 'working', 'watching', 'paused', 'cancelled', 'finished']);
export type BatchState = z.infer<typeof batchState>;

/**
 * The worst that is true of its files. `folder-missing`: it has undone files or watches, and its folder is not there.
 * `incomplete`: it or some files were cancelled, or paths were left out. `outdated`: some had an earlier command.
 */
export const batchHealth = z.enum(['folder-missing', 'failed', 'incomplete', 'outdated', 'ok']);
export type BatchHealth = z.infer<typeof batchHealth>;

/** A setting of a batch or of its jobs. `from` and `to` are in words, and null when it is not set. */
const batchChange = z.object({
  field: z.string(),
  label: z.string(),
  from: z.string().nullable(),
  to: z.string().nullable(),
});
export type BatchChange = z.infer<typeof batchChange>;

export const batch = z.object({
  id,
  name: z.string(),
  /** `finished` means that nothing is left to run. Whether the files are done is in `health`. */
  state: batchState,
  health: batchHealth,
  folder: z.string(),
  /** Null for a folder, and before a list has been read. Where a list's fields speak of files, they count lines. */
  list: listSummary.nullable(),
  queue: z.string(),
  spec: batchSpec,
  /** Files by the state of their latest job. They add up to `total`. */
  counts: jobCounts,
  total: count,
  /** `total`, and the refused files and lines that it lacks since they have no job. The 3,000 in "120 of 3,000". */
  totalWithRefused: count,
  /** The succeeded files that had its present command, and those that had an earlier one. */
  done: count,
  earlier: count,
  /** Those of `earlier` whose redo is under way, and that are about to get a job. */
  redoing: count,
  /** The succeeded files whose job ended with a warning, and those whose job skipped its work. */
  warned: count,
  skipped: count,
  /** The pass that has not ended, and the latest one that has. */
  openPass: openPass.nullable(),
  lastPass: endedPass.nullable(),
  /** Files that the latest pass has given a job. */
  taken: count,
  /** Done files that the latest pass found under another path, and did not do again. */
  moved: count,
  /** A drive or share that does not answer, and that its scan waits for. */
  hungMount: z.string().nullable(),
  /** The same files as `counts`, as they are counted for their user. */
  tally: jobTally,
  /** Those of `counts.running` whose command is paused. */
  pausedFiles: count,
  /** What the running files have reported of their own progress, in files: two that are half done make 1. */
  partlyDone: z.number(),
  /** The rate of its latest jobs. Null until a few have finished, and when none is left. */
  perMinute: z.number().nullable(),
  /** The estimated running time left, not counting any wait for a lull. */
  leftMs: count.nullable(),
  /** Why its pending or paused jobs are not running, or some of its files are not taken yet, in words that follow "Waiting for". */
  waitingFor: z.string().nullable(),
  waitReason: waitReason.nullable(),
  /** Why Lull paused it, with the fix. */
  warning: z.string().nullable(),
  /** Set while it is paused because its failures reached `haltAfter`. */
  halt: batchHalt.nullable(),
  /** The first 20 paths that the latest pass had to skip. */
  problems: z.array(batchProblem),
  problemCount: count,
  ...ofResults,
  /** The config file that declares it. */
  source: z.string().nullable(),
  /** A config file declared it, and no longer does. */
  takenOut: z.boolean(),
  /** False for a batch that a config file has added, until its first pass. */
  scanned: z.boolean(),
  createdAt: time,
});
export type Batch = z.infer<typeof batch>;

export const batchSaved = batch.extend({
  /** What changed in a batch that existed. */
  changes: z.array(batchChange),
  /** The waiting jobs that took the changes. */
  updated: count,
  /** The files of earlier commands that got a new job. */
  redone: count,
});
export type BatchSaved = z.infer<typeof batchSaved>;

export const batchPreview = z.object({
  /** The name it has, or would get. */
  name: z.string(),
  exists: z.boolean(),
  /** The full path of its folder. */
  folder: z.string(),
  matched: count,
  /** The files that match the patterns, but not the limits on age and size. They do not count as matched. */
  filtered: count,
  /** The lines of a list that equal an earlier one, and the waiting lines that would leave the batch. */
  repeats: count,
  toDrop: count,
  /** The matched files that a pass would add a job for. */
  toRun: count,
  /** The matched files that were done under another path, and would not be done again. */
  moved: count,
  /** False when counting stopped after `withinMs`, or a mount did not answer. The counts are then lower bounds. */
  complete: z.boolean(),
  /** A drive or share that does not answer, and whose files are not counted. */
  hungMount: z.string().nullable(),
  samples: z.array(z.object({ file: z.string(), command: z.string(), result: z.string().optional() })),
  problems: z.array(batchProblem),
  problemCount: count,
  ...ofResults,
  /** The results folder lies inside the batch's folder, and is not read. */
  skipsResultsFolder: z.boolean(),
  /** For a new batch: up to 5 others that have made results in its results folder. */
  sameResultsFolder: z.array(z.string()),
  /** One of those that made a result which is in this batch's way. */
  madeBy: z.string().nullable(),
  /** Those of `refused` whose result would also be that of another. */
  sharing: count,
  warnings: z.array(z.string()),
  /** What would change in the batch that exists, and how many waiting jobs would take that. */
  changes: z.array(batchChange),
  toUpdate: count,
  /** The files that would count as done with an earlier command, including those that are running one. */
  earlier: count,
  /** For a new batch: up to 5 other batches on its folder. */
  sameFolder: z.array(z.string()),
  /** For a new batch: up to 5 that have its command and whose folder is gone, perhaps because it was moved here. */
  maybeMoved: z.array(z.string()),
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
