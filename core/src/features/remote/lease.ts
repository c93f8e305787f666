import { KILL_AFTER_MS, MINUTE, SECOND } from '../../contract/index.ts';

/** How long a worker lets a command run while it cannot confirm that it still holds the ticket. */
export const DEFAULT_LEASE_MS = MINUTE;
export const MIN_LEASE_MS = 3 * SECOND;
export const HEARTBEAT_MS = SECOND;

/** How long a connected worker can take to stop a command whose ticket was removed. */
export const STOP_GRACE_MS = KILL_AFTER_MS + 2 * HEARTBEAT_MS;

/** How long a run must be missing from the heartbeats before its worker has certainly stopped its command. */
export function lostAfterMs(leaseMs: number | null): number {
  return (leaseMs ?? DEFAULT_LEASE_MS) + STOP_GRACE_MS;
}
