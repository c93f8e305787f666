import { expect, test } from 'vitest';
import { createWorld } from '../../../test/world.ts';
import { DAY } from '../../contract/index.ts';
import { prune } from '../upkeep/pruning.ts';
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
