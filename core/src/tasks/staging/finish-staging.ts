import { mkdirSync } from 'node:fs';
import { SECOND } from '../../contract/index.ts';
import { isMountedAt } from '../../platform/user-files/drives.ts';
import type { RunLink } from '../../queue/live-run.ts';
import type { Ending, StoredEnding } from '../../queue/outcome.ts';
import { delay } from '../../timers/clock.ts';
import type { TaskContext } from '../command/task-context.ts';
import { awaitDisk, type DiskWait } from '../flush/await-flush.ts';
import { appendRecord, flushRecord, readRecord } from '../keeper-client/run-record.ts';
import { StagedResult } from './staged-result.ts';
import { discardStaged, readNote } from './staging-notes.ts';
import { needsResult, type Staging } from '../keeper-client/staging.ts';

type Context = Pick<TaskContext, 'files' | 'clock' | 'onLeftover'>;

/** For a run whose result the engine itself looks after. */
export function stageInEngine({ files, clock }: Context, runId: number, staging: Staging): StagedResult {
  return new StagedResult(staging, {
    clock,
    notePath: files.stagingNote(runId),
    async recordPlacing(placing) {
      mkdirSync(files.live, { recursive: true });
      appendRecord(files.record(runId), { placing });
      await flushRecord(files.record(runId));
    },
  });
}

/** After a reboot a drive may be mounted late, and only it can show whether the rename was made. */
function awaitDrive(success: StoredEnding, drive: string, wait: DiskWait): Promise<StoredEnding> {
  async function run(givenUp: AbortSignal): Promise<StoredEnding> {
    while (!isMountedAt(drive) && !givenUp.aborted) await delay(wait.clock, SECOND);
    return success;
  }
  return awaitDisk(success, { run, waitingAt: () => drive }, wait);
}

/**
 * Does what no keeper has done for a run whose processes have ended: that of a request, or of a command that lost its
 * keeper. It puts the result of a flushed success in place, and removes the temporary folder.
 */
export async function finishStaging<Carry>(
  context: Context,
  {
    runId,
    signal,
    payload,
  }: { runId: number; signal: AbortSignal; payload: { before?: string | undefined } },
  link: RunLink,
  ending: Ending<Carry>,
): Promise<Ending<Carry> | 'left'> {
  const { files, clock, onLeftover } = context;
  const notePath = files.stagingNote(runId);
  let finished: StoredEnding = { ...ending, carry: undefined } as StoredEnding;
  if (needsResult(ending) && ending.resultStamp === undefined) {
    const { placing } = readRecord(files.record(runId));
    const staging = placing?.staging ?? readNote(notePath)?.staging;
    const onWait = (at: string | null): void =>
      link.reportLive({ activeMs: ending.activeMs ?? 0, isActive: false, flushing: at ? { at } : null });
    const wait = { clock, signal, onWait };
    // Nothing would mount a drive that its `before` hook had mounted.
    if (placing?.drive && payload.before === undefined)
      finished = await awaitDrive(finished, placing.drive, wait);
    finished = staging
      ? await stageInEngine(context, runId, staging).place(finished, wait, placing)
      : { ...finished, type: 'lost', reason: 'Its temporary file was gone before it was put in place' };
    if (finished.type === 'interrupted' && signal.reason === 'left') return 'left';
  }
  if (!(await discardStaged(notePath))) onLeftover?.();
  return { ...finished, carry: ending.carry } as Ending<Carry>;
}
