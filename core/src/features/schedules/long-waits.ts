import { DAY, type Schedule } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { decodeGate, IS_PAUSED_BY_USER, MAY_WAIT_LONG } from '../../queue/gate.ts';
import { PAUSED_BY_USER } from '../../queue/marks.ts';
import { explainQueueWait } from '../../queue/runtime/explain-wait.ts';
import { waitForNeeds, whyGateClosed } from '../../queue/store/gates.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import { whyLocked } from '../../queue/store/lock-waits.ts';
import { findQueue } from '../../queue/store/queues.ts';
import type { ScheduleRow } from './store.ts';

/** Longer than a weekend away from the drive. */
export const LONG_WAIT_MS = 3 * DAY;

const pausedRunOf = (schedule: string, jobsAfter: string): string => `
  SELECT id AS value FROM jobs INDEXED BY jobs_by_schedule
  WHERE schedule = ${schedule} AND state = 'running' AND jobs.id > ${jobsAfter} AND ${IS_PAUSED_BY_USER}`;

/** For a row of `schedules`: a run that is paused by hand, or its oldest waiting job if that may wait long, once it has. */
export const LONG_WAITING_JOB = `(
  ${pausedRunOf('schedules.name', 'jobs_after')} AND run_at + ${LONG_WAIT_MS} < :now
  UNION ALL
  SELECT id FROM jobs WHERE run_at + ${LONG_WAIT_MS} < :now AND ${MAY_WAIT_LONG} AND id = (
    SELECT id FROM jobs INDEXED BY jobs_by_schedule
    WHERE schedule = schedules.name AND state = 'pending' AND jobs.id > jobs_after ORDER BY id LIMIT 1))`;

const OLDEST_WAITING = `
  SELECT id AS value FROM jobs INDEXED BY jobs_by_schedule
  WHERE schedule = +? AND state = 'pending' AND id > +? ORDER BY id LIMIT 1`;

/** What holds back the schedule's oldest waiting job. Null if it has none, or that only waits for its time or a slot. */
export function findWait(context: QueueContext, { name, jobsAfter }: ScheduleRow): Schedule['waiting'] {
  const pausedId = context.catalog.number(pausedRunOf('+?', '+?'), name, jobsAfter);
  if (pausedId !== null) return { jobId: pausedId, waitingFor: PAUSED_BY_USER.words };
  const jobId = context.catalog.number(OLDEST_WAITING, name, jobsAfter);
  if (jobId === null) return null;
  const job = requireJob(context, jobId);
  if (job.runAt > context.now()) return null;
  const queue = findQueue(context, job.queue);
  const { needs } = decodeGate(job.gate);
  // Just after a start no need has been probed, and one that has held a job for days is still the likely cause.
  const unprobed = needs && job.runAt + LONG_WAIT_MS < context.now() ? waitForNeeds(needs) : null;
  const wait =
    whyGateClosed(context, job.gate) ??
    whyLocked(context, job) ??
    unprobed ??
    (queue && explainQueueWait(context, queue));
  return wait && wait.reason !== 'engine' ? { jobId, waitingFor: wait.words } : null;
}
