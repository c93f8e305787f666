import type { Catalog } from '../../catalog/catalog.ts';
import { readSetting, writeSetting } from '../../catalog/settings.ts';
import {
  recoveryAction,
  recoveryCause,
  timerFate,
  type Recovery,
  type RecoveryAction,
  type SweptTimer,
} from '../../contract/index.ts';

type Totals = Record<Recovery['cause'] | RecoveryAction | SweptTimer['fate'] | 'crashes', number>;

const SUMS = [
  ...recoveryCause.options.map((cause) => `total(cause = '${cause}') AS "${cause}"`),
  ...recoveryAction.options.map((action) => `total(${action}) AS "${action}"`),
  ...timerFate.options.map((fate) => `total(timers ->> '${fate}') AS "${fate}"`),
  'total(after_crash) AS crashes',
].join(', ');

/** Of the recoveries up to this id, the pruned ones included. A counter that fell would read as a restart to Prometheus. */
export function readRecoveryTotals(catalog: Catalog, upToId = Number.MAX_SAFE_INTEGER): Totals {
  const pruned = (readSetting(catalog, 'pruned-recoveries') ?? {}) as Record<string, number>;
  const kept = catalog.sql<Totals>(`SELECT ${SUMS} FROM recoveries WHERE id <= ?`).get(upToId) ?? {};
  const sums = Object.entries<number>(kept).map(([name, sum]) => [name, sum + (pruned[name] ?? 0)]);
  return Object.fromEntries(sums) as Totals;
}

/** Call inside a transaction. */
export function removeRecoveries(catalog: Catalog, upToId: number): void {
  writeSetting(catalog, 'pruned-recoveries', readRecoveryTotals(catalog, upToId));
  catalog.sql('DELETE FROM recoveries WHERE id <= ?').run(upToId);
  catalog.mark('recoveries');
}
