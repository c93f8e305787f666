import { EVER } from '../../catalog/migrations/format-1/queue-tables.ts';
import { JOB_STATES, MINUTE, type JobCounts, type JobState } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import type { Level } from '../priority-picker.ts';

/** The pending jobs that share a queue, kind, gate and priority. */
export interface Lane {
  queue: string;
  kind: string;
  gate: string;
  priority: Level;
  pending: number;
}

const LANES = 'SELECT queue, kind, gate, priority, total AS pending FROM lanes';

export function pendingLanes({ catalog }: QueueContext, queue?: string): Lane[] {
  if (queue === undefined) return catalog.sql<Lane>(LANES).all();
  return catalog.sql<Lane>(`${LANES} WHERE queue = ?`).all(queue);
}

export const EARLIEST = `
  SELECT min(run_at) AS value FROM jobs INDEXED BY jobs_ready
  WHERE state = 'pending' AND queue = +? AND kind = +? AND gate = +? AND priority = +? AND run_at > +?`;

/** Returns the earliest start time later than `after` among the jobs of these lanes. */
export function earliestReady(
  { catalog }: QueueContext,
  lanes: Lane[],
  after = Number.MIN_SAFE_INTEGER,
): number | null {
  const times = lanes
    .map(({ queue, kind, gate, priority }) => catalog.number(EARLIEST, queue, kind, gate, priority, after))
    .filter((time) => time !== null);
  return times.length > 0 ? Math.min(...times) : null;
}

const DELAYED = `
  SELECT count(*) AS value FROM jobs INDEXED BY jobs_ready
  WHERE state = 'pending' AND queue = ? AND kind = ? AND gate = ? AND priority = ? AND run_at > ?`;

export function countReady({ catalog, now }: QueueContext, lanes: Lane[]): number {
  return lanes.reduce(
    (sum, { queue, kind, gate, priority, pending }) =>
      sum + pending - (catalog.number(DELAYED, queue, kind, gate, priority, now()) ?? 0),
    0,
  );
}

export function toJobCounts(rows: { state: JobState; total: number }[]): JobCounts {
  const counts = JOB_STATES.map((state) => [state, rows.find((row) => row.state === state)?.total ?? 0]);
  return Object.fromEntries(counts) as JobCounts;
}

export function countJobs({ catalog }: QueueContext, queue?: string): JobCounts {
  const totals = `SELECT state, sum(total) AS total FROM job_counts WHERE queue = coalesce(?, queue) GROUP BY state`;
  return toJobCounts(catalog.sql<{ state: JobState; total: number }>(totals).all(queue ?? null));
}

const FINISHED_SINCE = `
  SELECT state, sum(total) AS total FROM finished_totals
  WHERE minute >= ? AND minute < ${EVER} AND queue = coalesce(?, queue) GROUP BY state`;

/** Counts from the start of the minute that `since` falls in. */
export function countFinishedSince({ catalog }: QueueContext, since: number, queue?: string): JobCounts {
  const totals = catalog.sql<{ state: JobState; total: number }>(FINISHED_SINCE);
  return toJobCounts(totals.all(Math.floor(since / MINUTE), queue ?? null));
}
