import type { QueueContext } from './context.ts';

/** What must hold before a job may be claimed. */
export interface Gate {
  /** No other job of this schedule is running. */
  turn?: string;
}

export function encodeGate(gate: Gate): string {
  const json = JSON.stringify(gate);
  return json === '{}' ? '' : json;
}

export function decodeGate(stored: string): Gate {
  return stored === '' ? {} : (JSON.parse(stored) as Gate);
}

const RUNNING = `
  SELECT id AS value FROM jobs INDEXED BY jobs_of_schedule_unfinished
  WHERE schedule = ? AND state = 'running' AND finished_at IS NULL LIMIT 1`;

/** What keeps a gate shut, in words that follow "Waiting for". Null when it is open. */
export function whyShut({ catalog }: QueueContext, stored: string): string | null {
  if (stored === '') return null;
  const { turn } = decodeGate(stored);
  const ahead = turn === undefined ? null : catalog.number(RUNNING, turn);
  return ahead === null ? null : `its turn after job ${ahead}`;
}
