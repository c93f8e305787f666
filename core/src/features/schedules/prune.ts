import type { QueueContext } from '../../queue/context.ts';

/** Rows kept per schedule. Pruning is by count and never by age, so that a wrong clock cannot trigger it. */
export const LEDGER_KEPT = { firings: 100_000, misses: 10_000 };

const BATCH = 2000;

const FIRING_CUT = `
  SELECT max(occurrence) AS value FROM (
    SELECT occurrence FROM firings WHERE schedule_id = :id AND occurrence <= (
      SELECT occurrence FROM firings WHERE schedule_id = :id ORDER BY occurrence DESC LIMIT 1 OFFSET :kept)
    ORDER BY occurrence LIMIT ${BATCH})`;

const REMOVE_MISSES = `
  DELETE FROM misses WHERE id IN (
    SELECT id FROM misses WHERE schedule_id = :id ORDER BY last DESC LIMIT ${BATCH} OFFSET :kept)`;

export function listLargeLedgers({ catalog }: QueueContext, kept = LEDGER_KEPT): number[] {
  const large = 'SELECT id FROM schedules WHERE fired + missed > ?';
  return catalog.sql<number>(large).pluck().all(Math.min(kept.firings, kept.misses));
}

/** Removes a batch of a schedule's oldest ledger rows, and returns how many. The schedule's totals do not change. */
export function pruneLedger({ catalog }: QueueContext, id: number, kept = LEDGER_KEPT): number {
  return catalog.transact(() => {
    let removed = catalog.sql(REMOVE_MISSES).run({ id, kept: kept.misses }).changes;
    const cut = catalog.number(FIRING_CUT, { id, kept: kept.firings });
    if (cut !== null) {
      catalog.sql('UPDATE schedules SET pruned_through = ? WHERE id = ?').run(cut, id);
      removed += catalog
        .sql('DELETE FROM firings WHERE schedule_id = ? AND occurrence <= ?')
        .run(id, cut).changes;
      removed += catalog.sql('DELETE FROM misses WHERE schedule_id = ? AND last <= ?').run(id, cut).changes;
    }
    if (removed > 0) catalog.mark('missed');
    return removed;
  });
}
