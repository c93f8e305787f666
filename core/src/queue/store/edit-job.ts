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

export function addToGate(context: QueueContext, id: number, more: Gate): void {
  const gate = encodeGate({ ...decodeGate(requireJob(context, id).gate), ...more });
  context.catalog.sql('UPDATE jobs SET gate = ? WHERE id = ?').run(gate, id);
}
