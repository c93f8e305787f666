import type { Batch, Page } from '../../core/src/contract/index.ts';
import { expect, openScreen, test } from '../support/app.ts';
import { createFiles } from '../support/files.ts';

const FILES = 100_000;

test('the window stays responsive while 100,000 files are enqueued', async ({ launch, sandbox }) => {
  test.setTimeout(600_000);
  createFiles(sandbox.path('files'), FILES);
  await sandbox.json('queue', 'set', 'later', '--when', 'manual');
  const { page } = await launch();
  const enqueued = sandbox.json('each', 'files', '--queue', 'later', '--', 'true');

  const totalsOnTheWay = new Set<number>();
  for (let total = 0, turn = 0; total < FILES; turn += 1) {
    await openScreen(page, turn % 2 ? 'Overview' : 'Queues');
    const { value } = await page.evaluate<{ value: Page<Batch> }>(`window.lull.call('batches.list', {})`);
    total = value.items[0]?.total ?? 0;
    if (total > 0 && total < FILES) totalsOnTheWay.add(total);
  }

  await enqueued;
  expect(totalsOnTheWay.size).toBeGreaterThan(1);
  expect(await sandbox.json('batch', 'list')).toMatchObject([{ total: FILES, counts: { pending: FILES } }]);
});
