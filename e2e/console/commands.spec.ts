import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ElectronApplication, Page } from '@playwright/test';
import { expect } from '../support/app.ts';
import { choose, heading, screenNames } from '../support/console.ts';
import { test } from '../support/web.ts';

async function chooseInMenu(electron: ElectronApplication, id: string): Promise<void> {
  await electron.evaluate(
    ({ Menu }, item) => void Menu.getApplicationMenu()?.getMenuItemById(item)?.click(),
    id,
  );
}

async function search(page: Page, text: string): Promise<void> {
  await page.keyboard.press('Control+K');
  await page.getByRole('combobox', { name: 'Command, name or id' }).fill(text);
}

test('a new user runs a real command from the Overview, which then has something to show', async ({
  launch,
}) => {
  const { page } = await launch();
  const command = page.getByRole('textbox', { name: 'Try a command' });
  const offered = await command.inputValue();
  await command.fill(' ');
  await command.press('Enter');
  await expect(page.getByText('Type a command, such as')).toBeVisible();
  await command.fill(offered);
  await page.getByRole('button', { name: 'Run it' }).click();
  await expect(page.getByRole('log', { name: 'Output' })).toContainText('Mounted on');
  await expect(page.getByRole('main')).toContainText('1 job succeeded');
  await expect(command).toBeHidden();

  for (const [way, dialog] of Object.entries({
    'Add a schedule': 'New schedule',
    'Import a crontab': 'crontab',
    'Process a folder': 'New batch',
    'Write a workflow': 'New workflow',
  })) {
    await page.getByRole('button', { name: way }).click();
    await expect(page.getByRole('dialog', { name: dialog })).toBeVisible();
    await page.keyboard.press('Escape');
  }
});

test('the palette reaches every screen, and finds things by name or id', async ({ launch, sandbox }) => {
  const { page } = await launch();
  for (const name of await screenNames(page)) {
    await choose(page, name);
    await expect(heading(page)).toHaveText(name);
    await expect(page.getByRole(name === 'Search' ? 'searchbox' : 'main')).toBeFocused();
  }

  sandbox.write('photos/a.raw');
  await sandbox.json('queue', 'set', 'summer-queue', '--when', 'manual');
  await sandbox.json('add', '--queue', 'summer-queue', '--name', '<b>Summer</b> job', '--', 'true');
  await sandbox.json('schedule', 'add', 'Summer schedule', '@yearly', '--', 'true');
  await sandbox.json('each', 'photos', '--name', 'Summer batch', '--queue', 'default', '--', 'false', '{}');
  for (const name of ['summer-flow', 'other'])
    await sandbox.json('workflow', 'start', sandbox.write(`${name}.yaml`, 'steps:\n  - wait: go'));

  await search(page, 'SUMMER');
  await expect(page.getByRole('option')).toHaveText([
    'summer-queue Queue',
    'Summer schedule Schedule',
    'Summer batch Batch',
    'summer-flow Workflow 1 · Running',
    '<b>Summer</b> job Job 1 · Pending',
  ]);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(heading(page)).toHaveText('Summer schedule');
  await choose(page, 'summer-queue');
  await expect(page.getByRole('button', { name: 'Drain summer-queue' })).toBeVisible();
  await search(page, '#1');
  await expect(page.getByRole('option')).toContainText(['Workflow 1', 'Job 1']);
  await page.getByRole('option', { name: 'Job 1' }).click();
  await expect(page.getByRole('complementary', { name: 'Job inspector' })).toBeFocused();
  await search(page, '%');
  await expect(page.getByRole('dialog')).toContainText('Nothing matches “%”');
  await page.keyboard.press('Escape');

  await choose(page, 'Overview');
  await page.getByRole('button', { name: 'Summer batch 1 file failed.' }).click();
  await expect(heading(page)).toHaveText('Summer batch');

  await choose(page, 'Pause for an hour');
  await expect(page.getByRole('contentinfo').getByRole('button', { name: 'Resume' })).toBeVisible();
  await choose(page, 'Resume');
  await expect(page.getByRole('contentinfo').getByRole('button', { name: 'Pause' })).toBeVisible();
});

test('shortcuts leave typing and open dialogs alone, and menus work with the window closed', async ({
  launch,
}) => {
  const { electron, page } = await launch();
  await expect(heading(page)).toHaveText('Overview');
  await page.keyboard.type('gq');
  await expect(page.getByText('No jobs yet')).toBeVisible();
  await page.keyboard.type('/gs?');
  await expect(page.getByRole('searchbox', { name: 'Search jobs' })).toHaveValue('gs?');
  await page.getByRole('button', { name: 'New job' }).first().focus();
  await page.keyboard.type('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText(
    'New jobCtrl+NorN then J',
  );
  await page.keyboard.type('gs');
  await page.keyboard.press('Escape');
  await expect(heading(page)).toHaveText('Queues');

  await page.keyboard.type('nq');
  await page.keyboard.type('kept');
  await chooseInMenu(electron, 'overview');
  await expect(page.getByText('Close the dialog first.')).toBeVisible();
  await expect(page.getByRole('dialog').getByLabel('Name')).toHaveValue('kept');

  await page.close();
  const reopened = electron.waitForEvent('window');
  await chooseInMenu(electron, 'new-schedule');
  await expect((await reopened).getByRole('dialog', { name: 'New schedule' })).toBeVisible();
});

test('a browser has the palette and the plain keys, and does not list the menus’ shortcuts', async ({
  browse,
}) => {
  const page = await browse();
  await page.keyboard.type('g,');
  await expect(heading(page)).toHaveText('Settings');
  await choose(page, 'Keyboard shortcuts');
  await expect(page.getByRole('dialog')).toContainText('New jobN then J');
});

test('the window opens where it was before a crash, unless its record is damaged', async ({
  launch,
  sandbox,
}) => {
  const record = join(sandbox.home, 'window/place.json');
  const bounds = { x: 120, y: 90, width: 1000, height: 640 };
  const boundsOf = (electron: ElectronApplication): Promise<unknown> =>
    electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getBounds());
  const first = await launch();
  await first.electron.evaluate(
    ({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]?.setBounds(to),
    bounds,
  );
  await expect(() => expect(JSON.parse(readFileSync(record, 'utf8'))).toMatchObject({ bounds })).toPass();
  await first.kill();

  const { electron, page } = await launch();
  await expect.poll(() => boundsOf(electron)).toEqual(bounds);
  await page.close();
  // The window closes a moment after its page, and saves its position then.
  await expect.poll(() => boundsOf(electron)).toBeUndefined();
  writeFileSync(record, '{"bounds":');
  await chooseInMenu(electron, 'overview');
  await expect.poll(() => boundsOf(electron)).toMatchObject({ width: 1280, height: 800 });
});
