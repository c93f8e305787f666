import { setImmediate as nextTurn } from 'node:timers/promises';
import { SECOND, toIso, type SweptTimer, type TimerSweep } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { NO_TIMERS, recordSweep } from '../../queue/store/recovery-log.ts';
import { settleTimers, type TimerOutcome } from './due-timers.ts';
import { describeTimer } from './history.ts';

const RETRY_MS = 30 * SECOND;

/** A digest that changes whenever a workflow's history or timer rows change. */
const DIGEST = `
  coalesce((SELECT max(id) FROM workflow_events WHERE workflow_id = workflows.id AND run = workflows.run), 0) || ' ' ||
  coalesce((SELECT group_concat(timer || ' ' || arming || ' ' || due_at) FROM workflow_timers WHERE workflow_id = workflows.id), '')`;

const WITH_DUE_ROWS =
  'SELECT DISTINCT workflow_id AS id FROM workflow_timers INDEXED BY workflow_timers_due WHERE due_at <= ?';
const UNFINISHED = `SELECT id FROM workflows WHERE state IN ('running', 'paused')`;
const ALL_IDS = `
  WITH RECURSIVE ids(id) AS (
    SELECT min(workflow_id) FROM workflow_timers
    UNION ALL SELECT (SELECT min(workflow_id) FROM workflow_timers WHERE workflow_id > id) FROM ids WHERE id IS NOT NULL)
  SELECT id FROM ids WHERE id IS NOT NULL UNION ${UNFINISHED}`;

const NEEDS_SWEEP = `
  SELECT EXISTS (SELECT 1 FROM workflow_timers WHERE workflow_id = :id AND due_at <= :now)
      OR EXISTS (SELECT 1 FROM workflows WHERE id = :id AND finished_at IS NULL AND checked IS NOT ${DIGEST}) AS value`;

const INSERT_OUTCOME = `
  INSERT INTO swept_timers (recovery_id, fate, workflow_id, name, timer, due_at, late_ms, note)
  VALUES (:recoveryId, :fate, :id, (SELECT name FROM workflows WHERE id = :id), :timer, :dueAt, :lateMs, :note)`;

function recordOutcomes(
  context: QueueContext,
  recoveryId: number,
  id: number,
  outcomes: TimerOutcome[],
  before: TimerSweep,
): TimerSweep {
  const { catalog, now } = context;
  const counts = { ...before };
  for (const item of outcomes) {
    const lateMs = item.fate === 'fired' ? Math.max(0, now() - item.dueAt) : null;
    catalog.sql(INSERT_OUTCOME).run({ ...item, recoveryId, id, lateMs });
    counts[item.fate] += 1;
    if (item.fate !== 'rearmed') counts.due += 1;
    counts.maxLateMs = Math.max(counts.maxLateMs, lateMs ?? 0);
  }
  if (outcomes.length > 0) recordSweep(context, recoveryId, counts);
  return counts;
}

/**
 * Checks every timer as part of a recovery. Each workflow's outcomes are committed together with their counts, so
 * the summary is correct even if the sweep aborts.
 */
export async function sweepTimers(
  context: QueueContext,
  recoveryId: number,
  stopping: AbortSignal,
): Promise<void> {
  const { catalog } = context;
  let counts = NO_TIMERS;
  for (const [index, { id }] of catalog.sql<{ id: number }>(ALL_IDS).all().entries()) {
    const needed = catalog.number(NEEDS_SWEEP, { id, now: context.now() }) === 1;
    if (needed && stopping.aborted) throw new Error('Lull stopped before it had checked every timer.');
    if (needed) {
      counts = catalog.transact(() => {
        const outcomes = settleTimers(context, id);
        catalog.sql(`UPDATE workflows SET checked = ${DIGEST} WHERE id = ?`).run(id);
        return recordOutcomes(context, recoveryId, id, outcomes, counts);
      });
    }
    if (needed || index % 100 === 99) await nextTurn();
  }
}

/** Fires the due timers without recording a summary. Returns how many fired, and when to check again. */
export async function fireDueTimers(
  context: QueueContext,
  stopping: AbortSignal,
): Promise<{ fired: number; nextAt: number | null }> {
  const { catalog } = context;
  const startedAt = context.now();
  let [fired, anyFailed] = [0, false];
  for (const [index, { id }] of catalog.sql<{ id: number }>(WITH_DUE_ROWS).all(startedAt).entries()) {
    if (index > 0) await nextTurn();
    if (stopping.aborted) return { fired, nextAt: null };
    const fates = catalog.transact(() => settleTimers(context, id)).map(({ fate }) => fate);
    fired += fates.filter((fate) => fate === 'fired').length;
    anyFailed ||= fates.includes('fireFailures');
  }
  const soonest = catalog.number(
    'SELECT min(due_at) AS value FROM workflow_timers WHERE due_at > ?',
    startedAt,
  );
  return { fired, nextAt: anyFailed ? Math.min(soonest ?? Infinity, startedAt + RETRY_MS) : soonest };
}

const SELECT_OUTCOMES = `
  SELECT id, fate, workflow_id AS workflowId, name, timer, due_at AS dueAt, late_ms AS lateMs, note FROM swept_timers
  WHERE recovery_id = ? AND fate = coalesce(?, fate) AND id > ? ORDER BY id LIMIT ?`;

export function listSweptTimers(
  { catalog }: QueueContext,
  recoveryId: number,
  { fate, limit, afterId = 0 }: { fate?: string; limit: number; afterId?: number },
): SweptTimer[] {
  return catalog
    .sql<Omit<SweptTimer, 'dueAt'> & { dueAt: number }>(SELECT_OUTCOMES)
    .all(recoveryId, fate ?? null, afterId, limit)
    .map((item) => ({ ...item, timer: describeTimer(item.timer), dueAt: toIso(item.dueAt) }));
}

const ORPHANED = `
  workflow_timers WHERE NOT EXISTS (
    SELECT 1 FROM workflows JOIN workflow_events ON workflow_id = workflows.id AND workflow_events.run = workflows.run
    WHERE workflows.id = workflow_timers.workflow_id)`;

export function countOrphans({ catalog }: QueueContext): number {
  return catalog.number(`SELECT count(*) AS value FROM ${ORPHANED}`) ?? 0;
}

export function purgeOrphans({ catalog }: QueueContext): number {
  return catalog.transact(() => {
    catalog.mark('workflows');
    return catalog.sql(`DELETE FROM ${ORPHANED}`).run().changes;
  });
}
