import type { JobDefinition, QueueContext } from '../context.ts';
import { decodeGate, encodeGate, type Gate } from '../gate.ts';
import { requireJob } from './job-reader.ts';

const DEFINITION = `
  SELECT queue, kind, name, priority, payload, subject, subject_place AS subjectPlace, attempt_limit AS attemptLimit,
         backoff_ms AS backoffMs, fail_on_crash AS failOnCrash, gate
  FROM jobs WHERE id = ?`;

export function readDefinition(context: QueueContext, id: number): JobDefinition {
  requireJob(context, id);
  return context.catalog.sql<JobDefinition>(DEFINITION).get(id) as JobDefinition;
}

const SET_START = `
  UPDATE jobs SET run_at = :runAt, backoff_until = NULL,
                  -- Or resetFutureStartTimes could reset the new start after the clock was set back.
                  created_at = min(created_at, :now)
  WHERE id = :id`;

/** Sets when a pending job may start, which ends its wait to retry. */
export function setStartTime(context: QueueContext, id: number, runAt: number): void {
  context.catalog.sql(SET_START).run({ id, runAt, now: context.now() });
  context.catalog.mark('jobs');
  context.onReady(runAt);
}

export function addToGate(context: QueueContext, id: number, more: Gate): void {
  const gate = encodeGate({ ...decodeGate(requireJob(context, id).gate), ...more });
  context.catalog.sql('UPDATE jobs SET gate = ? WHERE id = ?').run(gate, id);
}
