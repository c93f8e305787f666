import { toIso, tryOr } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { JobChange } from '../../queue/events.ts';
import { ACTIVE_MS } from '../../queue/store/job-reader.ts';
import { Zone } from './calendar/zone.ts';
import { addRun, hasRunOfJob, type RunRow } from './history/store.ts';

const MEASURED = `
  SELECT run_id AS runId, started_at AS startedAt, ${ACTIVE_MS} AS durationMs, cpu_ms AS cpuMs, peak_bytes AS peakBytes,
         CASE kind WHEN 'batch' THEN 'pass' WHEN 'workflow' THEN 'workflow' ELSE 'run' END AS measured,
         (SELECT zone FROM schedules WHERE id = ?) AS zone
  FROM jobs LEFT JOIN runs ON runs.id = run_id WHERE jobs.id = ?`;

type Measured = Omit<RunRow, 'jobId' | 'endedAt' | 'result'> & { startedAt: number | null; zone: string };

/** A zone that the system no longer knows must not keep a job from ending. */
const dateIn = (zone: string, at: number): string =>
  toIso(at + tryOr(() => Zone.named(zone).offsetMs(at), 0)).slice(0, 10);

/** Call for each change of a job of the schedule, or with how its pass ended. A skip or a cancel did not do the work, and is left out. */
export function recordFigures(
  { catalog, now }: QueueContext,
  scheduleId: number,
  job: Pick<JobChange, 'id' | 'state' | 'success' | 'finishedAt'>,
): void {
  const result = job.state === 'failed' ? job.state : job.success;
  if (result === null || result === 'skipped') return;
  const found = catalog.sql<Measured>(MEASURED).get(scheduleId, job.id);
  if (!found) return;
  const { startedAt, zone, ...ofRun } = found;
  const endedAt = job.finishedAt ?? now();
  const run: RunRow = { ...ofRun, jobId: job.id, endedAt, result };
  if (run.measured !== 'run') {
    // The job's own run only started the work. A retried workflow has also lain failed since then.
    const isResumed = run.measured === 'workflow' && hasRunOfJob(catalog, scheduleId, job.id);
    run.durationMs = startedAt === null || startedAt > endedAt || isResumed ? null : endedAt - startedAt;
  }
  addRun(catalog, scheduleId, run, dateIn(zone, endedAt));
}
