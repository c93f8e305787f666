import type { Locator, Page } from '@playwright/test';
import { expect, test, until } from '../support/app.ts';

const grid = (page: Page): Locator => page.getByRole('grid', { name: 'Jobs' });
const row = (page: Page, name: string): Locator =>
  grid(page)
    .getByRole('row')
    .filter({ has: page.getByText(name, { exact: true }) });
const item = (page: Page, name: string): Locator => page.getByRole('menuitem', { name, exact: true });

test("a row's menu opens by its button, a right click and the keyboard, with what fits the job", async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('queue', 'set', 'default', '--concurrency', '1');
  const { page } = await launch('Queues');
  for (const name of ['first', 'second', 'third'])
    await sandbox.json('add', '--name', name, '--', until('go'));
  await expect(row(page, 'first')).toContainText('Running');

  const before = await row(page, 'third').boundingBox();
  await page.getByRole('button', { name: 'Actions for job 3' }).click();
  await expect(item(page, 'Resume')).toHaveCount(0);
  expect(await row(page, 'third').boundingBox()).toEqual(before);
  await item(page, 'Move to front').click();
  await expect(row(page, 'third')).toContainText('At the front, waiting for a free slot');
  await expect(page.getByRole('complementary', { name: 'Job inspector' })).toHaveCount(0);

  await row(page, 'first').click({ button: 'right' });
  await expect(page.getByRole('menuitem')).toContainText(['Inspect', 'Pause', 'Cancel']);
  await expect(item(page, 'Start now')).toHaveCount(0);
  await item(page, 'Pause').click();
  await expect(row(page, 'first')).toContainText('Paused');
  expect(await sandbox.json('show', '1')).toMatchObject({ paused: true, pausedByUser: true });

  await grid(page).focus();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Shift+F10');
  await expect(page.getByRole('menu', { name: 'Actions for job 2' })).toBeVisible();
  await page.keyboard.press('ArrowDown');
  await expect(item(page, 'Start now')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(row(page, 'second')).toContainText('Running');
  await expect(grid(page)).toBeFocused();

  await page.keyboard.press('.');
  await item(page, 'Cancel').click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Cancel job' }).click();
  await expect(row(page, 'second')).toContainText('Cancelled');
  await row(page, 'second').click({ button: 'right' });
  await item(page, 'Retry').click();
  await expect(row(page, 'second')).not.toContainText('Cancelled');
});

test('the inspector and a selection have the same actions, and a double click acts once', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('add', '--name', 'held', '--paused', '--', until('go'));
  await sandbox.json('add', '--name', 'needy', '--queue', 'idle', '--needs', 'path:drive', '--', 'true');
  const { page } = await launch('Queues');
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await row(page, 'needy').click();
  await inspector.getByRole('button', { name: 'Start now' }).click();
  await expect(page.getByRole('status', { name: 'Message' })).toContainText('Job 2 still waits for');

  await row(page, 'held').click();
  await inspector.getByRole('button', { name: 'Resume' }).dblclick({ delay: 200 });
  await expect(row(page, 'held')).toContainText('Running');
  const { journal } = await sandbox.json('show', '1');
  expect(journal).toMatchObject(['added', 'paused', 'resumed', 'started'].map((event) => ({ event })));

  for (const name of ['held', 'needy']) await row(page, name).getByRole('checkbox').click();
  await page.getByRole('button', { name: 'Actions for the selected jobs' }).click();
  await item(page, 'Pause (2)').click();
  for (const name of ['held', 'needy']) await expect(row(page, name)).toContainText('Paused');
});
