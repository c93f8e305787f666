import type { WaitTarget } from '../../contract/index.ts';
import type { QueueContext, Wait } from '../context.ts';
import { decodeGate, locksOf } from '../gate.ts';
import type { LaneKey } from './backlog.ts';
import { findAwaitedTurn } from './lock-lanes.ts';
import { findHolder, type LockHolder } from './locks.ts';

function listHolders(context: QueueContext, { gate }: LaneKey): { name: string; holder: LockHolder }[] {
  return locksOf(decodeGate(gate)).flatMap((lock) => {
    const holder = findHolder(context, lock);
    return holder ? [{ name: lock.name, holder }] : [];
  });
}

function describeHolder(holder: LockHolder): string {
  if (holder.type === 'run') return `which job ${holder.jobId} holds`;
  if (holder.type === 'workflow') return `which workflow ${holder.workflowId} holds`;
  const { jobId, pids } = holder;
  return pids.length > 0
    ? `which job ${jobId} holds until its process ${pids.join(', ')} has ended`
    : `which job ${jobId} holds until it is retried or dismissed, since part of it may still be running`;
}

const targetOfHolder = (holder: LockHolder): WaitTarget =>
  holder.type === 'workflow'
    ? { type: 'workflow', id: holder.workflowId }
    : { type: 'job', id: holder.jobId };

/** Which lock a lane's jobs wait for, and who has it. */
export function whyLocked(context: QueueContext, lane: LaneKey): Wait | null {
  if (lane.gate === '') return null;
  const wait = (name: string, who: string, on: WaitTarget): Wait => ({
    reason: 'lock',
    words: `the lock "${name}", ${who}`,
    on,
  });
  const [held] = listHolders(context, lane);
  if (held) return wait(held.name, describeHolder(held.holder), targetOfHolder(held.holder));
  const turn = findAwaitedTurn(context, lane);
  if (!turn) return null;
  const id = turn.ahead.jobId;
  return wait(turn.name, `which job ${id} has waited longer for`, { type: 'job', id });
}

/** Whether a lane's locks are free, or will be once the runs that `isWorking` accepts have ended. */
export function willLocksFree(
  context: QueueContext,
  lane: LaneKey,
  isWorking: (runId: number) => boolean,
): boolean {
  if (lane.gate === '') return true;
  if (!listHolders(context, lane).every(({ holder }) => holder.type === 'run' && isWorking(holder.runId)))
    return false;
  const turn = findAwaitedTurn(context, lane);
  return !turn || willLocksFree(context, turn.ahead, isWorking);
}
