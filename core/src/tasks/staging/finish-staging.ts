import { mkdirSync } from 'node:fs';
import type { RunLink } from '../../queue/live-run.ts';
import type { Ending, StoredEnding } from '../../queue/outcome.ts';
import type { TaskContext } from '../command/task-context.ts';
import { appendRecord, flushRecord, readRecord } from '../keeper-client/run-record.ts';
import { StagedResult } from './staged-result.ts';
import { discardStaged, readNote } from './staging-notes.ts';
import { needsResult, type Staging } from './staging.ts';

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

/**
 * Does what no keeper has done for a run whose processes have ended: that of a request, or of a command that lost its
 * keeper. It puts the result of a flushed success in place, and removes the temporary folder.
 */
export async function finishStaging<Carry>(
  context: Context,
  { runId, signal }: { runId: number; signal: AbortSignal },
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
    finished = staging
      ? await stageInEngine(context, runId, staging).place(finished, { clock, signal, onWait }, placing)
      : { ...finished, type: 'lost', reason: 'Its temporary file was gone before it was put in place' };
    if (finished.type === 'interrupted' && signal.reason === 'left') return 'left';
  }
  if (!(await discardStaged(notePath))) onLeftover?.();
  return { ...finished, carry: ending.carry } as Ending<Carry>;
}
