import { describeTarget, type Receipt } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { listDependencies, targetOf } from '../../queue/store/dependency-rows.ts';
import { readJob, requireJob } from '../../queue/store/job-reader.ts';
import type { OwnerRuntime } from '../feature.ts';
import { withLiveState } from '../jobs/live-state.ts';
import { Presence } from '../presence/presence.ts';
import type { RunFacts } from './facts.ts';
import { readTerms } from './job-terms.ts';
import { makeReceipt } from './make-receipt.ts';
import { keyOfSubject, type WaitSpan } from './subjects.ts';
import { WaitRecorder } from './wait-recorder.ts';
import { readSpans } from './wait-spans.ts';

const MAX_NAMED_DEPENDENCIES = 3;

// A run that was handed over has no owner. Nor has one that a recovery adopted and left to its keeper.
const RUNS = `
  SELECT id, started_at AS startedAt, ended_at AS endedAt, outcome, active_ms AS activeMs, CASE
    WHEN worker IS NOT NULL THEN 'worker'
    WHEN EXISTS (SELECT 1 FROM handovers WHERE run_id = runs.id) THEN 'outbox'
    WHEN owner_id IS NULL AND kept AND NOT EXISTS (
      SELECT 1 FROM journal WHERE job_id = runs.job_id AND last_run_id = runs.id AND event = 'adopted') THEN 'outbox'
    WHEN kept THEN 'keeper' ELSE 'engine' END AS place
  FROM runs WHERE job_id = ? ORDER BY id`;

const TIMES_NAMED = `SELECT count(*) AS value FROM journal WHERE job_id = ? AND event = 'waiting'`;

function describeAwaited(context: QueueContext, id: number): string | null {
  const names = listDependencies(context, id).map((row) => describeTarget(targetOf(row)));
  if (names.length === 0 || context.catalog.number(TIMES_NAMED, id) !== 1) return null;
  return names.length > MAX_NAMED_DEPENDENCIES ? `${names.length} other jobs` : names.join(' and ');
}

/** How long the job's open run has worked, if its keeper has said so. */
function measureOpenRun(runtime: OwnerRuntime, jobId: number, runId: number): number | null {
  const run = runtime.runner.find(runId);
  if (run) return run.live?.activeMs ?? null;
  const job = withLiveState(runtime, readJob(runtime.context, jobId, explainWait(runtime)));
  return job.activeAt === null ? job.activeMs : null;
}

export function readReceipt(runtime: OwnerRuntime, id: number): Receipt {
  const { catalog, context, handlers, tickMs } = runtime;
  runtime.get(WaitRecorder).flush();
  const { kind, schedule, scheduledFor, createdAt, finishedAt } = requireJob(context, id);
  const now = context.now();
  // A workflow's steps have its occurrence too, and each is due only when its turn has come.
  const occurrence = schedule === null ? null : scheduledFor;
  const [from, to] = [Math.min(occurrence ?? createdAt, createdAt), finishedAt ?? now];
  const presence = runtime.get(Presence);
  const spans = new Map<string, WaitSpan[]>();
  return makeReceipt({
    now,
    createdAt,
    finishedAt,
    occurrence,
    isWorkflow: kind === 'workflow',
    hasHandler: handlers.byKind.has(kind),
    awaited: describeAwaited(context, id),
    terms: readTerms(catalog, id),
    runs: catalog
      .sql<RunFacts>(RUNS)
      .all(id)
      .map((run) => (run.endedAt === null ? { ...run, activeMs: measureOpenRun(runtime, id, run.id) } : run)),
    gaps: presence.gaps(from, to),
    presenceFrom: presence.knownFrom(),
    heartbeatMs: 2 * tickMs,
    spansOf(subject) {
      const key = keyOfSubject(subject);
      if (!spans.has(key)) spans.set(key, readSpans(catalog, subject, from, to));
      return spans.get(key) ?? [];
    },
  });
}
