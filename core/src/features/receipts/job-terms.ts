import type { Catalog } from '../../catalog/catalog.ts';
import type { QueueContext } from '../../queue/context.ts';

/** What decided when a job could start, as it was until an edit, a retry, a pause or the like overwrote it. */
export interface Terms {
  /** Infinity for those that the job has now. */
  until: number;
  queue: string;
  gate: string;
  runAt: number;
  backoffUntil: number | null;
  finishedAt: number | null;
}

// A trigger sees every way of changing a job. It is temporary because it needs this process's clock.
const TRIGGER = `
  CREATE TEMP TRIGGER terms_replaced AFTER UPDATE OF queue, gate, run_at, finished_at ON main.jobs
  WHEN old.run_at <> new.run_at OR old.gate <> new.gate OR old.queue <> new.queue
    OR (old.finished_at IS NOT NULL AND new.finished_at IS NULL)
  BEGIN
    INSERT INTO job_terms (job_id, until, queue, gate, run_at, backoff_until, finished_at)
    VALUES (old.id, clock_now(), old.queue, old.gate, old.run_at, old.backoff_until, old.finished_at);
  END`;

/** Call once for each connection. */
export function trackJobTerms({ catalog, now }: QueueContext): void {
  catalog.db.function('clock_now', () => Math.floor(now()));
  catalog.db.exec(TRIGGER);
}

const COLUMNS = 'queue, gate, run_at AS runAt, backoff_until AS backoffUntil, finished_at AS finishedAt';

/** Oldest first, and last those that the job has now. */
export function readTerms(catalog: Catalog, jobId: number): Terms[] {
  return [
    ...catalog.sql<Terms>(`SELECT until, ${COLUMNS} FROM job_terms WHERE job_id = ? ORDER BY id`).all(jobId),
    ...catalog.sql<Terms>(`SELECT 9e999 AS until, ${COLUMNS} FROM jobs WHERE id = ?`).all(jobId),
  ];
}

const OF_WAITING_JOBS = `
  UPDATE job_terms INDEXED BY job_terms_by_job SET until = :now WHERE until > :now
    AND job_id IN (SELECT id FROM jobs INDEXED BY jobs_by_state WHERE state IN ('pending', 'running', 'delegated'))`;

/** After the clock was set back, a change that is dated in the future has still been made. */
export function bringTermsToNow(catalog: Catalog, now: number): void {
  catalog.sql(OF_WAITING_JOBS).run({ now });
}
