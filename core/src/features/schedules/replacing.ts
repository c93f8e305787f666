// Overlap `replace`: an occurrence cancels the unfinished work of the ones before it.
import { LullError, tryOr, UNFINISHED_STATES } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { JobChange } from '../../queue/events.ts';
import { storedStates } from '../../queue/job-state.ts';
import type { JobTemplate } from '../../queue/job-template.ts';
import { findReplacement } from '../../queue/store/replaced-by-key.ts';
import { findScheduledReplacement, replaceScheduledJob } from '../../queue/store/replaced-by-schedule.ts';
import { replacedAgain } from './events.ts';
import { findFiring } from './firings.ts';
import { recordResult } from './results.ts';
import type { ScheduleRow } from './store.ts';

// The user asked for each backfill and make-up, and a later occurrence does not do its work.
const EARLIER_JOBS = `
  SELECT id FROM jobs INDEXED BY jobs_by_schedule
  WHERE schedule = +:name AND state IN (SELECT value FROM json_each('${storedStates(UNFINISHED_STATES)}'))
    AND id > +:jobsAfter AND id <> :newId AND NOT EXISTS (
      SELECT 1 FROM firings WHERE schedule_id = :id AND occurrence = scheduled_for AND (made_up OR backfilled))
  ORDER BY id`;

/** Call after the occurrence has fired, or a `since` timing would find the schedule at rest. */
export function replaceEarlierJobs(context: QueueContext, row: ScheduleRow, occurrence: number): void {
  const { id, name, jobsAfter } = row;
  const newId = findFiring(context, id, occurrence)?.jobId;
  if (newId === undefined) return;
  const earlier = context.catalog.sql<number>(EARLIER_JOBS).pluck().all({ id, name, jobsAfter, newId });
  for (const jobId of earlier) replaceScheduledJob(context, jobId, newId);
}

const WAS_REPLACEMENT = 'SELECT 1 AS value FROM schedules WHERE id = ? AND replacement_job = ?';
const RECORD_REPLACEMENT =
  'UPDATE schedules SET replacement_job = max(coalesce(replacement_job, 0), ?) WHERE id = ?';

const NONE_FINISHES =
  'This run and the one before it were each replaced before they finished. Give the schedule more time between runs, or another overlap';

/** Call for each change of a schedule's job. One replaced run is what the policy asks for, but two in a row are a failure. */
export function followReplaced(context: QueueContext, scheduleId: number, job: JobChange): void {
  const { catalog } = context;
  if (job.workflowId !== null && job.finishedAt === null) {
    // A workflow is retried by itself and not through its job, so `planRetry` does not see this.
    const newer = findReplacement(context, job.id);
    if (newer === null) return;
    const message = `Job ${newer}, the next run of its schedule, has replaced workflow ${job.workflowId}.`;
    throw new LullError('conflict', message, 'Retry that one instead.');
  }
  const newId = job.state === 'cancelled' ? findScheduledReplacement(context, job.id) : null;
  if (newId === null) return;
  const isAgain = catalog.number(WAS_REPLACEMENT, scheduleId, job.id) !== null;
  catalog.sql(RECORD_REPLACEMENT).run(newId, scheduleId);
  if (!isAgain) return;
  const failure = { ...job, state: 'failed', reason: NONE_FINISHES } as const;
  recordResult(context, scheduleId, failure);
  catalog.mark('schedules');
  catalog.emit(replacedAgain, failure);
}

export function warnAboutReplacing({ settings, job }: ScheduleRow): string[] {
  const repeatsBatch = tryOr(() => (JSON.parse(job) as JobTemplate).kind === 'batch', false);
  return settings.overlap === 'replace' && repeatsBatch
    ? ['Overlap "replace" cancels no file of a batch: a new run joins the pass that is under way.']
    : [];
}
