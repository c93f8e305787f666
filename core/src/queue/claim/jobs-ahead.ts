// The jobs that a user has started by hand or moved to the front. They are claimed before any other, so they also go
// first for their locks.
import { SECOND } from '../../contract/index.ts';
import type { LaneHead, QueueContext } from '../context.ts';
import { decodeGate, locksOf, type Gate } from '../gate.ts';
import type { QueueRow } from '../queue-row.ts';
import type { LaneKey } from '../store/backlog.ts';
import { confirmGate, isNeedMet } from '../store/gates.ts';
import { headsAhead } from '../store/job-marks.ts';
import { findHolder } from '../store/locks.ts';
import { LOCK_POLL_MS, shareLock } from './lock-line.ts';

/** Other claims look again only at the lanes of queues that may run, and a forced job's queue may not. */
const NEED_POLL_MS = 2 * SECOND;

export interface AheadParts {
  context: QueueContext;
  /** Each queue's slots in use. A slot that is kept for a job is added to it. */
  taken: Map<string, number>;
  /** Whether the lane's job could start, gates aside. */
  fits(queue: QueueRow, lane: LaneHead, isForced: boolean): boolean;
  start(queue: QueueRow, lane: LaneHead, isForced: boolean): void;
  stepIn(delayMs: number): void;
}

function compete(one: Gate, other: Gate): boolean {
  return (one.turn !== undefined && one.turn === other.turn) || shareLock(one, other);
}

/** Whether the first of its needs that is not known to be met has no answer yet. */
function awaitsFirstProbe(context: QueueContext, { needs = [] }: Gate): boolean {
  return needs.map((need) => isNeedMet(context, need)).find((met) => met !== true) === null;
}

/**
 * Starts those that can start. One whose needs are being probed keeps its slot, locks and turn for this step, or another
 * job would take them each time. Returns a test for the lanes that must therefore wait.
 */
export function claimJobsAhead(parts: AheadParts, queues: QueueRow[]): (lane: LaneKey) => boolean {
  const { context, taken } = parts;
  const probing: Gate[] = [];
  const mustWait = ({ gate }: LaneKey): boolean => probing.some((kept) => compete(kept, decodeGate(gate)));

  for (const isForced of [true, false]) {
    for (const queue of queues) {
      for (const head of headsAhead(context, queue.name, isForced)) {
        // Otherwise each step would read every job at the front of a busy queue.
        if (!isForced && queue.remote === null && (taken.get(queue.name) ?? 0) >= queue.concurrency) break;
        if (!parts.fits(queue, head, isForced) || mustWait(head)) continue;
        const gate = decodeGate(head.gate);
        const isLocked = locksOf(gate).some((lock) => findHolder(context, lock));
        const verdict = isLocked ? 'set-aside' : confirmGate(context, head, true);
        if (verdict === 'open') parts.start(queue, head, isForced);
        else if (
          verdict === 'probing' ||
          (verdict === 'set-aside' && !isLocked && awaitsFirstProbe(context, gate))
        ) {
          probing.push(gate);
          taken.set(queue.name, (taken.get(queue.name) ?? 0) + 1);
          parts.stepIn(NEED_POLL_MS);
        } else if (isForced && verdict === 'set-aside') parts.stepIn(isLocked ? LOCK_POLL_MS : NEED_POLL_MS);
      }
    }
  }
  return mustWait;
}
