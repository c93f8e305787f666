import type { PastRun, ScheduleHistory } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import { selectDays, selectRuns } from './history/store.ts';
import { presentRun, readTrend } from './history/trend.ts';
import { requireSchedule, scheduleIdOf } from './store.ts';

export function readHistory(context: QueueContext, name: string): ScheduleHistory {
  const { catalog } = context;
  const { id, zone } = requireSchedule(context, name);
  return {
    schedule: name,
    zone,
    ...readTrend(catalog, id),
    runs: selectRuns(catalog, id).map((run, index, runs) => ({
      ...presentRun(run, runs.slice(index + 1)),
      isJobKept: catalog.number('SELECT 1 AS value FROM jobs WHERE id = ?', run.jobId) !== null,
    })),
    days: selectDays(catalog, id),
  };
}

/** Null unless the job's latest run is among those that its schedule keeps. */
export function findPastRun(context: QueueContext, jobId: number): PastRun | null {
  const job = requireJob(context, jobId);
  const scheduleId = scheduleIdOf(context, job);
  if (scheduleId === null || job.finishedAt === null) return null;
  const runs = selectRuns(context.catalog, scheduleId);
  const index = runs.findIndex((run) => run.jobId === jobId && run.runId === job.runId);
  const run = runs[index];
  return run ? presentRun(run, runs.slice(index + 1)) : null;
}
