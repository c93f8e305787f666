import { expect } from '../support/app.ts';
import { choose } from '../support/console.ts';
import { checkDialog } from '../support/looks.ts';
import { test } from '../support/web.ts';

test('all of 300 but one is 299, also after a reload, and every count on the page agrees', async ({
  browse,
  sandbox,
}) => {
  await sandbox.json('queue', 'set', 'later', '--when', 'manual');
  const page = await browse('Queues');
  const add = (name: string) =>
    page.request.post(new URL('api/jobs.add', page.url()).href, {
      data: { name, command: 'true', queue: 'later' },
    });
  for (let number = 1; number <= 300; number += 1) await add(`file ${number}`);
  await sandbox.json('job', 'pause', '1');
  await expect(page.getByRole('radiogroup', { name: 'State' })).toContainText(
    'All 300Pending 299Running 0Paused 1',
  );
  await expect(page.getByRole('contentinfo')).toContainText('0 running1 paused299 pending');
  await expect(
    page
      .getByRole('row', { name: /^later/ })
      .getByRole('cell')
      .nth(1),
  ).toHaveText('299');

  const selection = page.getByRole('region', { name: 'Selection' });
  await expect(page.getByRole('row', { name: /file 300/ })).toBeVisible();
  await page.getByRole('checkbox', { name: 'Select all matching jobs' }).check();
  await expect(selection).toContainText('All 300 selected');
  await page
    .getByRole('row', { name: /file 298/ })
    .getByRole('checkbox')
    .click();
  await add('latecomer');
  await page.reload();
  await expect(selection.getByRole('status')).toHaveText('299 selected');
  await page.getByRole('button', { name: 'Cancel 299' }).click();
  await page.getByRole('button', { name: 'Cancel 299 jobs' }).click();
  await expect(selection).toBeHidden();
  expect(await sandbox.json('jobs', '--unfinished')).toMatchObject([
    { name: 'latecomer' },
    { name: 'file 298' },
  ]);

  await page
    .getByRole('row', { name: /latecomer/ })
    .getByRole('checkbox')
    .click();
  await page.getByRole('radiogroup', { name: 'State' }).getByText('Pending').click();
  await expect(selection).toBeHidden();
  expect(page.url()).not.toContain('selected');
});

test('a shortcut adds to the queue in view, and the palette drains by name and asks before all', async ({
  browse,
  sandbox,
}) => {
  for (const name of ['archive', 'photos']) await sandbox.json('queue', 'set', name, '--when', 'manual');
  await sandbox.json('add', '--queue', 'archive', '--', 'true');
  const page = await browse();
  await choose(page, 'photos');
  await page.keyboard.type('nj');
  await page.getByRole('textbox', { name: 'Command' }).fill('true');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByRole('complementary')).toContainText('Waiting for a manual drain');

  for (const [typed, title, text] of [
    ['p', 'Pause everything for an hour?', 'No queue starts a job'],
    ['d', 'Drain all queues?', '2 jobs are pending: 1 in archive and 1 in photos.'],
  ] as const) {
    await page.keyboard.press('Control+K');
    await page.getByRole('combobox', { name: 'Command, name or id' }).fill(typed);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('alertdialog', { name: title })).toContainText(text);
    await page.keyboard.press('Enter');
    await checkDialog(page, title);
  }

  await choose(page, 'Drain photos');
  await expect(page.getByRole('region', { name: 'Drain report' })).toContainText('1 completed.');
  expect(await sandbox.json('jobs')).toMatchObject([
    { queue: 'photos', state: 'succeeded' },
    { queue: 'archive', state: 'pending' },
  ]);
});
