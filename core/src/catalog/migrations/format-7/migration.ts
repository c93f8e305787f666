import type { Database } from 'better-sqlite3';
import { IDEMPOTENCY_KEYS } from './idempotency-keys.ts';
import { NOTICE_MORE } from './notice-more.ts';
import { RECEIPTS } from './receipts.ts';
import { SCHEDULE_HISTORY, seedScheduleHistory } from './schedule-history.ts';
import { WEEK } from './week.ts';

const FORMAT_7 = [IDEMPOTENCY_KEYS, SCHEDULE_HISTORY, NOTICE_MORE, RECEIPTS, WEEK].join('\n');

export function migrateToFormat7(db: Database): void {
  db.exec(FORMAT_7);
  seedScheduleHistory(db);
}
