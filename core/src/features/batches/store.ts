import { basename } from 'node:path';
import {
  didYouMean,
  JOB_STATES,
  LullError,
  type BatchProblem,
  type BatchSpec,
  type JobCounts,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { batchPausedByLull, type BatchWarning } from './events.ts';
import {
  describeProblem,
  IS_LEFT_OUT,
  PROBLEMS_LISTED,
  type ProblemFacts,
  type StoredProblem,
} from './problems.ts';
import { IN_THE_WAY } from './refusal-words.ts';

/** The values of the `announce` column: whether the end of a batch causes a notice. */
export const NOTIFY_ON_END = { never: 0, ifFailed: 1, always: 2 } as const;

export interface BatchRow extends JobCounts {
  id: number;
  name: string;
  identity: string;
  spec: BatchSpec;
  state: 'trial' | 'active' | 'paused' | 'cancelled';
  warning: BatchWarning | null;
  trustsOutput: number;
  /** Counts the scans that the user or a job has asked for. Several can belong to one pass. */
  pass: number;
  passBeganAt: number;
  againPass: number | null;
  /** How many files got a job in this pass. */
  taken: number;
  /** How many done files this pass found under another path. */
  moved: number;
  /** How many files have looked like the batch's own output. */
  suspects: number;
  announce: number;
  announcedAt: number;
  createdAt: number;
  /** 1 while the pass still has folders to read. */
  scanning: number;
  queue: string;
  /** How many of the succeeded files were done with an earlier command. */
  earlier: number;
  /** How many of the succeeded files warned, and how many skipped their work. */
  warned: number;
  skipped: number;
  /** The config file that declares it. */
  source: string | null;
  /** 1 if its file has stopped declaring it, and nobody has changed it since. */
  takenOut: number;
  /** When its folder was found to be missing. Null if it was there at the latest check. */
  folderMissingAt: number | null;
}

const SELECT = `
  SELECT id, name, identity, spec, state, warning, trusts_output AS trustsOutput, pass, pass_began_at AS passBeganAt,
         again_pass AS againPass, taken, moved, warned, skipped, suspects, source, taken_out AS takenOut,
         announce, announced_at AS announcedAt, created_at AS createdAt, ${JOB_STATES.join(', ')},
         EXISTS (SELECT 1 FROM batch_folders WHERE batch_id = batches.id) AS scanning,
         coalesce(spec -> 'job' ->> 'queue', '${DEFAULT_QUEUE}') AS queue, folder_missing_at AS folderMissingAt,
         (SELECT total(done) FROM batch_commands WHERE batch_id = batches.id AND id <> command_id) AS earlier
  FROM batches`;

/** `clause` is what follows WHERE. */
export function selectBatches(
  { catalog }: QueueContext,
  clause: string,
  ...parameters: unknown[]
): BatchRow[] {
  return catalog
    .sql<Omit<BatchRow, 'spec' | 'warning'> & { spec: string; warning: string | null }>(
      `${SELECT} WHERE ${clause}`,
    )
    .all(...parameters)
    .map((row) => ({
      ...row,
      spec: JSON.parse(row.spec) as BatchSpec,
      warning: JSON.parse(row.warning ?? 'null') as BatchRow['warning'],
    }));
}

/** A trial has a name too, but is not found by it. */
export function findBatch(context: QueueContext, name: string): BatchRow | undefined {
  return selectBatches(context, `name = ? AND state <> 'trial'`, name)[0];
}

export function requireBatch(context: QueueContext, name: string): BatchRow {
  const row = findBatch(context, name);
  if (row) return row;
  const all = selectBatches(context, `state <> 'trial'`);
  // A batch is often called by the list or the folder that it was given.
  const ofPath = all.findLast(({ spec }) => basename(spec.from ?? spec.folder) === basename(name));
  const pointer = ofPath
    ? `Did you mean "${ofPath.name}"? `
    : didYouMean(
        name,
        all.map((known) => known.name),
      );
  throw new LullError(
    'not-found',
    `There is no batch named "${name}".`,
    `${pointer}To list them: lull batch list`,
  );
}

export function setBatchState(
  context: QueueContext,
  id: number,
  state: BatchRow['state'],
  warning: BatchWarning | null = null,
): void {
  context.catalog
    .sql('UPDATE batches SET state = ?, warning = ?, warning_dismissed = 0 WHERE id = ?')
    .run(state, warning && JSON.stringify(warning), id);
  if (state === 'active') resetHaltCount(context, id);
  context.catalog.mark('batches');
  context.onReady(context.now());
}

export function resetHaltCount({ catalog }: QueueContext, id: number): void {
  catalog.sql('UPDATE batches SET halt_failed = 0, halt_ended = 0 WHERE id = ? AND halt_ended > 0').run(id);
}

export function setNotifyOnEnd(
  { catalog }: QueueContext,
  id: number,
  when: keyof typeof NOTIFY_ON_END,
): void {
  catalog.sql('UPDATE batches SET announce = ? WHERE id = ?').run(NOTIFY_ON_END[when], id);
}

/** Pauses a batch that cannot continue, and emits the reason so that the user is notified. */
export function pauseWithWarning(context: QueueContext, { id, name }: BatchRow, warning: BatchWarning): void {
  setBatchState(context, id, 'paused', warning);
  context.catalog.emit(batchPausedByLull, { name, warning });
}

export function addFolder({ catalog }: QueueContext, batchId: number, rel: string): void {
  catalog.sql('INSERT OR IGNORE INTO batch_folders VALUES (?, ?)').run(batchId, rel);
  if (rel === '')
    catalog.sql(`DELETE FROM batch_problems WHERE batch_id = ? AND code <> 'hung'`).run(batchId);
  catalog.mark('batches');
}

// A watch sees a held file again every few seconds, which must not write to the disk each time.
const SET_PROBLEM = `
  INSERT INTO batch_problems (batch_id, path, code, detail) VALUES (?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET code = excluded.code, detail = excluded.detail
  WHERE code <> excluded.code OR detail IS NOT excluded.detail`;

/** Inside the caller's transaction. */
export function setProblem(
  { catalog }: QueueContext,
  batchId: number,
  { path, code, detail = null }: StoredProblem,
): void {
  if (catalog.sql(SET_PROBLEM).run(batchId, path, code, detail).changes > 0) catalog.mark('batches');
}

/** How many of a batch's problems are refused results, and how many of those it could overwrite. */
export function countRefusals(
  { catalog }: QueueContext,
  { id, spec }: BatchRow,
): { refused: number; inTheWay: number } {
  const none = { refused: 0, inTheWay: 0 };
  if (spec.job.out === undefined) return none;
  const count = `
    SELECT count(*) AS refused, count(*) FILTER (WHERE code IN ('${IN_THE_WAY.join("', '")}')) AS inTheWay
    FROM batch_problems WHERE batch_id = ? AND code GLOB 'result-*'`;
  return catalog.sql<typeof none>(count).get(id) ?? none;
}

export function countProblems({ catalog }: QueueContext, batchId: number): number {
  return (
    catalog.number(
      `SELECT count(*) AS value FROM batch_problems WHERE batch_id = ? AND ${IS_LEFT_OUT}`,
      batchId,
    ) ?? 0
  );
}

export function readProblems(
  context: QueueContext,
  batchId: number,
): { problems: BatchProblem[]; problemCount: number } {
  const listed = `SELECT path, code, detail FROM batch_problems WHERE batch_id = ? AND ${IS_LEFT_OUT} ORDER BY path LIMIT ${PROBLEMS_LISTED}`;
  return {
    problems: context.catalog.sql<ProblemFacts>(listed).all(batchId).map(describeProblem),
    problemCount: countProblems(context, batchId),
  };
}
