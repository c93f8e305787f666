import type { Need } from '../contract/index.ts';

/** The conditions that must be met before a job may be claimed. */
export interface Gate {
  /** No other job of this schedule is running. */
  turn?: string | undefined;
  /** The job has a dependency that is not met. Which one is in `dependencies`, so that all such jobs share a lane. */
  after?: true | undefined;
  /** This batch is not paused. */
  batch?: string;
  /** The job's own id. It is a copy of a batch's job, and nothing else may have that job's file. */
  copy?: number;
  needs?: Need[] | undefined;
  /** The job runs on this machine, and is never handed to a worker. */
  here?: boolean;
  /** The job is a step of a workflow that is paused. */
  held?: 'workflow-paused' | undefined;
  /** The mount that did not answer when the job last tried to start. */
  mount?: string | undefined;
  /** No other run has one of these. Sorted. */
  locks?: string[] | undefined;
  /** The job is a step of a workflow that holds these locks, or takes them when the job starts. They include `locks`. */
  workflow?: { id: number; locks: string[] } | undefined;
  /** Its user has paused it. This and the next two are its marks, which `keepMarks` carries to a new gate. */
  paused?: true | undefined;
  /** It goes before the other jobs of its queue, and the highest number first. */
  front?: number | undefined;
  /** It was started by hand, so no rule of its queue applies to its next run. It also has `front`. */
  forced?: true | undefined;
}

export interface Lock {
  name: string;
  /** 0, or the workflow that holds the name and whose steps take turns at it. */
  scope: number;
  /** The workflow that it is taken for. Null if it is taken for one run. */
  workflowId: number | null;
}

/** The locks that a job takes together when it starts. */
export function locksOf({ locks = [], workflow }: Gate): Lock[] {
  return [
    ...(workflow?.locks.map((name) => ({ name, scope: 0, workflowId: workflow.id })) ?? []),
    ...locks.map((name) => ({ name, scope: workflow?.id ?? 0, workflowId: null })),
  ];
}

export const hasLocks = ({ locks, workflow }: Gate): boolean => locks !== undefined || workflow !== undefined;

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

/** SQL for a row with a gate. */
export const IS_PAUSED_BY_USER = `instr(gate, '"paused":true')`;

/** SQL for a row of `jobs`: it has needs or locks, or is paused, so its user expects it to wait. */
export const MAY_WAIT_LONG = `(${IS_PAUSED_BY_USER} OR instr(gate, '"needs":') OR instr(gate, '"locks":'))`;
