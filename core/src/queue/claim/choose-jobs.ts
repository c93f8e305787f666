import { askPolicies, type LaneHead, type QueueContext } from '../context.ts';
import { decodeGate, hasLocks } from '../gate.ts';
import type { ClaimTerms } from '../handlers.ts';
import { LEVELS, type Level, type PriorityPicker } from '../priority-picker.ts';
import { ungatedLanes, type LaneKey } from '../store/backlog.ts';
import { confirmGate } from '../store/gates.ts';
import { headsInLine, refreshLaneHeads } from '../store/lane-heads.ts';
import { confirmLockedGate, NO_ROOM, shareLock, type Room } from './lock-line.ts';

/** Probing more in one step would block the event loop. */
const SET_ASIDE_AT_ONCE = 500;

/** A job that an owner has claimed. `runId` is the fencing token. */
export interface Claim {
  runId: number;
  jobId: number;
  queue: string;
  kind: string;
  name: string;
  attempt: number;
  payload: string;
  carry: string | null;
  runAt: number;
  gate: string;
  schedule: string | null;
  scheduledFor: number | null;
  batch: string | null;
  workflowId: number | null;
}

export interface Choice {
  queue: string;
  limit: number;
  /** The kinds that may be claimed. */
  kinds: ReadonlyMap<string, ClaimTerms>;
  /** An extra filter on the lanes of those kinds. */
  accepts?: ((lane: LaneKey) => boolean) | undefined;
  picker: PriorityPicker;
  /** Tells which jobs of any queue could start, and so have a place in line for a lock. By default, none. */
  room?: Room | undefined;
}

// With a bare parameter SQLite would plan the statement again for each value. The unary plus prevents that.
export const READY = `
  SELECT id, name, attempts + 1, payload, carry, run_at, schedule, scheduled_for, batch, workflow_id
  FROM jobs INDEXED BY jobs_ready
  WHERE state = 'pending' AND queue = +? AND kind = +? AND gate = +? AND priority = +? AND run_at <= +?
  ORDER BY run_at, id LIMIT +?`;

type ReadyRow = [
  number,
  string,
  number,
  string,
  string | null,
  number,
  string | null,
  number | null,
  string | null,
  number | null,
];

export function readReady({ catalog }: QueueContext, lane: LaneKey, readyBy: number, limit: number): Claim[] {
  const { queue, kind, gate, priority } = lane;
  const found = catalog.sql<ReadyRow>(READY).raw().all(queue, kind, gate, priority, readyBy, limit);
  // prettier-ignore
  return found.map(([jobId, name, attempt, payload, carry, runAt, schedule, scheduledFor, batch, workflowId]) => (
    { runId: 0, jobId, queue, kind, gate, name, attempt, payload, carry, runAt, schedule, scheduledFor, batch, workflowId }
  ));
}

const youngestFirst = (a: Claim | LaneHead, b: Claim | LaneHead): number =>
  b.runAt - a.runAt || b.jobId - a.jobId;

/** A job of the same schedule, or with the same lock, may have just been chosen from another lane. */
function clashes(job: Claim, chosen: Claim[]): boolean {
  const gate = decodeGate(job.gate);
  if (gate.turn !== undefined && chosen.some(({ schedule }) => schedule === gate.turn)) return true;
  return (
    hasLocks(gate) && chosen.some((other) => other.gate !== '' && shareLock(gate, decodeGate(other.gate)))
  );
}

/** Returns the next jobs to claim, in order. Their runs are not opened yet. */
export function chooseJobs(context: QueueContext, choice: Choice, readyBy: number): Claim[] {
  const { queue, limit, kinds, accepts, picker, room = NO_ROOM } = choice;
  const isWanted = (lane: LaneKey): boolean => kinds.has(lane.kind) && (accepts?.(lane) ?? true);
  const ungated = ungatedLanes(context, queue).filter(isWanted);
  const hasGates = refreshLaneHeads(context);
  /** Each keeps a slot free while its needs are probed. */
  const awaitingProbe = new Set<Claim>();
  let setAside = 0;

  function findReady(level: Level): Claim[] {
    let jobs = ungated
      .filter(({ priority }) => priority === level)
      .flatMap((lane) => readReady(context, lane, readyBy, limit))
      .sort(youngestFirst);
    if (!hasGates) return jobs;
    for (const head of headsInLine(context, queue, level, readyBy)) {
      const lastNeeded = jobs.at(-limit);
      if ((lastNeeded && youngestFirst(head, lastNeeded) < 0) || setAside === SET_ASIDE_AT_ONCE) break;
      if (!isWanted(head)) continue;
      const gate = decodeGate(head.gate);
      const verdict = hasLocks(gate)
        ? confirmLockedGate(context, room, head, gate)
        : confirmGate(context, head, true);
      if (verdict === 'set-aside') setAside += 1;
      if (verdict === 'set-aside' || verdict === 'closed') continue;
      const takesOne = verdict === 'probing' || gate.turn !== undefined || gate.locks !== undefined;
      const found = readReady(context, head, readyBy, takesOne ? 1 : limit);
      if (verdict === 'probing') for (const job of found) awaitingProbe.add(job);
      jobs = [...jobs, ...found].sort(youngestFirst).slice(-limit);
    }
    return jobs;
  }
  const byLevel: (Claim[] | undefined)[] = LEVELS.map(() => undefined);
  const ready = (level: Level): Claim[] => (byLevel[level] ??= findReady(level));
  const hasWork = (level: Level): boolean => ready(level).length > 0;

  const chosen: Claim[] = [];
  let hasSkipped = false;
  while (chosen.length < limit) {
    const level = picker.next(hasWork);
    const job = level === undefined ? undefined : ready(level).pop();
    if (!job) break;
    if (job.gate !== '' && clashes(job, chosen)) hasSkipped = true;
    else chosen.push(job);
  }
  if (!hasGates) return chosen;

  askPolicies(context, (policy) => policy.reviewLanes?.(queue, readyBy));
  const claims = chosen.filter((job) => !awaitingProbe.has(job));
  // Otherwise a low priority would spend each of its turns on a probe.
  if (claims.length === 0) picker.giveBack(chosen.length);
  if (setAside === SET_ASIDE_AT_ONCE || (hasSkipped && claims.length > 0)) context.onReady(context.now());
  return claims;
}
