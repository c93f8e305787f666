import {
  describeNeed,
  LIMITS,
  LullError,
  measureJson,
  PRIORITIES,
  toIso,
  type Job,
  type JobDetail,
  type JobResult,
  type Progress,
  type RunOutcome,
} from '../../contract/index.ts';
import { askPolicies, type QueueContext, type Wait } from '../context.ts';
import { decodeGate } from '../gate.ts';
import { RESULT, shownState, type StoredState } from '../job-state.ts';
import type { Level } from '../priority-picker.ts';
import { readDependencyDetail } from './dependency-reader.ts';
import { readJournal } from './journal.ts';

export interface JobRow {
  id: number;
  name: string;
  kind: string;
  queue: string;
  priority: Level;
  state: StoredState;
  result: JobResult | null;
  tail: string | null;
  attempts: number;
  maxAttempts: number;
  reason: string | null;
  key: string | null;
  gate: string;
  schedule: string | null;
  scheduledFor: number | null;
  batch: string | null;
  workflowId: number | null;
  createdAt: number;
  runAt: number;
  backoffUntil: number | null;
  finishedAt: number | null;
  runId: number | null;
  startedAt: number | null;
  activeMs: number | null;
  cpuMs: number | null;
  peakBytes: number | null;
  exitCode: number | null;
  progress: string | null;
  leaseExpiresAt: number | null;
  cancelling: number | null;
  dismissed: number;
  replaced: number;
  worker: string | null;
  /** The URL of the Redis server that its open run was sent to. */
  remote: string | null;
}

export type ExplainWait = (job: JobRow) => Wait;

/** How long a run that has ended worked. Its two times stand in for a measurement, but nobody saw a lost run end. */
export const ACTIVE_MS = `
  coalesce(active_ms, iif(outcome IN ('lost', 'unstarted'), NULL, max(0, ended_at - started_at)))`;

// A reclaimed job runs again even past its limit, so the limit shown includes that run.
const JOB = `
  SELECT jobs.id, name, kind, queue, priority, state, attempts, jobs.reason, dedup_key AS key,
         max(attempt_base + attempt_limit, attempts + (state = 'pending')) AS maxAttempts,
         created_at AS createdAt, run_at AS runAt, backoff_until AS backoffUntil, finished_at AS finishedAt,
         run_id AS runId, started_at AS startedAt, ${ACTIVE_MS} AS activeMs, exit_code AS exitCode, progress,
         cpu_ms AS cpuMs, peak_bytes AS peakBytes, ${RESULT} AS result, tail,
         lease_expires_at AS leaseExpiresAt, cancelling, dismissed, gate, schedule, scheduled_for AS scheduledFor, batch,
         workflow_id AS workflowId, replaced, worker, (SELECT url FROM handovers WHERE handovers.run_id = runs.id AND NOT ended) AS remote
  FROM jobs LEFT JOIN runs ON runs.id = jobs.run_id WHERE jobs.id = ?`;

export function hasJob({ catalog }: QueueContext, id: number): boolean {
  return catalog.number('SELECT 1 AS value FROM jobs WHERE id = ?', id) !== null;
}

export function requireJob({ catalog }: QueueContext, id: number): JobRow {
  const row = catalog.sql<JobRow>(JOB).get(id);
  if (row) return row;
  const newest = catalog.number(`SELECT seq AS value FROM sqlite_sequence WHERE name = 'jobs'`) ?? 0;
  const message = id <= newest ? `Job ${id} finished and has since been pruned.` : `There is no job ${id}.`;
  throw new LullError('not-found', message, 'To list the jobs there are: lull jobs');
}

function explainRunWait(context: QueueContext, { state, runId }: JobRow): Wait | undefined {
  return state === 'running' && runId !== null
    ? askPolicies(context, (policy) => policy.whyRunWaits?.(runId))
    : undefined;
}

export function readJob(context: QueueContext, id: number, explainWait: ExplainWait): Job {
  const row = requireJob(context, id);
  const state = shownState(row.state);
  const running = state === 'running';
  const waitsForWorker = row.remote !== null && row.worker === null;
  const marks = row.finishedAt === null ? decodeGate(row.gate) : {};
  const wait =
    state === 'pending' || (waitsForWorker && !row.cancelling)
      ? explainWait(row)
      : explainRunWait(context, row);
  return {
    id,
    name: row.name,
    kind: row.kind,
    queue: row.queue,
    priority: PRIORITIES[row.priority],
    state,
    result: row.result,
    attempts: row.attempts,
    maxAttempts: row.maxAttempts,
    exitCode: row.exitCode,
    runId: row.runId,
    startedAt: waitsForWorker ? null : toIso(row.startedAt),
    activeMs: row.activeMs,
    activeAt: null,
    cpuMs: row.cpuMs,
    peakBytes: row.peakBytes,
    progress: row.progress === null ? null : (JSON.parse(row.progress) as Progress),
    tail: row.tail,
    schedule: row.schedule,
    scheduledFor: toIso(row.scheduledFor),
    zone: askPolicies(context, (policy) => policy.zoneOf?.(row)) ?? null,
    worker: row.worker,
    waitingFor: wait?.words ?? null,
    waitReason: wait?.reason ?? null,
    waitTarget: wait?.on ?? null,
    reason: row.reason,
    stalled: running && (row.leaseExpiresAt ?? Infinity) <= context.now(),
    uncollected: false,
    batch: row.batch,
    workflowId: row.workflowId,
    paused: false,
    pausedFor: null,
    pauseReason: null,
    pausedByUser: marks.paused === true,
    atFront: state === 'pending' && marks.front !== undefined && !marks.forced,
    forced: marks.forced === true,
    stoppingFor: null,
    hook: row.finishedAt === null ? null : (askPolicies(context, (policy) => policy.owedHook?.(id)) ?? null),
    cancelling: running && row.cancelling === 1,
    dismissed: row.dismissed === 1,
    replaced: row.replaced === 1,
    key: row.key,
    createdAt: toIso(row.createdAt),
    runAt: toIso(row.runAt),
    finishedAt: toIso(row.finishedAt),
  };
}

export interface RunRow {
  id: number;
  attempt: number;
  startedAt: number;
  endedAt: number | null;
  activeMs: number | null;
  cpuMs: number | null;
  peakBytes: number | null;
  outcome: RunOutcome | null;
  reason: string | null;
  exitCode: number | null;
  outputBytes: number;
  tail: string | null;
  worker: string | null;
}

export function readRuns({ catalog }: QueueContext, jobId: number): RunRow[] {
  const runs = `
    SELECT id, attempt, started_at AS startedAt, ended_at AS endedAt, outcome, reason, exit_code AS exitCode,
           output_bytes AS outputBytes, tail, worker, ${ACTIVE_MS} AS activeMs, cpu_ms AS cpuMs, peak_bytes AS peakBytes
    FROM runs WHERE job_id = ? ORDER BY id`;
  return catalog.sql<RunRow>(runs).all(jobId);
}

/** Returns damaged JSON as text, since the text explains why the job failed. */
function parseLeniently(json: string | null | undefined): unknown {
  // JSON that is nested too deeply to be sent to a client is also returned as text.
  if (json && measureJson(json).nesting > LIMITS.nesting) return json;
  try {
    return JSON.parse(json ?? 'null');
  } catch {
    return json;
  }
}

export function readJobDetail(context: QueueContext, id: number, explainWait: ExplainWait): JobDetail {
  const job = readJob(context, id, explainWait);
  const stored = context.catalog
    .sql<{
      payload: string;
      carry: string | null;
      subject: string | null;
      backoffMs: number | null;
      failOnCrash: number;
    }>(
      'SELECT payload, carry, subject, backoff_ms AS backoffMs, fail_on_crash AS failOnCrash FROM jobs WHERE id = ?',
    )
    .get(id);
  const payload = parseLeniently(stored?.payload);
  const { needs = [], locks = [] } = decodeGate(requireJob(context, id).gate);
  return {
    ...job,
    payload: askPolicies(context, (policy) => policy.shownPayload?.(job.kind, payload)) ?? payload,
    carry: parseLeniently(stored?.carry),
    subject: stored?.subject ?? null,
    outPath: null,
    needs: needs.filter((need) => !need.during).map(describeNeed),
    while: needs.filter((need) => need.during).map(describeNeed),
    lock: locks,
    ...readDependencyDetail(context, id),
    backoffMs: stored?.backoffMs ?? null,
    onCrash: stored?.failOnCrash ? 'fail' : 'rerun',
    runs: readRuns(context, id).map((run) => ({
      id: run.id,
      attempt: run.attempt,
      outcome: run.outcome,
      reason: run.reason,
      exitCode: run.exitCode,
      tail: run.tail,
      worker: run.worker,
      startedAt: toIso(run.startedAt),
      endedAt: toIso(run.endedAt),
      activeMs: run.activeMs,
      cpuMs: run.cpuMs,
      peakBytes: run.peakBytes,
    })),
    journal: readJournal(context, id),
  };
}

export function runState({ catalog }: QueueContext, runId: number): 'open' | 'ended' | 'pruned' {
  const open = catalog.number('SELECT ended_at IS NULL AS value FROM runs WHERE id = ?', runId);
  return open === null ? 'pruned' : open ? 'open' : 'ended';
}

export function readPayload({ catalog }: QueueContext, id: number): string {
  return catalog.sql<{ payload: string }>('SELECT payload FROM jobs WHERE id = ?').get(id)?.payload ?? 'null';
}
