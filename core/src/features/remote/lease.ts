import { MINUTE, SECOND } from '../../contract/index.ts';
import { KILL_AFTER_MS } from '../../platform/process-tree.ts';

/** How long a worker goes on with a command while it cannot confirm that the job is still its own. */
export const DEFAULT_LEASE_MS = MINUTE;
export const SHORTEST_LEASE_MS = 3 * SECOND;
export const BEAT_MS = SECOND;

/** How long a command can outlive its ticket, on a worker that is in touch. */
export const ENDING_MS = KILL_AFTER_MS + 2 * BEAT_MS;

/** How long the engine must have looked in vain for a sign of a run, before its command has surely been ended. */
export function patienceMs(leaseMs: number | null): number {
  return (leaseMs ?? DEFAULT_LEASE_MS) + ENDING_MS;
}
