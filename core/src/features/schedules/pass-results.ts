// A job that repeats a batch succeeds once it has added the files. Its schedule's result is that of the pass.
import type { QueueContext } from '../../queue/context.ts';
import type { JobChange } from '../../queue/events.ts';
import { requireJob } from '../../queue/store/job-reader.ts';
import type { EndedPass } from '../batches/events.ts';
import { describeFailedFile } from '../batches/failed-file.ts';
import { selectBatches } from '../batches/store.ts';
import { recordFigures } from './record-figures.ts';
import { dismissFailedPasses, recordResult } from './results.ts';
import { scheduleIdOf } from './store.ts';

const IS_BATCH = `SELECT 1 AS value FROM jobs WHERE id = ? AND kind = 'batch'`;

export const awaitsPass = ({ catalog }: QueueContext, { id, state }: JobChange): boolean =>
  state === 'succeeded' && catalog.number(IS_BATCH, id) !== null;

export function recordPassResult(context: QueueContext, pass: EndedPass): void {
  const { batch, result } = pass;
  if (result === 'cancelled' || result === 'skipped') return;
  const file = describeFailedFile(context, pass.failedJobId);
  const reason = result === 'ok' ? null : [pass.reason, file?.reason].filter(Boolean).join('. ');
  for (const id of pass.jobIds) {
    const job = requireJob(context, id);
    const scheduleId = scheduleIdOf(context, job);
    if (scheduleId === null) continue;
    const ending =
      result === 'failed'
        ? ({ state: 'failed', success: null, reason } as const)
        : result === 'ok' && job.result === 'warning'
          ? ({ state: 'succeeded', success: 'warning', reason: job.reason } as const)
          : ({ state: 'succeeded', success: result, reason } as const);
    recordResult(context, scheduleId, { id, ...ending, tail: file?.tail ?? null, finishedAt: context.now() });
    recordFigures(context, scheduleId, { id, ...ending, finishedAt: context.now() });
    context.catalog.mark('schedules');
  }
  // A retry of the failed files is a pass that no job of the schedule began.
  if (result !== 'failed' && selectBatches(context, 'name = ? AND failed = 0', batch).length > 0)
    dismissFailedPasses(context, batch);
}
