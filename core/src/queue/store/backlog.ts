import { EVER } from '../../catalog/migrations/format-1/queue-tables.ts';
import { JOB_STATES, MINUTE, type JobCounts, type JobState } from '../../contract/index.ts';
import type { QueueContext } from '../context.ts';
import type { Level } from '../priority-picker.ts';
import { allHeads } from './lane-heads.ts';

export interface LaneKey {
  queue: string;
  kind: string;
  gate: string;
  priority: Level;
}

/** The pending jobs that share a queue, kind, gate and priority. */
export interface Lane extends LaneKey {
  pending: number;
}

const LANES = 'SELECT queue, kind, gate, priority, total AS pending FROM lanes';

/** There can be thousands, so nothing that runs for each job may call this. */
export function pendingLanes({ catalog }: QueueContext): Lane[] {
  return catalog.sql<Lane>(LANES).all();
}

const UNGATED = `${LANES} INDEXED BY lanes_ungated WHERE gate = ''`;

export function ungatedLanes({ catalog }: QueueContext, queue?: string): Lane[] {
  if (queue === undefined) return catalog.sql<Lane>(UNGATED).all();
  return catalog.sql<Lane>(`${UNGATED} AND queue = +?`).all(queue);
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

/** The earliest start time among the jobs of the queue's lanes that `counts` accepts. `counts` must not write. */
export function earliestInQueue(
  context: QueueContext,
  queue: string,
  counts: (lane: LaneKey) => boolean = () => true,
): number | null {
  const ungated = earliestReady(context, ungatedLanes(context, queue).filter(counts));
  for (const head of allHeads(context, queue)) {
    if (ungated !== null && head.runAt >= ungated) break;
    if (counts(head)) return head.runAt;
  }
  return ungated;
}

const LATER_GATED = `FROM jobs INDEXED BY jobs_gated WHERE state = 'pending' AND gate <> '' AND run_at > +:after`;

/** The earliest start time later than `after`, in any queue. */
export function nextStartAfter(context: QueueContext, after: number): number | null {
  const times = [
    earliestReady(context, ungatedLanes(context), after),
    context.catalog.number(`SELECT min(run_at) AS value ${LATER_GATED}`, { after }),
  ].filter((time) => time !== null);
  return times.length > 0 ? Math.min(...times) : null;
}

const OF_KINDS =
  'queue IN (SELECT value FROM json_each(:queues)) AND kind IN (SELECT value FROM json_each(:kinds))';

const READY_COUNT = `
  SELECT (SELECT total(total) FROM lanes WHERE ${OF_KINDS})
       - (SELECT count(*) FROM jobs INDEXED BY jobs_ready WHERE state = 'pending' AND ${OF_KINDS} AND gate = ''
                                                            AND priority IN (0, 1, 2) AND run_at > +:after)
       - (SELECT count(*) ${LATER_GATED} AND ${OF_KINDS}) AS value`;

/** Counts the jobs of these queues and kinds whose start time has come, whatever their gates. */
export function countReady({ catalog, now }: QueueContext, queues: string[], kinds: string[]): number {
  const filter = { queues: JSON.stringify(queues), kinds: JSON.stringify(kinds), after: now() };
  return catalog.number(READY_COUNT, filter) ?? 0;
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
