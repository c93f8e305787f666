import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  LullError,
  toIso,
  type Recovery,
  type RecoveryAction,
  type RecoveryCause,
  type RecoveryItem,
  type TimerSweep,
} from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import { removeRecoveries } from './recovery-totals.ts';
import { recoveryEnded } from '../events.ts';
import type { Settlement } from '../settlement.ts';

export const NO_TIMERS: TimerSweep = {
  due: 0,
  fired: 0,
  redelivered: 0,
  retired: 0,
  superseded: 0,
  retireFailures: 0,
  fireFailures: 0,
  orphans: 0,
  rearmed: 0,
  maxLateMs: 0,
};

export interface RecoveredJob {
  jobId: number;
  name: string;
  settlement: Settlement;
}

export function openRecovery(context: QueueContext, cause: RecoveryCause, afterCrash: boolean): number {
  const { catalog } = context;
  // `closeRecovery` overwrites this error, so it remains only if a crash interrupts the recovery.
  const insert = `INSERT INTO recoveries (at, cause, after_crash, error) VALUES (?, ?, ?, 'Lull ended before it was done.')`;
  return Number(catalog.sql(insert).run(context.now(), cause, Number(afterCrash)).lastInsertRowid);
}

/** Call in the transaction that changes the job, so that the summary can never disagree with the jobs. */
export function recordItem(
  { catalog }: QueueContext,
  recoveryId: number,
  item: Omit<RecoveryItem, 'id'>,
): void {
  const { action, jobId, name, note } = item;
  catalog
    .sql('INSERT INTO recovery_items (recovery_id, action, job_id, name, note) VALUES (?, ?, ?, ?, ?)')
    .run(recoveryId, action, jobId, name, note);
  catalog.sql(`UPDATE recoveries SET ${action} = ${action} + 1 WHERE id = ?`).run(recoveryId);
}

export function recordSweep({ catalog }: QueueContext, recoveryId: number, counts: TimerSweep): void {
  catalog.sql('UPDATE recoveries SET timers = ? WHERE id = ?').run(JSON.stringify(counts), recoveryId);
}

export function recordCutDrains(
  { catalog }: QueueContext,
  recoveryId: number,
  drains: Recovery['drains'],
): void {
  catalog.sql('UPDATE recoveries SET drains = ? WHERE id = ?').run(JSON.stringify(drains), recoveryId);
}

export function closeRecovery(context: QueueContext, id: number, error: string | null): void {
  context.catalog
    .sql('UPDATE recoveries SET ended_at = max(at, ?), error = ? WHERE id = ?')
    .run(context.now(), error, id);
  context.catalog.emit(recoveryEnded, { id });
  context.catalog.mark('recoveries');
}

export function describeReclaim({ state, reason, refundsAttempt }: Settlement): string {
  if (state !== 'pending') return reason ?? '';
  return `${reason ?? 'It was interrupted'}. It runs again${refundsAttempt ? ', with no attempt spent' : ''}`;
}

/** Records a recovery for runs that were lost with their keeper or worker while the engine was running. */
export function recordLosses(
  context: QueueContext,
  losses: RecoveredJob[],
  cause: 'keeper' | 'worker',
): void {
  const id = openRecovery(context, cause, false);
  for (const { jobId, name, settlement } of losses) {
    recordItem(context, id, { action: 'reclaimed', jobId, name, note: describeReclaim(settlement) });
  }
  closeRecovery(context, id, null);
}

type RecoveryRow = Omit<Recovery, 'at' | 'afterCrash' | 'timers' | 'drains'> & {
  drains: string;
  timers: string | null;
  at: number;
  afterCrash: number;
};

const LIST = `
  SELECT id, at, coalesce(ended_at - at, 0) AS elapsedMs, cause, after_crash AS afterCrash, adopted, reclaimed,
         reaped, timers, drains, error
  FROM recoveries WHERE id < ? AND id IS NOT ? ORDER BY id DESC LIMIT ?`;

/** Newest first, without the one that is `underway`. */
export function listRecoveries(
  { catalog }: QueueContext,
  { limit, beforeId, underway }: { limit: number; beforeId?: number | undefined; underway?: number | null },
): Recovery[] {
  return catalog
    .sql<RecoveryRow>(LIST)
    .all(beforeId ?? Number.MAX_SAFE_INTEGER, underway ?? null, limit)
    .map((row) => ({
      ...row,
      at: toIso(row.at),
      afterCrash: row.afterCrash === 1,
      timers: row.timers === null ? NO_TIMERS : (JSON.parse(row.timers) as TimerSweep),
      drains: JSON.parse(row.drains) as Recovery['drains'],
    }));
}

export function readRecovery(context: QueueContext, id: number): Recovery {
  const [recovery] = listRecoveries(context, { limit: 1, beforeId: id + 1 });
  if (recovery?.id === id) return recovery;
  throw new LullError('not-found', `There is no recovery ${id}.`, 'To list them: lull recoveries');
}

const ITEMS = `
  SELECT id, action, job_id AS jobId, name, note FROM recovery_items
  WHERE recovery_id = ? AND action = coalesce(?, action) AND id > ? ORDER BY id LIMIT ?`;

export function listRecoveryItems(
  { catalog }: QueueContext,
  recoveryId: number,
  {
    action,
    limit,
    afterId,
  }: { action?: RecoveryAction | undefined; limit: number; afterId?: number | undefined },
): RecoveryItem[] {
  return catalog.sql<RecoveryItem>(ITEMS).all(recoveryId, action ?? null, afterId ?? 0, limit);
}

/** The newest few are kept at any age, and no more than the larger number at all. */
export const RECOVERIES_KEPT = { always: 20, atMost: 1000 };

const OLDEST_SURPLUS = `
  SELECT id AS value FROM (SELECT id, at FROM recoveries ORDER BY id LIMIT 1)
  WHERE id <= (SELECT id FROM recoveries ORDER BY id DESC LIMIT 1 OFFSET :atMost)
     OR at < :before AND id <= (SELECT id FROM recoveries ORDER BY id DESC LIMIT 1 OFFSET :always)`;

/** Removes one to a transaction, since a recovery can list any number of jobs. */
export async function pruneRecoveries(
  { catalog, now }: QueueContext,
  maxAgeMs: number,
  stopping: AbortSignal,
): Promise<void> {
  for (; !stopping.aborted; await nextTurn()) {
    const id = catalog.number(OLDEST_SURPLUS, { ...RECOVERIES_KEPT, before: now() - maxAgeMs });
    if (id === null) return;
    catalog.transact(() => removeRecoveries(catalog, id));
  }
}
