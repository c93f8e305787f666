import type { QueueContext } from './context.ts';
import { describeNeed, type Need } from './need.ts';

/** What must hold before a job may be claimed. */
export interface Gate {
  /** No other job of this schedule is running. */
  turn?: string | undefined;
  /** This batch is not paused. */
  batch?: string;
  needs?: Need[] | undefined;
  /** It is never handed to a worker. */
  here?: boolean;
  /** It is shut until a workflow opens it, for this reason. */
  held?: 'its workflow to be resumed' | 'its workflow to finish' | undefined;
}

export function encodeGate(gate: Gate): string {
  const json = JSON.stringify(gate);
  return json === '{}' ? '' : json;
}

export function decodeGate(stored: string): Gate {
  return stored === '' ? {} : (JSON.parse(stored) as Gate);
}

const RUNNING = `
  SELECT id AS value FROM jobs INDEXED BY jobs_by_schedule WHERE schedule = :turn AND state = 'running'
  UNION ALL SELECT job_id FROM workflows WHERE schedule = :turn AND state IN ('running', 'paused') LIMIT 1`;

export function isBatchPaused({ catalog }: QueueContext, { batch }: Gate): boolean {
  const paused = `SELECT 1 AS value FROM batches WHERE name = ? AND state = 'paused'`;
  return batch !== undefined && catalog.number(paused, batch) !== null;
}

function whyHeld(context: QueueContext, gate: Gate): string | null {
  if (gate.held) return gate.held;
  if (isBatchPaused(context, gate)) return 'its batch to be resumed';
  const ahead = gate.turn === undefined ? null : context.catalog.number(RUNNING, { turn: gate.turn });
  return ahead === null ? null : `its turn after job ${ahead}`;
}

/** What is known to keep a gate shut, in words that follow "Waiting for". */
export function whyShut(context: QueueContext, stored: string): string | null {
  if (stored === '') return null;
  const gate = decodeGate(stored);
  const unmet = gate.needs?.find((need) => context.needs.lastKnown(need) === false);
  return whyHeld(context, gate) ?? (unmet ? describeNeed(unmet) : null);
}

/** Whether a job may be claimed now. Asking is what gets its needs probed. */
export function mayPass(context: QueueContext, stored: string): boolean {
  if (stored === '') return true;
  const gate = decodeGate(stored);
  return whyHeld(context, gate) === null && context.needs.confirm(gate.needs ?? []);
}
