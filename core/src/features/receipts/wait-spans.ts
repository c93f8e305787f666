import type { Catalog } from '../../catalog/catalog.ts';
import { WHOLE_RECORD, type Hold, type Subject, type WaitSpan } from './subjects.ts';

const OPEN = `
  INSERT INTO wait_spans (type, name, cause, detail, began_at) VALUES (:type, :name, :cause, :detail, :at)`;
const CLOSE = 'UPDATE wait_spans SET ended_at = max(began_at, :at)';

/** Returns the span's id. */
export function openSpan(catalog: Catalog, hold: Hold, at: number): number {
  return Number(catalog.sql(OPEN).run({ ...hold, at }).lastInsertRowid);
}

export function closeSpan(catalog: Catalog, id: number, at: number): void {
  catalog.sql(`${CLOSE} WHERE id = :id`).run({ id, at });
}

export function closeAllSpans(catalog: Catalog, at: number): void {
  catalog.sql(`${CLOSE} WHERE ended_at IS NULL`).run({ at });
}

/** What was recorded by a clock that was ahead would be taken for the time that is now to come. */
export function forgetFutureSpans(catalog: Catalog, now: number): void {
  catalog.sql('DELETE FROM wait_spans WHERE ended_at > :now AND began_at > :now').run({ now });
  catalog.sql('UPDATE wait_spans SET ended_at = :now WHERE ended_at > :now').run({ now });
}

/** For a restored catalog, which would take all the time since its backup for time in which Lull was off. */
export function markUnrecordedSince(catalog: Catalog, backedUpAt: number | null, now: number): void {
  const from = Math.min(backedUpAt ?? now, now);
  closeAllSpans(catalog, from);
  closeSpan(catalog, openSpan(catalog, { ...WHOLE_RECORD, cause: 'unrecorded', detail: null }, from), now);
}

const OF_SUBJECT = 'FROM wait_spans INDEXED BY wait_spans_by_subject WHERE type = :type AND name = :name';

const OVERLAPPING = `
  SELECT cause, detail, began_at AS "from", coalesce(ended_at, 9e999) AS "to" ${OF_SUBJECT}
    AND began_at BETWEEN coalesce((SELECT max(began_at) ${OF_SUBJECT} AND began_at <= :from), :from) AND :to
  ORDER BY began_at, id`;

/** Oldest first, and not clipped to the range. */
export function readSpans(catalog: Catalog, subject: Subject, from: number, to: number): WaitSpan[] {
  return catalog.sql<WaitSpan>(OVERLAPPING).all({ ...subject, from, to });
}
