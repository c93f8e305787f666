import type { Catalog } from '../../catalog/catalog.ts';
import type { Delivery } from '../../contract/index.ts';

/** More would flood a channel when it works again. */
const MAX_WAITING = 50;
/** After this many attempts a notice lets newer ones go first, in case it is the notice that the server cannot take. */
const ATTEMPTS_IN_ORDER = 8;

const WAITING = `notice_deliveries WHERE channel = ? AND state = 'waiting'`;

export function addDelivery(catalog: Catalog, noticeId: number, channel: string): void {
  const add = `INSERT INTO notice_deliveries (notice_id, channel, state) VALUES (?, ?, 'waiting')`;
  catalog.sql(add).run(noticeId, channel);
  giveUpWaiting(catalog, channel, MAX_WAITING, `${MAX_WAITING} newer notices were waiting for it.`);
}

/** Fails all but the newest `kept` of a channel's waiting deliveries. Returns how many that was. */
export function giveUpWaiting(catalog: Catalog, channel: string, kept: number, error: string): number {
  const giveUp = `
    UPDATE notice_deliveries SET state = 'failed', error = ?
    WHERE channel = ? AND notice_id IN (SELECT notice_id FROM ${WAITING} ORDER BY notice_id DESC LIMIT -1 OFFSET ?)`;
  return catalog.sql(giveUp).run(error, channel, channel, kept).changes;
}

export function countWaiting(catalog: Catalog, channel: string): number {
  return catalog.number(`SELECT count(*) AS value FROM ${WAITING}`, channel) ?? 0;
}

export function nextWaiting(
  catalog: Catalog,
  channel: string,
): { noticeId: number; attempts: number } | undefined {
  const next = `SELECT notice_id AS noticeId, attempts FROM ${WAITING}
    ORDER BY attempts >= ${ATTEMPTS_IN_ORDER}, notice_id LIMIT 1`;
  return catalog.sql<{ noticeId: number; attempts: number }>(next).get(channel);
}

/** Whether the channel has taken a newer notice while it went on failing this one. */
export function isPassedOver(catalog: Catalog, noticeId: number, channel: string): boolean {
  const passed = `
    SELECT 1 AS value FROM notice_deliveries AS own JOIN notice_deliveries AS newer USING (channel)
    WHERE own.notice_id = ? AND channel = ? AND own.attempts >= ${ATTEMPTS_IN_ORDER}
      AND newer.notice_id > own.notice_id AND newer.state = 'delivered'`;
  return catalog.number(passed, noticeId, channel) !== null;
}

/** A delivery that was given up during the attempt does not start to wait again. */
export function recordAttempt(catalog: Catalog, noticeId: number, delivery: Delivery): void {
  const record = `
    INSERT INTO notice_deliveries (notice_id, channel, state, attempts, error)
    SELECT id, :channel, :state, 1, :error FROM notices WHERE id = :noticeId
    ON CONFLICT DO UPDATE SET state = :state, attempts = attempts + 1, error = :error
    WHERE state = 'waiting' OR :state = 'delivered'`;
  catalog.sql(record).run({ noticeId, ...delivery });
}

export function readDeliveries(catalog: Catalog, noticeId: number): Delivery[] {
  const read = 'SELECT channel, state, error FROM notice_deliveries WHERE notice_id = ? ORDER BY channel';
  return catalog.sql<Delivery>(read).all(noticeId);
}
