// Whatever is removed here must read as not recorded afterwards, and never as another cause. Time counts as recorded
// only where the job's queue has a span, so the spans of queues go back no further than any others.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Catalog } from '../../catalog/catalog.ts';
import type { Subject } from './subjects.ts';

export interface SpanLimits {
  /** So that one need which flaps cannot push out the rest. */
  perSubject: number;
  total: number;
}

const SPAN_LIMITS: SpanLimits = { perSubject: 5000, total: 100_000 };
const PRUNED_AT_ONCE = 2000;

const CROWDED = `
  SELECT type, name, count(*) - :perSubject AS surplus FROM wait_spans INDEXED BY wait_spans_by_subject
  GROUP BY type, name HAVING surplus > 0`;

const OLDEST_OF_SUBJECT = `
  SELECT id FROM wait_spans INDEXED BY wait_spans_by_subject
  WHERE type = :type AND name = :name AND ended_at IS NOT NULL ORDER BY began_at, id LIMIT :count`;

const MERGED = `
  INSERT INTO wait_spans (type, name, cause, began_at, ended_at) VALUES (:type, :name, 'unrecorded', :from, :to)`;

/** Replaces a subject's oldest spans with one that says that they are gone. */
function mergeOldest(catalog: Catalog, subject: Subject, count: number): void {
  const removed = catalog
    .sql<{ from: number; to: number }>(
      `DELETE FROM wait_spans WHERE id IN (${OLDEST_OF_SUBJECT}) RETURNING began_at AS "from", ended_at AS "to"`,
    )
    .all({ ...subject, count });
  if (removed.length === 0) return;
  const from = Math.min(...removed.map((span) => span.from));
  catalog.sql(MERGED).run({ ...subject, from, to: Math.max(...removed.map((span) => span.to)) });
  catalog.mark('waits');
}

// The gap that a restore left is needed for as long as a job is, since it overrides the record of presence.
const CLOSED = `FROM wait_spans INDEXED BY wait_spans_by_end WHERE ended_at <= :until AND (type <> 'record' OR ended_at < :neededFrom)`;
const LAST_OF_OLDEST = `SELECT max(ended_at) AS value FROM (SELECT ended_at ${CLOSED} ORDER BY ended_at LIMIT :count)`;

/** Removes about `count` of the spans that ended by `until`. */
function removeOldest(catalog: Catalog, range: { until: number; neededFrom: number }, count: number): void {
  const until = catalog.number(LAST_OF_OLDEST, { ...range, count });
  if (until === null) return;
  catalog.sql(`DELETE ${CLOSED}`).run({ ...range, until });
  catalog
    .sql(`UPDATE wait_spans SET began_at = :until WHERE type = 'queue' AND began_at < :until`)
    .run({ until });
  catalog.mark('waits');
}

const OLDEST_JOB = 'SELECT created_at AS value FROM jobs ORDER BY id LIMIT 1';

/** Keeps the spans that a kept job can have waited through, within the limits. */
export async function pruneWaitSpans(
  catalog: Catalog,
  now: number,
  stopping: AbortSignal,
  { perSubject, total }: SpanLimits = SPAN_LIMITS,
): Promise<void> {
  for (const { surplus, ...subject } of catalog
    .sql<Subject & { surplus: number }>(CROWDED)
    .all({ perSubject })) {
    for (let left = surplus; left > 0 && !stopping.aborted; left -= PRUNED_AT_ONCE) {
      catalog.transact(() => mergeOldest(catalog, subject, Math.min(left, PRUNED_AT_ONCE) + 1));
      await nextTurn();
    }
  }

  for (; !stopping.aborted; await nextTurn()) {
    const neededFrom = Math.min(catalog.number(OLDEST_JOB) ?? now, now);
    const surplus = (catalog.number('SELECT count(*) AS value FROM wait_spans') ?? 0) - total;
    const range = { until: surplus > 0 ? now : neededFrom - 1, neededFrom };
    const count = surplus > 0 ? Math.min(surplus, PRUNED_AT_ONCE) : PRUNED_AT_ONCE;
    if (catalog.number(LAST_OF_OLDEST, { ...range, count: 1 }) === null) return;
    catalog.transact(() => removeOldest(catalog, range, count));
  }
}
