import { LIMITS, type Progress } from '../../contract/index.ts';
import type { Backoff } from '../backoff.ts';
import type { Claim } from '../claim/claims.ts';
import type { QueueContext } from '../context.ts';
import {
  attemptFailed,
  emitJobChanged,
  hookFailed,
  jobDelegated,
  jobEnded,
  resultMade,
  runsEnded,
} from '../events.ts';
import { decodeGate } from '../gate.ts';
import { NOT_AHEAD } from '../marks.ts';
import type { StoredEnding } from '../outcome.ts';
import { planSettlement, type Settlement } from '../settlement.ts';
import { IS_AWAITED } from '../store/dependency-rows.ts';
import { updateDependents } from '../store/dependents.ts';
import { holdForMount } from '../store/gates.ts';
import { clearMarks } from '../store/job-marks.ts';
import { recordSurvivors } from '../store/lock-survivors.ts';
import { freeLocks } from '../store/locks.ts';
import { updateDefinition } from '../store/redefine.ts';

interface OpenRunRow {
  id: number;
  attempts: number;
  attemptLimit: number;
  backoffMs: number | null;
  timesLost: number;
  failOnCrash: number;
  cancelling: number;
  outdated: number;
  isAwaited: number;
  replacedBy: number | null;
  schedule: string | null;
  queue: string;
  readyAt: number;
  gate: string;
}

const READ = `
  SELECT jobs.id, attempts - attempt_base AS attempts, attempt_limit AS attemptLimit, backoff_ms AS backoffMs,
         times_lost AS timesLost, fail_on_crash AS failOnCrash, cancelling, outdated, queue, run_at AS readyAt,
         replaced_by AS replacedBy, ${IS_AWAITED} AS isAwaited, schedule, gate
  FROM runs JOIN jobs ON jobs.id = runs.job_id
  WHERE runs.id = +? AND ended_at IS NULL`;

const CLOSE_RUN = `
  UPDATE runs SET ended_at = ?, outcome = ?, reason = ?, exit_code = ?, output_bytes = ?, stamp = ?, active_ms = ?,
                  cpu_ms = ?, peak_bytes = ?, progress = coalesce(?, progress), tail = ?
  WHERE id = ?`;

const FINISH_JOB = `
  UPDATE jobs SET state = ?, reason = ?, carry = coalesce(?, carry), finished_at = ?, result = ? WHERE id = ?`;

const RETURN_JOB = `
  UPDATE jobs SET state = :state, reason = :reason, carry = coalesce(:carry, carry),
                  run_at = coalesce(:runAt, min(run_at, :now)), backoff_until = :backoffUntil,
                  attempts = attempts - :refund, times_lost = times_lost + :lost
  WHERE id = :id`;

const STALE = `
  SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM runs WHERE id = value AND ended_at IS NULL)`;

const CLOSE_SUCCESSES = `
  UPDATE runs SET ended_at = ?, outcome = 'succeeded' WHERE id IN (SELECT value FROM json_each(?)) AND ended_at IS NULL`;

const FINISH_SUCCESSES = `
  UPDATE jobs SET state = 'succeeded', reason = NULL, result = NULL, finished_at = ?
  WHERE id IN (SELECT job_id FROM json_each(?) CROSS JOIN runs ON runs.id = value WHERE ended_at IS NULL)`;

const FINISH_UNAWAITED = `${FINISH_SUCCESSES} AND NOT ${IS_AWAITED}`;
const FINISH_AWAITED = `${FINISH_SUCCESSES} AND ${IS_AWAITED} RETURNING id`;

export interface SettleOptions {
  backoff?: Partial<Backoff> | undefined;
  progress?: Progress | null;
  /** When the run ended, if that was before now. */
  endedAt?: number;
  /** Used if the ending has none. */
  activeMs?: number | undefined;
}

/** Closes a run and updates its job, inside the caller's transaction. Returns null if the run had already ended. */
export function settle(
  context: QueueContext,
  runId: number,
  ending: StoredEnding,
  { backoff, progress, activeMs: measuredMs, endedAt = context.now() }: SettleOptions = {},
): Settlement | null {
  const { catalog } = context;
  const job = catalog.sql<OpenRunRow>(READ).get(runId);
  if (!job) return null;

  const plan = planSettlement(
    {
      ...job,
      backoff: job.backoffMs === null ? (backoff ?? {}) : { ...backoff, firstMs: job.backoffMs },
      failOnCrash: job.failOnCrash === 1,
      cancelling: job.cancelling === 1,
    },
    ending,
    endedAt,
  );
  const reason = plan.reason?.slice(0, LIMITS.reasonLength) ?? null;
  const success = plan.state === 'succeeded' ? ending.success : undefined;
  const carry = ending.carry ?? null;
  const { exitCode = null, outputBytes = 0, stamp = null, activeMs = measuredMs ?? null } = ending;
  const reported = ending.progress ?? progress;
  const figures = [
    ending.cpuMs ?? null,
    ending.peakBytes ?? null,
    reported ? JSON.stringify(reported) : null,
    ending.tail || null,
  ];
  catalog
    .sql(CLOSE_RUN)
    .run(endedAt, plan.outcome, reason, exitCode, outputBytes, stamp, activeMs, ...figures, runId);
  if (ending.resultStamp) catalog.emit(resultMade, { jobId: job.id, stamp: ending.resultStamp });

  if (plan.state === 'pending' || plan.state === 'delegated') {
    catalog.sql(RETURN_JOB).run({
      id: job.id,
      state: plan.state,
      reason,
      carry,
      runAt: plan.runAt ?? null,
      now: context.now(),
      backoffUntil: plan.outcome === 'retried' ? plan.runAt : null,
      refund: Number(plan.refundsAttempt === true),
      lost: Number(plan.outcome === 'lost'),
    });
    // A place at the front and a start by hand hold for one run.
    if (plan.outcome !== 'unstarted') clearMarks(context, job, NOT_AHEAD);
    if (job.outdated && plan.state === 'pending') updateDefinition(context, job.id);
    if (ending.hungMount !== undefined) holdForMount(context, job.id, ending.hungMount);
    if (plan.outcome === 'retried') catalog.emit(attemptFailed, { id: job.id, cause: ending.cause });
    context.onReady(plan.runAt ?? context.now());
  } else {
    catalog.sql(FINISH_JOB).run(plan.state, reason, carry, endedAt, success ?? null, job.id);
    if (job.isAwaited) updateDependents(context, job.id);
  }
  const how = success && { success };
  catalog.emit(runsEnded, { queue: job.queue, outcome: plan.outcome, ...how, count: 1, at: endedAt });
  emitJobChanged(context, job.id, ending.result, ending.type === 'lost' ? { code: 'lost' } : ending.cause);
  if (ending.failedFinally)
    catalog.emit(hookFailed, { ...ending.failedFinally, name: 'finally', jobId: job.id });
  if (plan.state === 'delegated') catalog.emit(jobDelegated, { jobId: job.id, readyAt: job.readyAt });
  else if (plan.state !== 'pending')
    catalog.emit(jobEnded, {
      id: job.id,
      result: plan.state === 'succeeded' ? (success ?? 'ok') : plan.state,
    });
  // Last, since a workflow that the run has started takes its locks over.
  const gate = decodeGate(job.gate);
  recordSurvivors(context, job.id, gate, ending);
  freeLocks(context, gate, runId);
  catalog.mark('jobs');
  return plan;
}

/**
 * A faster `settle` for the runs of standalone jobs that succeeded with nothing to store. A property test keeps the
 * two equal. Returns the ids of the runs that had already ended.
 */
export function settleBareSuccesses(context: QueueContext, runs: Pick<Claim, 'runId' | 'queue'>[]): number[] {
  const { catalog, now } = context;
  if (runs.length === 0) return [];
  const [at, ids] = [now(), JSON.stringify(runs.map(({ runId }) => runId))];
  const { changes } = catalog.sql(FINISH_UNAWAITED).run(at, ids);
  if (changes < runs.length) {
    const awaited = catalog.sql<number>(FINISH_AWAITED).pluck();
    for (const id of awaited.all(at, ids)) updateDependents(context, id);
  }
  const stale = changes === runs.length ? [] : catalog.sql<number>(STALE).pluck().all(ids);
  catalog.sql(CLOSE_SUCCESSES).run(at, ids);
  const settled = runs.filter(({ runId }) => !stale.includes(runId));
  for (const [queue, { length }] of Map.groupBy(settled, (run) => run.queue))
    catalog.emit(runsEnded, { queue, outcome: 'succeeded', count: length, at });
  catalog.mark('jobs');
  return stale;
}
