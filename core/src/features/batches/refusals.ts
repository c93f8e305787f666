// What becomes of a file that the rules for results do not let run.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { BatchSpec, JobState } from '../../contract/index.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import type { QueueContext } from '../../queue/context.ts';
import { updateDefinition } from '../../queue/store/redefine.ts';
import { findFile } from './file-jobs.ts';
import { forgetFile } from './file-records.ts';
import { recordMade, type MadeResult } from './made-results.ts';
import { problemOfRefusal, type Refusal } from './refusal-words.ts';
import { inputsOf } from './result-inputs.ts';
import type { ResultRules } from './result-rules.ts';
import { surveyAside } from './result-survey.ts';
import { setProblem, type BatchRow } from './store.ts';

const PER_TRANSACTION = 250;

/** A file's record, as it was when the disk was looked at. */
export interface RecordAsRead {
  rel: string;
  jobId: number;
  state: JobState;
}

/** What the rules found out about some files. */
export interface ResultFindings {
  /** A null `refusal` is for a file that has turned out to be a result. */
  refused: { rel: string; refusal: Refusal | null; record: RecordAsRead | undefined }[];
  /** The batch's own results that were on record for another file or path. */
  own: MadeResult[];
}

/** Inside the caller's transaction. A refused file loses its job and, with `dropsDone`, also a record of being done. */
export function storeFindings(
  context: QueueContext,
  { id, spec }: Pick<BatchRow, 'id' | 'spec'>,
  { refused, own }: ResultFindings,
  dropsDone = false,
): void {
  for (const made of own) {
    recordMade(context, { id, folder: spec.folder }, made);
    const known = findFile(context, id, made.rel);
    if (known?.state === 'pending') updateDefinition(context, known.jobId);
  }
  for (const { rel, refusal, record } of refused) {
    const known = findFile(context, id, rel);
    // What was seen at its result's path may be the work of a run that has begun since.
    if (known && (known.jobId !== record?.jobId || known.state !== record.state || known.state === 'running'))
      continue;
    const reason = refusal
      ? 'Its result was refused. The batch lists why'
      : 'The file is a result of its batch';
    if (known && (dropsDone || known.state !== 'succeeded')) forgetFile(context, id, rel, reason);
    if (refusal) setProblem(context, id, problemOfRefusal(spec, rel, refusal));
  }
}

/** Takes those of the files out of the batch that may not run. One whose drive does not answer is left to its guard. */
export async function dropRefused(
  context: QueueContext,
  batch: Pick<BatchRow, 'id' | 'spec'>,
  rules: ResultRules,
  records: RecordAsRead[],
): Promise<void> {
  const findings: ResultFindings = { refused: [], own: [] };
  try {
    for (const record of records) {
      const verdict = await rules.judge(record.rel);
      if ('refusal' in verdict) findings.refused.push({ ...verdict, rel: record.rel, record });
      else if (verdict.own) findings.own.push(verdict.own);
    }
  } catch (error) {
    if (!(error instanceof HungMountError)) throw error;
  }
  context.catalog.transact(() => storeFindings(context, batch, findings, true));
}

/** Whether a file that one of the two lets run may be refused by the other. */
export function differInResults(before: BatchSpec, after: BatchSpec): boolean {
  const terms = (spec: BatchSpec): string =>
    JSON.stringify([spec.job.out, spec.job.cwd, spec.colsep, !spec.overwrite]);
  return after.job.out !== undefined && terms(before) !== terms(after);
}

const NEXT_FILES = `
  SELECT rel, job_id AS jobId, state FROM batch_files WHERE batch_id = ? AND rel > ? ORDER BY rel LIMIT ${PER_TRANSACTION}`;

/** For a batch whose results are about to change. Its waiting jobs would take that before any scan had judged them. */
export async function dropRefusedUndone(
  context: QueueContext,
  batch: BatchRow,
  dataFolder: string,
): Promise<void> {
  if (batch.pending + batch.failed + batch.cancelled === 0) return;
  const surveyed = await surveyAside(context, batch, inputsOf(context, batch, dataFolder));
  if (!surveyed) return;
  try {
    for (let after: string | undefined = ''; after !== undefined; await nextTurn()) {
      const files: RecordAsRead[] = context.catalog.sql<RecordAsRead>(NEXT_FILES).all(batch.id, after);
      const undone = files.filter(({ state }) => state !== 'succeeded' && state !== 'running');
      await dropRefused(context, batch, surveyed.rules, undone);
      after = files.at(-1)?.rel;
    }
  } finally {
    surveyed.close();
  }
}

const FORGET_MENDED = `
  UPDATE batches SET refusals_dismissed = min(refusals_dismissed, (
    SELECT count(*) FROM batch_problems WHERE batch_id = id AND code GLOB 'result-*'))
  WHERE id = ? AND refusals_dismissed > 0 AND NOT EXISTS (SELECT 1 FROM batch_folders WHERE batch_id = id)`;

/** Call as a scan finishes a folder. Dismissed refusals that have been mended must not hide as many new ones. */
export function forgetMendedRefusals({ catalog }: QueueContext, batchId: number): void {
  catalog.sql(FORGET_MENDED).run(batchId);
}
