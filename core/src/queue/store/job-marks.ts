import type { Catalog } from '../../catalog/catalog.ts';
import { FORCED, FRONT } from '../../catalog/migrations/format-6/turns.ts';
import type { LaneHead, QueueContext } from '../context.ts';
import { decodeGate } from '../gate.ts';
import { withMarks, type Marks } from '../marks.ts';
import { refreshLaneHeads } from './lane-heads.ts';

export function readGate({ catalog }: QueueContext, jobId: number): string {
  return catalog.sql<string>('SELECT gate FROM jobs WHERE id = ?').pluck().get(jobId) ?? '';
}

export function setMarks(context: QueueContext, jobId: number, marks: Marks): void {
  const gate = withMarks(readGate(context, jobId), marks);
  context.catalog
    .sql('UPDATE jobs SET gate = :gate WHERE id = :jobId AND gate <> :gate')
    .run({ gate, jobId });
  context.catalog.mark('jobs');
}

/** `setMarks` to remove some, with no statement if the job has none of them. */
export function clearMarks(context: QueueContext, job: { id: number; gate: string }, marks: Marks): void {
  const gate = decodeGate(job.gate);
  if (Object.keys(marks).some((mark) => mark in gate)) setMarks(context, job.id, marks);
}

/** A place ahead of every job that has one. Call it after writing the journal line, which lasts as long as the job. */
export function newestPlace({ catalog }: QueueContext): number {
  return catalog.number('SELECT max(id) AS value FROM journal') ?? 0;
}

export function endDelay({ catalog, now }: QueueContext, jobId: number): void {
  catalog.sql('UPDATE jobs SET run_at = min(run_at, ?), backoff_until = NULL WHERE id = ?').run(now(), jobId);
}

/** For a restored catalog, in which such a job would start in spite of the paused queues, and perhaps a second time. */
export function undoStartsByHand(catalog: Catalog): void {
  catalog.db.exec(`UPDATE jobs SET gate = json_remove(gate, '$.forced') WHERE ${FORCED}`);
}

/** SQL for a row of `queues`. */
export const HAS_JOBS_AHEAD = `EXISTS (
  SELECT 1 FROM lanes INDEXED BY lanes_at_front WHERE queue = queues.name AND ${FRONT} IS NOT NULL)`;

const NEXT_AHEAD = `
  SELECT id, queue, kind, gate, priority, run_at AS runAt, job_id AS jobId, ${FRONT} AS place
  FROM lanes INDEXED BY lanes_at_front CROSS JOIN lane_heads USING (queue, kind, gate, priority)
  WHERE ${FRONT} IS NOT NULL AND queue = +? AND ${FORCED} = +? AND ${FRONT} < +? ORDER BY ${FRONT} DESC LIMIT 1`;

/** The lanes of a queue's forced jobs, or of those only moved to its front, latest first. The caller may write. */
export function* headsAhead(context: QueueContext, queue: string, areForced: boolean): Generator<LaneHead> {
  refreshLaneHeads(context);
  const next = (before: number): (LaneHead & { place: number }) | undefined =>
    context.catalog.sql<LaneHead & { place: number }>(NEXT_AHEAD).get(queue, Number(areForced), before);
  for (let head = next(Number.MAX_SAFE_INTEGER); head; head = next(head.place)) yield head;
}
