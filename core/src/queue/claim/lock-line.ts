// Who gets a lock next: of the jobs that wait for nothing but locks, the one that has waited longest. That job keeps its
// free locks from younger ones while it waits for the rest, so a job with several locks cannot starve.
import { SECOND } from '../../contract/index.ts';
import type { GateVerdict, LaneHead, QueueContext } from '../context.ts';
import { locksOf, type Gate, type Lock } from '../gate.ts';
import { confirmGate, isNeedMet } from '../store/gates.ts';
import { refreshLaneHeads } from '../store/lane-heads.ts';
import {
  clearTurn,
  findTurnTaker,
  isAnyLockAwaited,
  listTurns,
  restoreWaiters,
  setTurn,
  setWaiterAside,
  waitersBefore,
  type Waiter,
} from '../store/lock-lanes.ts';
import { clearEndedSurvivors } from '../store/lock-survivors.ts';
import { findHolder, isHeldForStep } from '../store/locks.ts';

/** Nothing announces that another process has freed a lock, or that the job first in line for one cannot start. */
export const LOCK_POLL_MS = 10 * SECOND;

/** What this process could start at this moment, gates aside. */
export interface Room {
  /** The queues that may run a job now. */
  queues(): string[];
  /** Whether the lane's first job is due, has a handler, and would get a slot. */
  fits(lane: LaneHead): boolean;
}

export const NO_ROOM: Room = { queues: () => [], fits: () => false };

const isReady = (verdict: GateVerdict): boolean => verdict === 'open' || verdict === 'probing';

function isOtherwiseReady(context: QueueContext, room: Room, lane: LaneHead): boolean {
  return room.fits(lane) && isReady(confirmGate(context, lane, false));
}

/** The older job that gets a free lock before this lane does. The steps of one workflow want its locks together. */
function findAhead(context: QueueContext, room: Room, lane: LaneHead, lock: Lock): Waiter | undefined {
  if (isHeldForStep(context, lock)) return undefined;
  for (const waiter of waitersBefore(context, lock, lane, room.queues())) {
    if (!isOtherwiseReady(context, room, waiter)) continue;
    return lock.workflowId !== null && waiter.workflowId === lock.workflowId ? undefined : waiter;
  }
  return undefined;
}

/** The lock that a lane must wait for, if any: one that is held, or else one that is kept for an older job. */
function findAwaited(context: QueueContext, room: Room, lane: LaneHead, locks: Lock[]): Lock | undefined {
  const held = locks.find((lock) => findHolder(context, lock));
  if (held) return held;
  for (const lock of locks) {
    const ahead = findAhead(context, room, lane, lock);
    if (!ahead) continue;
    if (setTurn(context, lock, ahead)) context.onReady(context.now());
    context.catalog.mark('jobs');
    return lock;
  }
  return undefined;
}

/** `confirmGate` for a claim from a lane with locks. It sets the lane aside if it must wait for one. */
export function confirmLockedGate(
  context: QueueContext,
  room: Room,
  lane: LaneHead,
  gate: Gate,
): GateVerdict {
  // Needs come before locks, but those that were last met are not probed again until the job could start.
  const wereMet = (gate.needs ?? []).every((need) => isNeedMet(context, need));
  const verdict = wereMet ? undefined : confirmGate(context, lane, true);
  if (verdict && !isReady(verdict)) return verdict;
  const awaited = findAwaited(context, room, lane, locksOf(gate));
  if (!awaited) return verdict ?? confirmGate(context, lane, true);
  setWaiterAside(context, lane, awaited);
  return 'set-aside';
}

/** Whether two jobs that are chosen in one claim would take the same lock. */
export function shareLock(one: Gate, other: Gate): boolean {
  const others = locksOf(other);
  return locksOf(one).some(({ name, scope, workflowId }) =>
    others.some(
      (each) =>
        each.name === name && each.scope === scope && (workflowId === null || each.workflowId !== workflowId),
    ),
  );
}

/**
 * Call after the claims of a step. It lets others have the locks that were kept for a job that can no longer start, or
 * for processes that have ended. Returns whether any job waits for a lock.
 */
export function reviewLocks(context: QueueContext, room: Room): boolean {
  if (!isAnyLockAwaited(context)) return false;
  refreshLaneHeads(context);
  clearEndedSurvivors(context);
  for (const lock of listTurns(context)) {
    const taker = findTurnTaker(context, lock);
    if (taker && isOtherwiseReady(context, room, taker)) continue;
    clearTurn(context, lock);
    restoreWaiters(context, lock);
    context.catalog.mark('jobs');
    context.onReady(context.now());
  }
  return true;
}
