import { expect, openScreen } from '../support/app.ts';
import { beginHistory } from '../support/history.ts';
import { test as base } from '../support/web.ts';

const test = base.extend({
  sandbox: async ({ sandbox }, provide) => {
    const past = beginHistory(sandbox, 0);
    await past.call('queues.set', { name: 'held', when: 'manual' });
    sandbox.write('full/a');
    sandbox.write('empty/.keep');
    // The active batches are the oldest, behind more than a page of finished ones.
    for (let number = 1; number <= 31; number += 1) {
      const [name, job] = [`n${number}`, { command: `wc {} # ${number}`, queue: 'held' }];
      await past.call('batches.start', { name, folder: sandbox.path(number <= 5 ? 'full' : 'empty'), job });
    }
    for (let number = 1; number <= 25; number += 1) await past.call('jobs.add', { command: 'false' });
    await past.call('drains.start', { queue: 'default' });
    await expect.poll(async () => (await past.call('jobs.count', {})).failed).toBe(25);
    await past.stop();
    await provide(sandbox);
  },
});

test('a list that is cut says so', async ({ browse, sandbox }) => {
  const page = await browse();
  const active = page.getByRole('region', { name: 'Active batches' });
  await expect(active.getByRole('rowheader')).toHaveText([/^n5/, /^n4/, /^n3/]);
  await expect(active).toContainText('And 2 more active batches');

  await openScreen(page, 'Notices');
  const notice = page.getByRole('article', { name: /25 jobs failed/ });
  await expect(notice.getByRole('listitem')).toHaveCount(20);
  await expect(notice).toContainText('And 5 more.');
  expect((await sandbox.lull('notices')).stdout).toContain('\n  and 5 more');
});
