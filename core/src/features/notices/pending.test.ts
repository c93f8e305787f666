import { expect, test } from 'vitest';
import { createWorld } from '../../../test/world.ts';
import { NOTICE_MORE } from '../../catalog/migrations/format-7/notice-more.ts';
import { DAY } from '../../contract/index.ts';
import { prune } from '../upkeep/pruning.ts';
import { listNotices, storeNotice } from './notices.ts';
import { addPending, takePending } from './pending.ts';

test('under the library, pruning bounds the pending notices and keeps their count', async () => {
  const { runtime } = createWorld();
  const { catalog } = runtime;
  for (let round = 0; round < 3; round += 1) {
    catalog.transact(() => {
      for (let job = 0; job < 700; job += 1)
        addPending(catalog, { type: 'failed', facts: { code: 'job-failed', name: 'sync', reason: null } });
    });
    await prune(runtime, { maxAgeMs: DAY, maxJobs: 10 });
  }
  expect(catalog.number('SELECT count(*) AS value FROM pending_notices')).toBe(1001);
  expect(takePending(catalog)).toMatchObject({
    title: '2,100 jobs failed',
    body: expect.stringMatching(/^sync failed/),
  });
});

test('failures are named before the batches that finished', () => {
  const { catalog } = createWorld().runtime;
  const finished = { code: 'batch-ended', succeeded: 1, failed: 0, leftOut: 0 };
  for (const batch of 'abcd') addPending(catalog, { type: 'batch', facts: finished, batch });
  addPending(catalog, { type: 'batch-incomplete', facts: { ...finished, failed: 1 }, batch: 'e' });
  addPending(catalog, { type: 'failed', facts: { code: 'job-failed', name: 'sync', reason: null } });
  expect(takePending(catalog).body.split('\n').slice(0, 2)).toEqual([
    'Batch "e" ended: 1 file done, 1 failed',
    'sync failed',
  ]);
});

test.each([
  [3, 0],
  [20, 0],
  [25, 5],
  [1500, 1480],
])(
  'a notice of %i items counts the %i that it does not list, also one of an earlier release',
  (all, more) => {
    const { catalog, context } = createWorld().runtime;
    catalog.transact(() => {
      for (let job = 0; job < all; job += 1)
        addPending(catalog, { type: 'failed', facts: { code: 'job-failed', name: 'and 99', reason: null } });
    });
    storeNotice(context, takePending(catalog), []);
    const counted = () => listNotices(context, 1).map((notice) => [notice.items.length, notice.more]);
    expect(counted()).toEqual([[all - more, more]]);

    catalog.db.exec(`ALTER TABLE notices DROP COLUMN more; ${NOTICE_MORE}`);
    expect(counted()).toEqual([[all - more, more]]);
  },
);
