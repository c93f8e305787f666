import type { Locator, Page } from '@playwright/test';
import { expect, test } from '../support/app.ts';

const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });

test('a chosen theme colours the window and its frame, and is kept after a restart', async ({ launch }) => {
  const first = await launch('Settings');
  await first.page.getByRole('radiogroup', { name: 'Theme' }).getByText('Dark').click();
  await expect(first.page.locator('body')).toHaveCSS('background-color', 'rgb(23, 24, 27)');
  await first.electron.close();

  const { page, electron } = await launch('Settings');
  await expect(page.getByRole('radio', { name: 'Dark' })).toBeChecked();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(23, 24, 27)');
  await expect.poll(() => electron.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark');
});

test('retention and notice settings can be changed, and an invalid limit is refused', async ({ launch }) => {
  const { page } = await launch('Settings');
  const kept = page.getByRole('group', { name: 'What is kept' });
  await expect(kept).toContainText('30d, up to 100,000 jobs, and 7 daily backups.');
  await button(kept, 'Change…').click();
  await page.getByLabel('Keep finished work for').fill('2h');
  await page.getByLabel('Daily backups to keep').fill('0');
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toContainText('This must be at least a day.');
  await page.getByLabel('Keep finished work for').fill('90d');
  await page.keyboard.press('Enter');
  await expect(kept).toContainText('90d, up to 100,000 jobs. No daily backup is made.');

  const notices = page.getByRole('group', { name: 'Where notices go' });
  await button(notices, 'Change…').click();
  await page.getByRole('textbox', { name: 'Command' }).fill('true');
  await button(page, 'Save').click();
  await expect(notices).toContainText('desktop notifications and a command.');
});

const CONFIG = `queues:
  archive:
    concurrency: 3
schedules:
  nightly:
    cron: 0 3 * * *
    run: echo '<b>hello</b>'
`;

test('a config file is corrected by line, shown as a diff, applied and exported', async ({
  launch,
  sandbox,
}) => {
  const { page, electron } = await launch('Settings');
  await sandbox.json('queue', 'set', 'archive', '--concurrency', '2');
  const file = sandbox.write('lull.yaml', CONFIG.replace('0 3 *', '0 33 *'));
  await button(page, 'Apply a file…').click();
  const dialog = page.getByRole('dialog');
  const changes = dialog.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  await dialog.getByRole('textbox', { name: 'File' }).fill(file);
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('list', { name: 'Problems' })).toContainText(/Line 6:.*33/);
  await expect(dialog.getByRole('button', { name: /^Apply/ })).toHaveCount(0);

  sandbox.write('lull.yaml', CONFIG);
  await button(dialog, 'Show the difference').click();
  await expect(changes).toHaveText([
    /Changequeue archiveconcurrency: 2 → 3/,
    /Addschedule nightly.*<b>hello<\/b>/,
  ]);

  sandbox.write('lull.yaml', CONFIG.replace('concurrency: 3', 'concurrency: 4'));
  await button(dialog, 'Apply 2 changes').click();
  await expect(dialog).toContainText('Nothing was applied');
  await expect(changes.first()).toContainText('2 → 4');
  expect((await sandbox.lull('schedule', 'show', 'nightly')).code).not.toBe(0);
  await button(dialog, 'Apply 2 changes').click();
  await expect(page.getByRole('status', { name: 'Message' })).toContainText('Applied 2 changes.');
  expect((await sandbox.lull('schedule', 'show', 'nightly')).code).toBe(0);

  // Playwright cannot press a button of the system's dialog.
  await electron.evaluate(({ dialog: system }, filePath) => {
    system.showSaveDialog = async () => ({ canceled: false, filePath });
  }, sandbox.path('exported.yaml'));
  await button(page, 'Export…').click();
  await expect.poll(() => sandbox.read('exported.yaml')).toContain('concurrency: 4');
  await button(page, 'Apply a file…').click();
  await dialog.getByRole('textbox', { name: 'File' }).fill(sandbox.path('exported.yaml'));
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('Everything already matches this file.');
});
