import type { JobState } from '../../../src/contract/index.ts';
import type { Hours } from './hours.ts';
import type { NeedName } from './surroundings.ts';

export const QUEUES = ['default', 'narrow', 'idle', 'manual'] as const;
export type QueueName = (typeof QUEUES)[number];

/** A command as the user wrote it. Each has its own tag as an argument, by which a launch is traced back to it. */
export interface Definition {
  tag: string;
  /** The schedule or batch that it was written for. */
  sourceId: number | null;
  queue: QueueName;
  needs: NeedName[];
  /** Its needs must hold during the run too. */
  during: boolean;
  /** It runs for minutes. */
  isLong?: true;
  /** A need of its own that no longer holds once it has run. */
  usesUp: NeedName | null;
  attempts: number;
  /** For a workflow's step, those of its workflow too. */
  locks: string[];
  /** It has all four. A batch's has only `before` and `finally`. */
  hasHooks: boolean;
  /** For a workflow's step, the tags of all its steps. */
  steps: string[];
}

/** The first tag in the JSON of a spec or a payload. */
export const findTag = (json: string): string | undefined => /"(tag-\d+)\\*"/.exec(json)?.[1];

export interface Source {
  id: number;
  name: string;
  /** The tags that its work may start under: the latest, and that of an edit whose result the user has not yet seen. */
  tags: string[];
  removed: boolean;
}

export interface ScheduleRecord extends Source {
  cron: string;
  wasRetimed: boolean;
  inConfig: boolean;
  alertAfterMs: number | null;
  /** The latest wall time from which the product may count the time with no success. */
  watchedSince: number;
  wasOverdueAtPause: boolean;
  /** The result of its latest occurrence that has one. */
  latest: { jobId: number; dueAt: number; failed: boolean; dismissed: boolean } | null;
}

/** A file as it was at one moment. */
export interface FileVersion {
  fileId: number;
  version: number;
  rel: string;
}

export interface BatchRecord extends Source {
  folderId: number;
  /** Where the user last told Lull that the folder is. */
  folderPath: string;
  watch: boolean;
  haltAfter: number | undefined;
  isPaused: boolean;
  /** The user has dismissed something that it asked attention for. */
  dismissed: boolean;
  /** The files that were there when the user last asked for a pass. */
  owed: FileVersion[];
  /** Each file that the engine has stored as done, if nothing disturbed its run. */
  stored: Map<number, { version: number; tag: string }>;
  /** How many more times the user has asked for each file to be done. */
  repeats: Map<number, number>;
  /** The user has asked for the files of earlier commands to be done again. */
  wantsRedo: boolean;
}

/** What the user has said about a job's turn. */
export interface Turn {
  isPaused: boolean | 'unknown';
  /** It is certain to be, and has not been claimed since. */
  isAtFront: boolean;
  mayBeAhead: boolean;
  /** Its next run may be one that was started by hand. */
  mayBeForced: boolean;
  forcedRunId: number | null;
}

export interface JobRecord {
  turn?: Turn;
  id: number;
  state: JobState;
  sourceId: number | null;
  /** As for a source. Empty for a job that runs no command of the user's. */
  tags: string[];
  isWorkflow: boolean;
  isStep: boolean;
  key: string | null;
  /** A batch's file, as it was when the job was added. */
  file: FileVersion | null;
  /** Its occurrence, or the time of its Run now. */
  dueAt: number;
  isOccurrence: boolean;
  /** Its latest claim, and what was true then. */
  claim: { runId: number; tags: string[]; queue: string } | null;
  lastRun: { tag: string; succeeded: boolean; file: (FileVersion & { path: string }) | null } | null;
  /** When it finished, by a clock that is never wrong, and how often the machine's had been set by then. */
  finished: { at: number; clockSettings: number };
  /** Its file was there when its latest run ended. */
  leftItsFile: boolean;
  dismissed: boolean;
  pruned: boolean;
}

/** `key` is set once a keeper has been given it. */
export interface OwedHook {
  jobId: number;
  name: string;
  key: string | null;
}

/** The part of the model that a restore takes back, so it holds plain data only. */
export interface Records {
  schedules: ScheduleRecord[];
  batches: BatchRecord[];
  jobs: Map<number, JobRecord>;
  owedHooks: OwedHook[];
  pausedQueues: Set<string>;
  hours: Map<string, Hours | null | 'unknown'>;
  keepJobs: number;
  /** The latest notice from before the channels were set. Null while none is set. */
  channelsAfter: number | null;
  /** A failure that the user must hear of, and the latest notice from before it. */
  untold: { jobId: number; afterNotice: number } | null;
}
