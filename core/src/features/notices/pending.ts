import type { Catalog } from '../../catalog/catalog.ts';
import type { NoticeItem } from '../../contract/index.ts';
import { describePending, type NoticeFacts, type PendingNotice } from './facts.ts';
import { composeNotice, type NoticeContent, type NoticeTotal } from './wording.ts';

const MAX_ITEMS = 20;

/** The prefix of the key of a job that delivers a notice. */
export const DELIVERY_KEY_PREFIX = 'lull-notice:';

const ADD = `
  INSERT INTO pending_notices (type, facts, amount, job_id, schedule, batch)
  VALUES (:type, :facts, :amount, :jobId, :schedule, :batch)`;

/** Call in the transaction that stores the reported change, so that a crash cannot lose the notice. */
export function addPending(catalog: Catalog, { facts, ...notice }: PendingNotice): void {
  catalog
    .sql(ADD)
    .run({ amount: 1, jobId: null, schedule: null, batch: null, ...notice, facts: JSON.stringify(facts) });
}

/** Adds to the amount of a pending notice with the same facts. Returns false if there is none. */
export function addToPending(catalog: Catalog, facts: NoticeFacts, amount: number): boolean {
  const add = 'UPDATE pending_notices SET amount = amount + ? WHERE facts = ?';
  return catalog.sql(add).run(amount, JSON.stringify(facts)).changes > 0;
}

export function hasPending(catalog: Catalog): boolean {
  return catalog.number('SELECT 1 AS value FROM pending_notices LIMIT 1') !== null;
}

// All missed runs of one schedule become one item.
const ITEMS = `
  SELECT type, facts, job_id AS jobId, schedule, batch, sum(amount) AS amount FROM pending_notices
  GROUP BY iif(type = 'missed', schedule, id) ORDER BY type = 'missed', min(id) LIMIT ${MAX_ITEMS}`;

const TOTALS = `
  SELECT type, sum(amount) AS amount, count(DISTINCT iif(type = 'missed', schedule, id)) AS items
  FROM pending_notices GROUP BY type`;

/** Removes all pending notices and merges them into one, inside the caller's transaction. Null if there are none. */
export function takePending(catalog: Catalog): NoticeContent | null {
  const totals = catalog.sql<NoticeTotal>(TOTALS).all();
  if (totals.length === 0) return null;
  const rows = catalog.sql<Required<Omit<PendingNotice, 'facts'>> & { facts: string }>(ITEMS).all();
  const items = rows.map(({ facts, ...row }): NoticeItem => ({
    type: row.type === 'batch-paused' ? 'batch' : row.type,
    text: describePending({ ...row, facts: JSON.parse(facts) as NoticeFacts }),
    jobId: row.jobId,
    schedule: row.schedule,
    batch: row.batch,
  }));
  catalog.sql('DELETE FROM pending_notices').run();
  return composeNotice(items, totals);
}
