import Database from 'better-sqlite3';
import type { Catalog } from '../../catalog/catalog.ts';
import { parseRate, tryOr } from '../../contract/index.ts';
import { readClocks } from '../../timers/certain-time.ts';
import type { Clock } from '../../timers/clock.ts';

type Rows = unknown[][];

const ADD_LOG = 'INSERT INTO rate_logs VALUES (?, ?, ?, ?, ?, ?, ?, ?)';

// The ids are made negative, since the catalog that is restored may be another, whose runs will have the same.
const STARTS = 'SELECT queue, -row_number() OVER (), elapsed_ms FROM rate_starts';

const FILL_LOG = `
  WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < :count)
  INSERT INTO rate_starts SELECT :queue, -n, 0 FROM numbers`;

function readLogs(file: string): { logs: Rows; starts: Rows } {
  const earlier = new Database(file, { readonly: true, fileMustExist: true });
  try {
    const read = (source: string): Rows => earlier.prepare<[], unknown[]>(source).raw().all();
    return { logs: read('SELECT * FROM rate_logs'), starts: read(STARTS) };
  } finally {
    earlier.close();
  }
}

/**
 * Gives a restored catalog the starts of the one that it replaces, inside the caller's transaction. If that cannot be
 * read, each rate counts as just used up.
 */
export function restoreRates(restored: Catalog, replacedFile: string, clock: Clock, process: string): void {
  restored.sql('DELETE FROM rate_logs').run();
  const earlier = tryOr(() => readLogs(replacedFile), null);
  if (earlier) {
    for (const log of earlier.logs) restored.sql(ADD_LOG).run(log);
    for (const start of earlier.starts) restored.sql('INSERT INTO rate_starts VALUES (?, ?, ?)').run(start);
    return;
  }
  const { awakeMs, upMs, wallAt } = readClocks(clock);
  const rated = restored.sql<[string, string]>('SELECT name, rate FROM queues WHERE rate IS NOT NULL');
  for (const [queue, rate] of rated.raw().all()) {
    const { count, periodMs } = parseRate(rate);
    restored.sql(ADD_LOG).run(queue, count, periodMs, 0, awakeMs, upMs, wallAt, process);
    restored.sql(FILL_LOG).run({ queue, count });
  }
}
