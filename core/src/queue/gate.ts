import type { Need } from '../contract/index.ts';

/** The conditions that must be met before a job may be claimed. */
export interface Gate {
  /** No other job of this schedule is running. */
  turn?: string | undefined;
  /** This batch is not paused. */
  batch?: string;
  needs?: Need[] | undefined;
  /** The job runs on this machine, and is never handed to a worker. */
  here?: boolean;
  /** The job is a step of a workflow that is paused. */
  held?: 'workflow-paused' | undefined;
  /** The mount that did not answer when the job last tried to start. */
  mount?: string | undefined;
}

export function encodeGate(gate: Gate): string {
  const json = JSON.stringify(gate);
  return json === '{}' ? '' : json;
}

export function decodeGate(stored: string): Gate {
  return stored === '' ? {} : (JSON.parse(stored) as Gate);
}

/** The needs that must hold during the run too. */
export function watchedNeedsOf(gate: string): Need[] {
  return decodeGate(gate).needs?.filter((need) => need.during) ?? [];
}

/** The paths of a gate's `path:` needs. */
export function neededPathsOf(gate: string): string[] {
  return decodeGate(gate).needs?.flatMap((need) => (need.type === 'path' ? [need.path] : [])) ?? [];
}
