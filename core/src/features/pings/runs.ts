import { randomUUID } from 'node:crypto';
import { explainingTail, REMOTE_KINDS, type FinalResult, type JobSpec } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import { findScheduledReplacement } from '../../queue/store/replaced-by-schedule.ts';
import type { EndedPass, Pass } from '../batches/events.ts';
import { findBatch } from '../batches/store.ts';
import { readFailureTail } from '../notices/tails.ts';
import { queuePing, type PingSource } from './outbox.ts';
import { pingForEnding, type Ending } from './protocol.ts';
import { targetOf } from './target.ts';

// To Healthchecks, a run is a job from its first start to its end, whatever attempts lie between, or a batch's pass.

/** A task in code may have a `ping` of its own in its payload. */
export const PINGING_KINDS = [...REMOTE_KINDS, 'batch', 'workflow'];
/** Finds a payload that may have a ping, without parsing it. */
export const PING_KEY = '"ping":';

const PINGING_JOB = `
  SELECT kind, payload FROM jobs
  WHERE id = +? AND batch IS NULL AND kind IN (${PINGING_KINDS.map((kind) => `'${kind}'`).join()})
    AND instr(payload, '${PING_KEY}')`;

const OPEN_RUNS = 'SELECT rid, target, job_id AS jobId, batch FROM ping_runs';

/** Undefined if the job has no ping. A `--batch` job has the variables of its batch. */
function sourceOfJob(context: QueueContext, jobId: number): PingSource | undefined {
  const job = context.catalog.sql<{ kind: string; payload: string }>(PINGING_JOB).get(jobId);
  const payload = job && (JSON.parse(job.payload) as JobSpec);
  if (!payload?.ping) return undefined;
  const batch = job?.kind === 'batch' ? (payload.batch ?? null) : null;
  const spec = batch === null ? undefined : findBatch(context, batch)?.spec;
  const variables = spec ? { ...spec.job, cwd: spec.job.cwd ?? spec.folder } : payload;
  return { target: targetOf(context.catalog, payload.ping, variables), rid: randomUUID(), jobId, batch };
}

function open(context: QueueContext, source: PingSource, passId: number | null): void {
  const add = 'INSERT INTO ping_runs VALUES (:rid, :target, :jobId, :batch, :passId)';
  context.catalog.sql(add).run({ ...source, passId });
  queuePing(context, source, { kind: 'start', body: '' });
}

function close(context: QueueContext, source: PingSource, ending: Ending): void {
  context.catalog.sql('DELETE FROM ping_runs WHERE rid = ?').run(source.rid);
  queuePing(context, source, pingForEnding(ending));
}

const findJobRun = ({ catalog }: QueueContext, jobId: number): PingSource | undefined =>
  catalog.sql<PingSource>(`${OPEN_RUNS} WHERE job_id = ?`).get(jobId);

// A batch and its --batch job that have the same address share one run, whichever of them starts first.
const shareRun = (column: 'job_id' | 'pass_id'): string => `
  UPDATE ping_runs SET ${column} = ? WHERE rid = (
    SELECT rid FROM ping_runs WHERE batch = :batch AND target = :target AND ${column} IS NULL LIMIT 1)`;

export function startJob(context: QueueContext, jobId: number): void {
  const source = findJobRun(context, jobId) ? undefined : sourceOfJob(context, jobId);
  if (source && context.catalog.sql(shareRun('job_id')).run(jobId, source).changes === 0)
    open(context, source, null);
}

function endingOfJob(context: QueueContext, jobId: number, result: FinalResult): Ending {
  const { catalog } = context;
  const reason =
    catalog.sql<string | null>('SELECT reason FROM jobs WHERE id = ?').pluck().get(jobId) ?? null;
  // The check stays open for the run that has taken its place, and goes down by itself if none succeeds.
  if (result === 'cancelled' && findScheduledReplacement(context, jobId) !== null)
    return { result: 'skipped', reason, tail: null };
  if (result === 'warning')
    return { result, reason, tail: explainingTail({ ...requireJob(context, jobId), state: 'succeeded' }) };
  return { result, reason, tail: result === 'failed' ? readFailureTail(catalog, { jobId }) : null };
}

export function endJob(context: QueueContext, jobId: number, result: FinalResult): void {
  // A worker can report a result, or be lost, before its start is known. A job cancelled before it started says nothing.
  const source =
    findJobRun(context, jobId) ?? (result === 'cancelled' ? undefined : sourceOfJob(context, jobId));
  const endsWithPass = source?.batch !== null && result !== 'failed' && result !== 'cancelled';
  if (source && !endsWithPass) close(context, source, endingOfJob(context, jobId, result));
}

export function startPass(context: QueueContext, { batch, id, job }: Pass): void {
  if (job.ping === undefined) return;
  const source = { target: targetOf(context.catalog, job.ping, job), rid: randomUUID(), jobId: null, batch };
  if (context.catalog.sql(shareRun('pass_id')).run(id, source).changes === 0) open(context, source, id);
}

export function endPass(context: QueueContext, { id, jobIds, result, reason, failedJobId }: EndedPass): void {
  const { catalog } = context;
  const ofPass = `${OPEN_RUNS} WHERE pass_id = ? OR job_id IN (SELECT value FROM json_each(?))`;
  for (const source of catalog.sql<PingSource>(ofPass).all(id, JSON.stringify(jobIds))) {
    const tail = failedJobId === null ? null : readFailureTail(catalog, { jobId: failedJobId });
    close(context, source, { result, reason, tail });
  }
}
