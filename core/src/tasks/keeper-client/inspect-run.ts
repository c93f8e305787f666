import { mkdirSync } from 'node:fs';
import { connectTo } from '../../platform/ipc/local-socket.ts';
import { isCurrentBoot, mayStillRun } from '../../platform/process-probe.ts';
import { checkProcess } from '../../platform/process-table.ts';
import { endTree } from '../../platform/process-tree.ts';
import { TreeSearch } from '../../platform/tree-search.ts';
import type { RunInspection } from '../../queue/handlers.ts';
import type { StoredEnding } from '../../queue/outcome.ts';
import type { Clock } from '../../timers/clock.ts';
import type { RunFiles, RunKey } from '../output/run-files.ts';
import { describeLeftovers, type Exit } from './protocol.ts';
import {
  killAfterInRecovery,
  readRecord,
  takeRecord,
  treeOf,
  type KeeperId,
  type RunRecord,
} from './run-record.ts';

/** `unflushed`: its command succeeded and its keeper is gone, but its writes can still be flushed, or its result be renamed. */
export type RecordedState = RunInspection | { type: 'unflushed'; exit: Exit };

const REBOOTED: RunInspection = {
  type: 'over',
  ending: { type: 'lost', reason: 'The machine restarted while it ran' },
};

/** Where the system cannot say which process has the keeper's id, its socket can. */
async function isKeeperRunning(files: RunFiles, keeper: KeeperId): Promise<boolean> {
  const state = checkProcess(keeper);
  if (state !== 'doubtful') return state === 'running';
  const socket = await connectTo(files.socket(keeper.name));
  socket?.destroy();
  return socket !== null;
}

/** Reads a run's state from its record. If its keeper is gone, this ends the run's remaining processes. */
export async function inspectRun(
  files: RunFiles,
  clock: Clock,
  runId: RunKey,
  rebooted: boolean,
): Promise<RecordedState> {
  const path = files.record(runId);
  let record: RunRecord = readRecord(path);
  if (record.ended && typeof record.takenBy !== 'object')
    return { type: 'over', ending: record.ended.ending };
  if (!record.takenBy) {
    // A start is not flushed to disk, so after a power cut its absence proves nothing.
    if (rebooted) return REBOOTED;
    mkdirSync(files.live, { recursive: true });
    record = takeRecord(path, { takenBy: 'fenced' });
  }
  const keeper = record.takenBy;
  if (!keeper || keeper === 'fenced') {
    // Someone may have deleted the record of a running command, which can still be found by its LULL_CARRY variable.
    const marker = `LULL_CARRY=${files.carry(runId)}`;
    const { targets, doubt } = new TreeSearch({ leader: null, marker }).look();
    const hasStarted = targets.length > 0;
    if (!hasStarted && doubt === null)
      return { type: 'over', ending: { type: 'unstarted', reason: 'It had not started when Lull ended' } };
    const left = describeLeftovers(await endTree({ leader: null, marker }, clock));
    const reason = hasStarted
      ? 'Its record was deleted while it ran'
      : 'Lull could not tell whether it had started';
    return { type: 'over', ending: left ?? { type: 'lost', reason } };
  }

  const sameBoot = mayStillRun(keeper.boot);
  const keeperRuns = sameBoot && (await isKeeperRunning(files, keeper));
  // Read again: the keeper may have recorded the exit and ended since the first reading.
  record = readRecord(path);
  const { exit, ended, placing, unflushed } = record;
  if (exit) return { type: 'over', ending: exit.ending, endedAt: exit.endedAt };
  if (keeperRuns) return { type: 'running' };
  const endLeftovers = async (): Promise<StoredEnding | null> => {
    const tree = sameBoot && treeOf(record);
    return tree ? describeLeftovers(await endTree(tree, clock, killAfterInRecovery(record))) : null;
  };
  if (ended) return { type: 'over', ending: (record.hook && (await endLeftovers())) || ended.ending };
  if (placing)
    return { type: 'unflushed', exit: { ending: placing.ending, endedAt: clock.now(), flushed: true } };
  if (unflushed && isCurrentBoot(keeper.boot)) return { type: 'unflushed', exit: unflushed };
  if (unflushed) {
    const reason = 'The machine restarted before its writes were known to be on the disk';
    return { type: 'over', ending: { type: 'lost', reason, activeMs: unflushed.ending.activeMs } };
  }

  const left = await endLeftovers();
  if (left) return { type: 'over', ending: left };
  if (!isCurrentBoot(keeper.boot)) return REBOOTED;
  return { type: 'over', ending: { type: 'lost', reason: 'Its keeper ended while it ran' } };
}
