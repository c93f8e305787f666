import { setImmediate as nextTurn } from 'node:timers/promises';
import { LATE_RUNS_WITHIN_MS, type LateRun, type Output } from '../../contract/index.ts';
import { askPolicies } from '../../queue/context.ts';
import type { OwnerRuntime } from '../feature.ts';
import { scheduleContext } from '../schedules/context.ts';
import { readReceipt } from './read-receipt.ts';

const READ_AT_ONCE = 2000;

const PAGE = `SELECT id, created_at FROM jobs WHERE id < :beforeId ORDER BY id DESC LIMIT ${READ_AT_ONCE}`;
const PAGE_END = `SELECT min(id) AS id, max(created_at) AS newestAt FROM (${PAGE})`;

const FIRST_START = `(
  SELECT started_at FROM runs WHERE job_id = jobs.id AND outcome IS NOT 'unstarted' ORDER BY id LIMIT 1)`;

// A backfill is late by design, and a job that was cancelled before it started has no start to explain.
const LATE = `
  SELECT jobs.id AS jobId, schedule FROM jobs NOT INDEXED LEFT JOIN schedules ON schedules.name = schedule
  WHERE jobs.id >= :fromId AND jobs.id < :beforeId AND jobs.created_at >= :since AND schedule IS NOT NULL
    AND coalesce(${FIRST_START}, iif(jobs.finished_at IS NULL, :now, NULL)) - scheduled_for
        > :graceMs + coalesce(settings ->> 'jitterMs', 0)
    AND NOT EXISTS (SELECT 1 FROM firings WHERE schedule_id = schedules.id AND occurrence = scheduled_for AND backfilled)
  ORDER BY jobs.id DESC LIMIT :count`;

/** Reads the jobs a page at a time, newest first, since few of a long history may be late. */
export async function listLateRuns(runtime: OwnerRuntime, limit: number): Promise<Output<'receipts.late'>> {
  const { catalog, graceMs, now } = scheduleContext(runtime);
  const since = now() - LATE_RUNS_WITHIN_MS;
  const items: LateRun[] = [];
  for (let beforeId = Number.MAX_SAFE_INTEGER; ; await nextTurn()) {
    const end = catalog.sql<{ id: number | null; newestAt: number }>(PAGE_END).get({ beforeId });
    if (!end?.id || end.newestAt < since) return { items, more: false };
    const late = catalog
      .sql<Pick<LateRun, 'jobId' | 'schedule'>>(LATE)
      .all({ fromId: end.id, beforeId, since, graceMs, now: now(), count: limit + 1 });
    for (const run of late) {
      if (items.length === limit) return { items, more: true };
      const job = { id: run.jobId, schedule: run.schedule };
      const zone = askPolicies(runtime.context, (policy) => policy.zoneOf?.(job)) ?? null;
      items.push({ ...run, zone, receipt: readReceipt(runtime, run.jobId) });
    }
    beforeId = end.id;
  }
}
