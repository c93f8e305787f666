import type { QueueContext } from '../../queue/context.ts';
import { dependentCancelled, hookFailed, jobChanged, type JobChange } from '../../queue/events.ts';
import { batchFolderMissing, batchPausedByLull, passEnded } from '../batches/events.ts';
import type { Feature } from '../feature.ts';
import { messagesRefused } from '../remote/events.ts';
import { replacedAgain, scheduleRenamed } from '../schedules/events.ts';
import { describeEarlierTime } from '../schedules/results.ts';
import { signalAwaited, timerOrphaned, workflowFailed } from '../workflows/events.ts';
import { shortened } from './facts.ts';
import { tellFailedHook } from './failed-hooks.ts';
import {
  addPending,
  addToPending,
  DELIVERY_KEY_PREFIX,
  dropWorkflowFailure,
  prunePending,
} from './pending.ts';
import { renameScheduleOfNotices } from './rename-schedule.ts';
import { countFailure, countSuccess } from './streaks.ts';

const BEGINS_PASS = `SELECT 1 AS value FROM jobs WHERE id = ? AND kind = 'batch'`;
/** A pass counts once for a schedule, however many of its jobs joined it. */
const SCHEDULED = `
  SELECT max(id) AS id, schedule FROM jobs
  WHERE id IN (SELECT value FROM json_each(?)) AND schedule IS NOT NULL GROUP BY schedule`;

function tellFailure(context: QueueContext, job: JobChange): void {
  const { id, name, reason, key, schedule, batch, workflowId } = job;
  // A batch reports its failures when it ends, and a failed delivery must not cause another notice.
  if (batch !== null || key?.startsWith(DELIVERY_KEY_PREFIX)) return;
  const { isTold, inRow } = countFailure(context, { id, schedule, result: 'failed' });
  // A workflow reports its own failure, just before that of the job that stands for it.
  if (workflowId !== null) return isTold ? undefined : dropWorkflowFailure(context.catalog, workflowId);
  if (!isTold) return;
  const due = describeEarlierTime(context, job);
  const facts = { code: 'job-failed', name, reason: shortened(reason), due, inRow } as const;
  addPending(context.catalog, { type: 'failed', facts, jobId: id, schedule });
}

/** Decides which events the user is notified of. */
export const noticeListeners: Feature<unknown> = {
  prune: async ({ catalog }) => prunePending(catalog),
  setUp({ catalog, context }) {
    catalog.on(jobChanged, (job) => {
      if (job.state === 'failed') tellFailure(context, job);
      // A job that begins a pass over a batch has not done the work yet.
      else if (job.success !== null && job.schedule !== null && !catalog.number(BEGINS_PASS, job.id))
        countSuccess(context, { ...job, result: job.success });
    });

    catalog.on(passEnded, ({ jobIds, result }) => {
      const jobs = catalog.sql<{ id: number; schedule: string }>(SCHEDULED).all(JSON.stringify(jobIds));
      for (const job of jobs)
        (result === 'failed' ? countFailure : countSuccess)(context, { ...job, result, isPass: true });
    });

    // A workflow that was cancelled reports nothing by itself.
    catalog.on(replacedAgain, (job) => tellFailure(context, { ...job, workflowId: null }));

    // A chain of any length is one line. Whoever cancels a job by hand is told there and then what goes with it.
    catalog.on(dependentCancelled, ({ target, outcome }) => {
      const facts = { code: 'dependents-cancelled', target } as const;
      if (outcome === 'failed' && !addToPending(catalog, facts, 1))
        addPending(catalog, { type: 'cancelled', facts });
    });

    catalog.on(hookFailed, (hook) => tellFailedHook(context, hook));

    catalog.on(scheduleRenamed, (rename) => renameScheduleOfNotices(catalog, rename));

    catalog.on(workflowFailed, ({ id, name, timedOut, schedule, reason }) => {
      const facts = { code: 'workflow-failed', id, name, timedOut, reason: shortened(reason) } as const;
      addPending(catalog, { type: 'failed', facts, schedule });
    });

    catalog.on(signalAwaited, ({ id, name, schedule, signal }) =>
      addPending(catalog, { type: 'waiting', facts: { code: 'signal-awaited', id, name, signal }, schedule }),
    );

    catalog.on(timerOrphaned, ({ workflowId }) =>
      addPending(catalog, { type: 'failed', facts: { code: 'orphaned-timer', workflowId } }),
    );

    catalog.on(batchFolderMissing, ({ name, ...facts }) =>
      addPending(catalog, {
        type: 'batch-waiting',
        facts: { code: 'batch-folder-missing', ...facts },
        batch: name,
      }),
    );
    catalog.on(batchPausedByLull, ({ name, warning }) =>
      addPending(catalog, { type: 'batch-paused', facts: { code: 'batch-paused', warning }, batch: name }),
    );

    // However many messages are refused for one reason, they become one line of one notice.
    catalog.on(messagesRefused, ({ amount, repeats, queue, refusal }) => {
      const facts = { code: 'refused', queue, refusal } as const;
      if (!addToPending(catalog, facts, amount) && !repeats)
        addPending(catalog, { type: 'refused', facts, amount });
    });
  },
};
