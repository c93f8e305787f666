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
      await past.call('schedules.add', { name, cron: '@on wake', job: { command: 'true' } });
    }
    await past.stop();
    await provide(sandbox);
  },
});

test('a list that is cut says so', async ({ browse }) => {
  const page = await browse();
  const active = page.getByRole('region', { name: 'Active batches' });
  await expect(active.getByRole('rowheader')).toHaveText([/^n5/, /^n4/, /^n3/]);
  await expect(active).toContainText('And 2 more active batches');

  await openScreen(page, 'Missed');
  await page.getByRole('combobox', { name: 'Filter by schedule' }).fill('n');
  await expect(page.getByText('There are more. Type to find them.')).toBeVisible();
  await page.getByRole('combobox', { name: 'Filter by schedule' }).fill('n3');
  await expect(page.getByRole('option')).toHaveText(['n3', 'n30', 'n31']);
  await expect(page.getByText('There are more. Type to find them.')).toBeHidden();
});
