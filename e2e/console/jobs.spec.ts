import type { Locator, Page } from '@playwright/test';
import { expect, test, until } from '../support/app.ts';
import { beginHistory } from '../support/history.ts';

const grid = (page: Page): Locator => page.getByRole('grid', { name: 'Jobs' });
const rows = (page: Page): Locator => grid(page).getByRole('rowgroup').getByRole('row');
const row = (page: Page, name: string): Locator =>
  rows(page).filter({ has: page.getByText(name, { exact: true }) });
const filterBy = (page: Page, words: string): Promise<void> =>
  page.getByRole('radiogroup', { name: 'State' }).getByText(words).click();

test('a change from the CLI appears by push', async ({ launch, sandbox }) => {
  const { page } = await launch('Queues');
  await expect(page.getByText('No jobs yet')).toBeVisible();

  await sandbox.json('add', '--name', 'from a terminal', '--', until('go'));
  await expect(row(page, 'from a terminal')).toContainText('Running');
  await expect(page.getByRole('contentinfo')).toContainText('1 running');
  sandbox.write('go');
  await expect(row(page, 'from a terminal')).toContainText('Succeeded');

  await sandbox.json('queue', 'pause', 'default');
  await expect(
    page.getByRole('table', { name: 'Queues' }).getByRole('row', { name: /^default/ }),
  ).toContainText('Paused');
});

test('filters and search narrow the list, and failures are retried in bulk', async ({ launch, sandbox }) => {
  const { page } = await launch('Queues');
  await expect(page.getByText('Desktop engine running')).toBeVisible();
  for (const name of ['photo 1', 'photo 2', 'video'])
    await sandbox.json('add', '--name', name, '--', 'test -e fixed');
  await sandbox.json('add', '--name', 'photo 3', '--', 'echo ran >> runs');
  await expect(page.getByRole('radio', { name: 'Succeeded 1' })).toBeAttached();

  await filterBy(page, 'Failed 3');
  await expect(rows(page)).toHaveText([/video/, /photo 2/, /photo 1/]);
  await page.getByRole('searchbox').fill('PHOTO');
  await expect(rows(page)).toHaveText([/photo 2/, /photo 1/]);
  await page.getByRole('searchbox').fill('audio');
  await expect(page.getByText('No failed jobs match “audio”')).toBeVisible();
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await expect(rows(page)).toHaveCount(4);

  sandbox.write('fixed');
  await row(page, 'photo 3').getByRole('checkbox').click();
  await row(page, 'photo 2').click({ modifiers: ['Shift'] });
  await expect(page.getByRole('region', { name: 'Selection' })).toContainText('3 selected');
  await page.getByRole('button', { name: 'Retry 2' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Retry 2 jobs' }).click();
  await expect(rows(page)).toHaveText([/Succeeded/, /Succeeded/, /Succeeded/, /Failed/]);
  expect(sandbox.read('runs')).toBe('ran\n');
});

test('a bulk cancel acts on the count it confirmed, and on no job added since', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('queue', 'pause', 'default');
  for (const name of ['one', 'two']) await sandbox.json('add', '--name', name, '--', 'true');
  const { page } = await launch('Queues');
  await page.getByRole('checkbox', { name: 'Select all matching jobs' }).check();
  await page.getByRole('button', { name: 'Cancel 2' }).click();
  await page.getByRole('button', { name: 'Go back' }).click();
  await expect(rows(page)).toHaveText([/Pending/, /Pending/]);

  await page.getByRole('button', { name: 'Cancel 2' }).click();
  await sandbox.json('add', '--name', 'latecomer', '--', 'true');
  await expect(page.getByText('1 new job')).toBeVisible();
  await page
    .getByRole('alertdialog', { name: 'Cancel 2 jobs?' })
    .getByRole('button', { name: 'Cancel 2 jobs' })
    .click();
  await expect(rows(page)).toHaveText([/Pending.*latecomer/, /Cancelled/, /Cancelled/]);
  await expect(grid(page)).toBeFocused();
});

test('rows do not move under the pointer, but their states are updated', async ({ launch, sandbox }) => {
  await sandbox.json('queue', 'pause', 'default');
  for (const name of ['one', 'two']) await sandbox.json('add', '--name', name, '--', 'true');
  const { page } = await launch('Queues');
  await filterBy(page, 'Pending 2');
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  await row(page, 'one').hover();

  await sandbox.json('cancel', '2');
  await sandbox.json('add', '--name', 'three', '--', 'true');
  await expect(page.getByRole('button', { name: '1 new job' })).toBeVisible();
  await expect(rows(page)).toHaveText([/Cancelled.*two/, /Pending.*one/]);
  await page.getByRole('heading', { name: 'Queues' }).hover();
  await expect(rows(page)).toHaveText([/three/, /one/]);
});

test('the list is driven by keyboard', async ({ launch, sandbox }) => {
  await sandbox.json('queue', 'pause', 'default');
  for (const name of ['one', 'two', 'three']) await sandbox.json('add', '--name', name, '--', 'true');
  const { page } = await launch('Queues');
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await grid(page).focus();
  for (const key of ['ArrowDown', 'Space', 'Shift+ArrowDown']) await page.keyboard.press(key);
  await expect(grid(page).getByRole('row', { selected: true })).toHaveText([/two/, /one/]);

  await page.keyboard.press('Enter');
  await expect(inspector).toContainText('Waiting for the queue to be resumed');
  await page.keyboard.press('Home');
  await expect(inspector.getByRole('heading', { name: 'three' })).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(grid(page).getByRole('row', { selected: true })).toHaveCount(0);
  await expect(inspector).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(inspector).toBeHidden();
});

test('thousands of jobs are drawn a screenful at a time, and stay live at any depth', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('queue', 'pause', 'default');
  const { page } = await launch('Queues');
  await page.evaluate(`Promise.all(Array.from({ length: 3000 }, (_, index) =>
    window.lull.call('jobs.add', { command: 'true', name: 'file ' + (index + 1) })))`);
  await expect(row(page, 'file 3000')).toBeVisible();

  await expect(async () => {
    await grid(page).press('End');
    await expect(row(page, 'file 1')).toBeInViewport({ timeout: 500 });
  }).toPass({ intervals: [0] });
  await expect(grid(page)).toHaveAttribute('aria-rowcount', '3001');
  expect(await rows(page).count()).toBeLessThan(60);

  await sandbox.json('cancel', '1');
  await expect(row(page, 'file 1')).toContainText('Cancelled');
  await grid(page).press('ControlOrMeta+a');
  await page.getByRole('button', { name: 'Cancel 2,999' }).click();
  await page.getByRole('button', { name: 'Cancel 2,999 jobs' }).click();
  await expect(page.getByRole('radio', { name: 'Cancelled 3,000' })).toBeAttached();
});

test('a period leaves out the jobs from before it, and Clear filters brings them back', async ({
  launch,
  sandbox,
}) => {
  const history = beginHistory(sandbox, 3 * 3_600_000);
  await history.call('jobs.add', { name: 'earlier', command: 'true', paused: true });
  await history.stop();
  const { page } = await launch('Queues');
  const period = page.getByRole('combobox', { name: 'Added or ended' });

  await period.selectOption('Last 24 hours');
  await expect(row(page, 'earlier')).toBeVisible();
  await period.selectOption('Last hour');
  await expect(page.getByText('No jobs in that time')).toBeVisible();
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await expect(row(page, 'earlier')).toBeVisible();
});
