import { LIMITS } from '../../contract/index.ts';
import type { Progress } from '../../contract/index.ts';
import type { Backoff } from '../backoff.ts';
import type { QueueContext } from '../context.ts';
import type { StoredEnding } from '../outcome.ts';
import { planSettlement, type Settlement } from '../settlement.ts';

interface OpenRunRow {
  id: number;
  attempts: number;
  attemptLimit: number;
  backoffMs: number | null;
  timesLost: number;
  failOnCrash: number;
  cancelling: number;
  workflowId: number | null;
}

const READ = `
  SELECT jobs.id, attempts - attempt_base AS attempts, attempt_limit AS attemptLimit, backoff_ms AS backoffMs,
         times_lost AS timesLost, fail_on_crash AS failOnCrash, cancelling, workflow_id AS workflowId
  FROM runs JOIN jobs ON jobs.id = runs.job_id
  WHERE runs.id = +? AND ended_at IS NULL`;

const CLOSE_RUN = `
  UPDATE runs SET ended_at = ?, outcome = ?, reason = ?, exit_code = ?, output_bytes = ?, stamp = ?,
                  progress = coalesce(?, progress)
  WHERE id = ?`;

const FINISH_JOB = `
  UPDATE jobs SET state = ?, reason = ?, carry = coalesce(?, carry), finished_at = ? WHERE id = ?`;

const RETURN_JOB = `
  UPDATE jobs SET state = 'pending', reason = :reason, carry = coalesce(:carry, carry),
                  run_at = coalesce(:runAt, min(run_at, :now)), backoff_until = :backoffUntil,
                  attempts = attempts - :refund, times_lost = times_lost + :lost
  WHERE id = :id`;

const CLOSE_SUCCESSES = `
  UPDATE runs SET ended_at = ?, outcome = 'succeeded' WHERE id IN (SELECT value FROM json_each(?)) AND ended_at IS NULL`;

const FINISH_SUCCESSES = `
  UPDATE jobs SET state = 'succeeded', reason = NULL, finished_at = ?
  WHERE id IN (SELECT job_id FROM json_each(?) CROSS JOIN runs ON runs.id = value WHERE ended_at IS NULL)`;

const STALE = `
  SELECT value FROM json_each(?) WHERE (SELECT outcome FROM runs WHERE id = value) IS NOT 'succeeded'`;

export interface SettleOptions {
  backoff?: Partial<Backoff> | undefined;
  progress?: Progress | null;
  /** When the run ended, if that was before now. */
  endedAt?: number;
}

/** Closes a run and moves its job on, inside the caller's transaction. Null when the token is an old one. */
export function settle(
  context: QueueContext,
  runId: number,
  ending: StoredEnding,
  { backoff, progress, endedAt = context.now() }: SettleOptions = {},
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
  const carry = ending.carry ?? null;
  const { exitCode = null, outputBytes = 0, stamp = null } = ending;
  const lastProgress = progress ? JSON.stringify(progress) : null;
  catalog
    .sql(CLOSE_RUN)
    .run(endedAt, plan.outcome, reason, exitCode, outputBytes, stamp, lastProgress, runId);

  if (plan.state === 'pending') {
    catalog.sql(RETURN_JOB).run({
      id: job.id,
      reason,
      carry,
      runAt: plan.runAt ?? null,
      now: context.now(),
      backoffUntil: plan.outcome === 'retried' ? plan.runAt : null,
      refund: Number(plan.refundsAttempt === true),
      lost: Number(plan.outcome === 'lost'),
    });
    context.onReady(plan.runAt ?? context.now());
  } else {
    catalog.sql(FINISH_JOB).run(plan.state, reason, carry, endedAt, job.id);
    const { id: jobId, workflowId } = job;
    if (workflowId !== null)
      context.workflows.jobEnded({
        jobId,
        workflowId,
        state: plan.state,
        reason,
        result: ending.result ?? null,
      });
  }
  catalog.mark('jobs');
  return plan;
}

/**
 * Does what `settle` does, in two statements, for runs that succeeded outside a workflow with nothing more to store.
 * Answers with the tokens that are old ones.
 */
export function settleBareSuccesses({ catalog, now }: QueueContext, runIds: number[]): number[] {
  if (runIds.length === 0) return [];
  const [at, ids] = [now(), JSON.stringify(runIds)];
  catalog.sql(FINISH_SUCCESSES).run(at, ids);
  const { changes } = catalog.sql(CLOSE_SUCCESSES).run(at, ids);
  catalog.mark('jobs');
  return changes === runIds.length
    ? []
    : catalog
        .sql<{ value: number }>(STALE)
        .all(ids)
        .map(({ value }) => value);
}
