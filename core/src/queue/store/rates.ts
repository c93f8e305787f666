// Each queue with a rate has a log of its recent starts. They are dated by the log's own elapsed time, which no change of
// the wall clock moves.
import { formatZonedTime, MINUTE, parseRate, SECOND, type Rate } from '../../contract/index.ts';
import { certainMsBetween, readClocks, type ClockReading } from '../../timers/certain-time.ts';
import type { QueueContext, Wait } from '../context.ts';
import type { QueueRow } from '../queue-row.ts';

type RatedQueue = Pick<QueueRow, 'name' | 'rate'>;

interface RateLog extends ClockReading {
  queue: string;
  total: number;
  periodMs: number;
  elapsedMs: number;
  process: string;
}

/** Bounds the cost of one claim. It is as many as a queue can have slots. */
const EXPIRED_AT_ONCE = 1000;

/** A reboot loses the time since the log was saved. Unsaved, a wait might never end on a computer that restarts often. */
const SAVE_EVERY_MS = MINUTE;

/** A shorter wait is over before its time has been read. */
const NAMES_TIME_FROM_MS = 10 * SECOND;

const FIND = `
  SELECT queue, total, period_ms AS periodMs, elapsed_ms AS elapsedMs, awake_ms AS awakeMs, up_ms AS upMs,
         wall_at AS wallAt, process
  FROM rate_logs WHERE queue = ?`;

const SAVE = `
  INSERT INTO rate_logs VALUES (:queue, :total, :periodMs, :elapsedMs, :awakeMs, :upMs, :wallAt, :process)
  ON CONFLICT DO UPDATE SET total = :total, period_ms = :periodMs, elapsed_ms = :elapsedMs, awake_ms = :awakeMs,
                            up_ms = :upMs, wall_at = :wallAt, process = :process`;

const EXPIRE = `
  DELETE FROM rate_starts WHERE queue = :queue AND run_id IN (
    SELECT run_id FROM rate_starts INDEXED BY rate_starts_by_age
    WHERE queue = :queue AND elapsed_ms <= :until LIMIT ${EXPIRED_AT_ONCE})`;

const BY_AGE = 'SELECT elapsed_ms AS value FROM rate_starts WHERE queue = ? ORDER BY elapsed_ms';

/** The log as of now, and whether what is stored is too far behind that. */
function readLog(context: QueueContext, queue: string, periodMs: number): RateLog & { isStale: boolean } {
  const { catalog, clock, processes } = context;
  const stored = catalog.sql<RateLog>(FIND).get(queue);
  const [reading, process] = [readClocks(clock), processes.self()];
  const hasRebooted = (): boolean =>
    stored !== undefined && stored.process !== process && processes.check(stored.process) === 'rebooted';
  const unsavedMs = stored ? certainMsBetween(stored, reading, { spanMs: periodMs, hasRebooted }) : 0;
  const elapsedMs = (stored?.elapsedMs ?? 0) + unsavedMs;
  // A reboot shows only until the new uptime passes the stored one, and the time since would then seem to shrink.
  const isStale = unsavedMs >= SAVE_EVERY_MS || reading.awakeMs < (stored?.awakeMs ?? 0);
  return { queue, total: stored?.total ?? 0, periodMs, elapsedMs, ...reading, process, isStale };
}

/** How many more jobs the queue may start now. Call it inside the transaction that claims them. */
export function rateAllowance(context: QueueContext, { name, rate }: RatedQueue): number {
  if (rate === null) return Infinity;
  const { catalog } = context;
  const { count, periodMs } = parseRate(rate);
  const log = readLog(context, name, periodMs);
  if (log.total === 0) return count;
  const { changes } = catalog.sql(EXPIRE).run({ queue: name, until: log.elapsedMs - periodMs });
  log.total -= changes;
  if (changes > 0 || log.isStale) catalog.sql(SAVE).run(log);
  return Math.max(0, count - log.total);
}

/** Counts these runs as starting now, inside the caller's transaction. One that was counted before moves to now. */
export function countStarts(context: QueueContext, { name, rate }: RatedQueue, runIds: number[]): void {
  if (rate === null || runIds.length === 0) return;
  const { catalog } = context;
  const log = readLog(context, name, parseRate(rate).periodMs);
  const ids = JSON.stringify(runIds);
  const forget = 'DELETE FROM rate_starts WHERE queue = ? AND run_id IN (SELECT value FROM json_each(?))';
  log.total += runIds.length - catalog.sql(forget).run(name, ids).changes;
  catalog.sql(SAVE).run(log);
  catalog.sql('INSERT INTO rate_starts SELECT ?, value, ? FROM json_each(?)').run(name, log.elapsedMs, ids);
}

/** The least time until the rate has allowed that many more starts. It writes nothing. */
export function rateWaitMs(context: QueueContext, { name, rate }: RatedQueue, jobs = 1): number {
  if (rate === null || jobs < 1) return 0;
  const { count, periodMs }: Rate = parseRate(rate);
  const { total, elapsedMs } = readLog(context, name, periodMs);
  // Each start takes the place of the one that came `count` starts before it.
  const newer = count - 1 - ((jobs - 1) % count);
  const older = total - 1 - newer;
  const fromNearerEnd = `${BY_AGE} ${older <= newer ? 'ASC' : 'DESC'} LIMIT 1 OFFSET +?`;
  const replaced = older < 0 ? null : context.catalog.number(fromNearerEnd, name, Math.min(older, newer));
  const firstMs = replaced === null ? 0 : Math.max(0, Math.ceil(replaced + periodMs - elapsedMs));
  return firstMs + Math.floor((jobs - 1) / count) * periodMs;
}

export function whyRateHolds(context: QueueContext, queue: RatedQueue): Wait | null {
  const waitMs = rateWaitMs(context, queue);
  if (waitMs === 0) return null;
  const at = Math.ceil((context.now() + waitMs) / SECOND) * SECOND;
  const until = waitMs >= NAMES_TIME_FROM_MS ? `, until ${formatZonedTime(at)}` : '';
  return { reason: 'rate', words: `the queue's rate of ${queue.rate}${until}` };
}

const UNUSED = `
  SELECT queue, period_ms AS periodMs FROM rate_logs
  WHERE queue NOT IN (SELECT name FROM queues WHERE rate IS NOT NULL)`;

/** Removes the logs of queues that have lost their rate or been removed, once none of their starts counts. */
export function dropUnusedRateLogs(context: QueueContext): void {
  const { catalog } = context;
  for (const { queue, periodMs } of catalog.sql<Pick<RateLog, 'queue' | 'periodMs'>>(UNUSED).all()) {
    const newest = catalog.number(`${BY_AGE} DESC LIMIT 1`, queue) ?? -Infinity;
    if (newest + periodMs <= readLog(context, queue, periodMs).elapsedMs)
      catalog.sql('DELETE FROM rate_logs WHERE queue = ?').run(queue);
  }
}
