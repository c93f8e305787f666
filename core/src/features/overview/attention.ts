import {
  DAY,
  formatDuration,
  formatRelative,
  plural,
  scheduleHealth,
  toIso,
  type Attention,
} from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { countOpenMissedRuns } from '../schedules/ledger-reader.ts';
import { listOverdue } from '../schedules/overdue.ts';
import { listFailingSchedules } from '../schedules/results.ts';
import { selectSchedules } from '../schedules/store.ts';

/**
 * One row for each batch. The last row is for jobs with no batch, or whose batch was removed or was only a trial.
 * A file's failure no longer counts once the file has a newer job.
 */
const OTHERS_FAILED = `
  SELECT batches.name AS batch, count(*) AS total, max(jobs.id) AS id FROM jobs INDEXED BY jobs_failed
  LEFT JOIN batches ON batches.name = jobs.batch AND batches.state <> 'trial'
  WHERE finished_at >= ? AND jobs.state = 'failed' AND schedule IS NULL
    AND (batches.name IS NULL OR EXISTS (SELECT 1 FROM batch_files WHERE job_id = jobs.id))
  GROUP BY batches.name ORDER BY batches.name IS NULL, max(jobs.id) DESC`;

/** The items that need the user's attention, the most urgent first. */
export function listAttention(context: QueueContext): Attention[] {
  const { catalog } = context;
  const now = context.now();
  const items: Attention[] = [];
  const add = (
    type: Attention['type'],
    schedule: string | null,
    message: string,
    jobId: number | null = null,
  ): void => void items.push({ type, schedule, batch: null, jobId, message });

  for (const row of selectSchedules(context, 'last_error IS NOT NULL ORDER BY state DESC, id')) {
    // Overdue schedules are listed below, whether or not they also have an error.
    const health = scheduleHealth({ ...row, overdue: false });
    if (health === 'broken') add('broken', row.name, `It is broken and no longer runs. ${row.lastError}`);
    if (health === 'failing')
      add('fire-error', row.name, `It is due, but its run could not be added. ${row.lastError}`);
  }
  for (const { name, lastSuccessAt, settings } of listOverdue(context)) {
    const last =
      lastSuccessAt === null
        ? 'It has never succeeded.'
        : `It last succeeded ${formatRelative(toIso(lastSuccessAt), now)}.`;
    const alertAfter = formatDuration(settings.alertAfterMs ?? 0);
    add('overdue', name, `It should succeed at least every ${alertAfter}. ${last}`);
  }
  for (const { schedule: name, jobId: id, reason } of listFailingSchedules(context)) {
    add('run-failed', name, `Its latest run failed${reason ? `: ${reason.replace(/\.$/, '')}` : ''}.`, id);
  }
  const failedJobs = catalog.sql<{ batch: string | null; total: number; id: number }>(OTHERS_FAILED);
  for (const { batch, total, id } of failedJobs.all(now - DAY)) {
    const other = items.some(({ type }) => type.endsWith('-failed')) ? 'other ' : '';
    items.push({
      type: batch === null ? 'jobs-failed' : 'batch-failed',
      schedule: null,
      batch,
      jobId: id,
      message: `${plural(total, batch === null ? `${other}job` : 'file')} failed in the past 24 hours.`,
    });
  }
  const misses = countOpenMissedRuns(context);
  if (misses.runs > 0) {
    const runs = plural(misses.runs, 'missed run');
    add('missed', null, `${runs} of ${plural(misses.schedules, 'schedule')} to run or acknowledge.`);
  }
  return items;
}
