import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import Database from 'better-sqlite3';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { expect, openScreen, test } from '../support/app.ts';

const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });
const banner = (page: Page): Locator => page.getByRole('region', { name: 'Restored from a backup' });
const toast = (page: Page): Locator => page.getByRole('status', { name: 'Message' });
const damaged = (page: Page): Locator => page.getByRole('heading', { name: 'Lull cannot read its catalog' });
const catalogOf = (sandbox: Sandbox): string => join(sandbox.home, 'catalog.db');

function keptCatalogs(sandbox: Sandbox): Buffer[] {
  const folder = join(sandbox.home, 'set-aside');
  return readdirSync(folder).map((name) => readFileSync(join(folder, name, 'catalog.db')));
}

/** Writes over part of the catalog, as a failing disk would. */
function corruptCatalog(sandbox: Sandbox, from: number, length: number): Buffer {
  const content = readFileSync(catalogOf(sandbox)).fill('x', from, from + length);
  writeFileSync(catalogOf(sandbox), content);
  return content;
}

/** Adds one job, and damages the catalog so that only reading the job's journal fails. */
async function damageJournal(sandbox: Sandbox): Promise<void> {
  await sandbox.json('add', '--name', 'Report', '--in', '1d', '--', 'true');
  await sandbox.json('cancel', '1');
  const catalog = new Database(catalogOf(sandbox), { fileMustExist: true });
  const size = catalog.pragma('page_size', { simple: true }) as number;
  const root = catalog
    .prepare(`SELECT rootpage FROM sqlite_schema WHERE name = 'journal_by_job'`)
    .pluck()
    .get() as number;
  catalog.close();
  corruptCatalog(sandbox, (root - 1) * size, size);
}

test('a backup is restored with its queues paused, and nothing runs until they are resumed', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch('Settings');
  await sandbox.json('add', '--name', 'before the backup', '--', 'true');
  await sandbox.json('wait', '1');
  await button(page, 'Back up now').click();
  await expect(toast(page)).toContainText('Backed up.');
  await sandbox.json('add', '--name', 'after the backup', '--', 'true');

  await page.getByRole('list', { name: 'Backups' }).getByRole('button').first().click();
  await expect(page.getByRole('alertdialog')).toContainText('set aside');
  await button(page.getByRole('alertdialog'), 'Restore').click();
  await expect(banner(page)).toContainText(/paused \d queues?\./);
  expect(keptCatalogs(sandbox)).toHaveLength(1);

  await openScreen(page, 'Queues');
  await sandbox.json('add', '--name', 'after the restore', '--', 'true');
  const rows = page.getByRole('grid', { name: 'Jobs' }).getByRole('rowgroup').getByRole('row');
  await expect(rows).toHaveCount(2);
  await expect(rows.last()).toContainText('before the backup');
  await expect(rows.first()).toContainText('Waiting for the queue to be resumed');
  await button(page, 'Resume all').click();
  await expect(rows).toHaveText([/Succeeded/, /Succeeded/]);
  await expect(banner(page)).toHaveCount(0);
});

test('a backup goes to a chosen file and comes back from it, and another file is refused', async ({
  launch,
  sandbox,
}) => {
  const { page, electron } = await launch('Settings');
  const file = sandbox.path('my backup.db');
  // Playwright cannot press a button of the system's dialog.
  await electron.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, file);
  const path = page.getByRole('textbox', { name: 'File' });
  await button(page, 'Back up to a file…').click();
  await button(page, 'Choose a new file').click();
  await expect(path).toHaveValue(file);
  await button(page, 'Back up').click();
  await expect(toast(page)).toContainText(`Backed up to ${file}`);
  expect(statSync(file).size).toBeGreaterThan(0);

  await button(page, 'Restore from a file…').click();
  await path.fill(sandbox.write('letter.txt', 'Not a backup. '.repeat(100)));
  await button(page, 'Restore').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('letter.txt');
  await path.fill(file);
  await button(page, 'Restore').click();
  await expect(banner(page)).toBeVisible();
});

test('a catalog that cannot be opened is replaced by the last good backup from the window, and is kept', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('schedule', 'add', 'nightly', '0 3 * * *', '--', 'true');
  await sandbox.json('backup');
  const content = corruptCatalog(sandbox, 0, 4096);
  const { page } = await launch();
  await expect(damaged(page)).toBeVisible();
  await expect(page.getByRole('alert')).toContainText(catalogOf(sandbox));
  await button(page, 'Run checks').click();
  await expect(page.getByRole('listitem').filter({ hasText: /^Catalog/ })).toContainText('Failed');
  await expect(page.getByRole('main')).not.toContainText('lull restore');

  await button(page, 'Restore this backup…').click();
  await button(page.getByRole('alertdialog'), 'Restore').click();
  await expect(banner(page)).toContainText('1 schedule');
  await expect(page.getByRole('contentinfo')).toContainText('Desktop engine running');
  await openScreen(page, 'Schedules');
  await expect(page.getByRole('row', { name: /nightly/ })).toContainText('Paused');
  expect(keptCatalogs(sandbox).map((kept) => kept.equals(content))).toEqual([true]);
});

test('damage in one table is shown only once that table is read, and Lull can start with an empty catalog', async ({
  launch,
  sandbox,
}) => {
  await damageJournal(sandbox);

  const { page } = await launch('Queues');
  await page.getByRole('row', { name: /Report/ }).click();
  await expect(damaged(page)).toBeVisible();
  await expect(page.getByText('The data folder holds no backup.')).toBeVisible();
  await button(page, 'Start afresh…').click();
  await button(page, 'Start afresh').click();
  await expect(page.getByRole('contentinfo')).toContainText('Desktop engine running');
  await openScreen(page, 'Queues');
  await expect(page.getByText('No jobs yet')).toBeVisible();
  expect(keptCatalogs(sandbox)).toHaveLength(1);
});

test('damage that only the daily backup finds can be repaired from the window', async ({
  launch,
  sandbox,
}) => {
  await damageJournal(sandbox);
  const { page } = await launch('System');
  const statusBar = page.getByRole('contentinfo');
  await expect(statusBar).toContainText('Desktop engine');
  // A change of the settings makes the daily backup run now.
  await sandbox.json('settings', '--keep-backups', '5');
  await expect(statusBar.getByRole('alert')).toHaveText('The daily backup found damage in the catalog.');

  await button(page, 'Run checks').click();
  const results = page.getByRole('list', { name: 'Results' });
  await expect(results).toContainText('is damaged');
  await expect(page.getByRole('main')).not.toContainText('lull restore');
  await button(results, 'Restore or start afresh…').click();
  await button(page, 'Not now').click();

  await button(statusBar, 'Restore or start afresh…').click();
  await button(page, 'Start afresh…').click();
  await button(page, 'Start afresh').click();
  await expect(statusBar).toContainText('Desktop engine running');
  await expect(statusBar.getByRole('alert')).toHaveCount(0);
  expect(keptCatalogs(sandbox)).toHaveLength(1);
});
