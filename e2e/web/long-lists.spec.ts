import { MINUTE } from '../../core/src/contract/index.ts';
import { expect, openScreen } from '../support/app.ts';
import { beginHistory } from '../support/history.ts';
import { test as base } from '../support/web.ts';

const test = base.extend({
  sandbox: async ({ sandbox }, provide) => {
    const past = beginHistory(sandbox, 2 * MINUTE);
    const failing = { command: 'false' };
    for (let number = 1; number < 25; number += 1) await past.call('jobs.add', failing);
    // Its run is the last of the failures, and starts the others.
    await past.call('schedules.add', { name: 'last', cron: '@every 1m', job: failing });
    await past.stayUp(MINUTE);
    await past.call('schedules.pause', { name: 'last' });

    await past.call('queues.set', { name: 'held', when: 'manual' });
    sandbox.write('full/a');
    sandbox.write('empty/.keep');
    // The active batches are the oldest, behind more than a page of finished ones.
    for (let number = 1; number <= 31; number += 1) {
      const [name, job] = [`n${number}`, { command: `wc {} # ${number}`, queue: 'held' }];
      await past.call('batches.start', { name, folder: sandbox.path(number <= 5 ? 'full' : 'empty'), job });
    }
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
