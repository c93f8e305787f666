import { jobChanged } from '../../queue/events.ts';
import { plainText } from '../../tasks/output/tail.ts';
import { batchFolderMissing, batchPausedByLull } from '../batches/events.ts';
import type { Feature } from '../feature.ts';
import { messagesRefused } from '../remote/events.ts';
import { occurrencesMissed } from '../schedules/events.ts';
import { describeEarlierTime } from '../schedules/results.ts';
import { signalAwaited, timerOrphaned, workflowFailed } from '../workflows/events.ts';
import { addPending, addToPending, DELIVERY_KEY_PREFIX, prunePending } from './pending.ts';

const REASON_LENGTH = 200;

const shortened = (reason: string | null): string | null =>
  reason && plainText(reason).slice(0, REASON_LENGTH).toWellFormed();

/** Decides which events the user is notified of. */
export const noticeListeners: Feature<unknown> = {
  prune: async ({ catalog }) => prunePending(catalog),
  setUp({ catalog, context }) {
    catalog.on(jobChanged, (job) => {
      const { id, name, state, reason, key, schedule, batch, workflowId } = job;
      // A batch or workflow reports its failures when it ends, and a failed delivery must not cause another notice.
      if (state !== 'failed' || batch !== null || workflowId !== null || key?.startsWith(DELIVERY_KEY_PREFIX))
        return;
      const due = describeEarlierTime(context, job);
      const facts = { code: 'job-failed', name, reason: shortened(reason), due } as const;
      addPending(catalog, { type: 'failed', facts, jobId: id, schedule });
    });

    catalog.on(occurrencesMissed, ({ range: { schedule, reason, count }, lengthens }) => {
      if (lengthens || reason === 'edited' || reason === 'paused') return;
      addPending(catalog, { type: 'missed', facts: { code: 'missed' }, amount: count, schedule });
    });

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
