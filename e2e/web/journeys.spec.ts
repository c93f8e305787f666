import type { Locator, Page } from '@playwright/test';
import { expect, openScreen, until } from '../support/app.ts';
import { test } from '../support/web.ts';

const inspector = (page: Page): Locator => page.getByRole('complementary', { name: 'Job inspector' });
const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });
const field = (page: Page, name: string): Locator =>
  page.getByRole('dialog').getByRole('textbox', { name, exact: true });

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

test('in a browser, a job is added and its output is live, with markup staying text', async ({
  browse,
  sandbox,
}) => {
  sandbox.write('markup', `${MARKUP}<script>document.title=2</script>\n`);
  const page = await browse('Queues');
  await button(page, 'New job').click();
  await field(page, 'Command').fill(`cat markup; ${until('go')}; echo the end`);
  await field(page, 'Folder').fill(sandbox.work);
  await field(page, 'Name').fill(MARKUP);
  await button(page, 'Add job').click();

  const log = inspector(page).getByRole('log');
  await expect(inspector(page).getByRole('heading', { name: MARKUP })).toBeVisible();
  await expect(log).toHaveText(sandbox.read('markup'));
  sandbox.write('go');
  await expect(log).toContainText('the end');
  await expect(page.getByRole('row', { name: MARKUP })).toContainText('Succeeded');
  await expect(page.locator('#root').locator('img, b, script')).toHaveCount(0);
  await expect(page).toHaveTitle(/Lull/);
});

test('in a browser, jobs from the CLI appear by push and are drained', async ({ browse, sandbox }) => {
  const page = await browse('Queues');
  await sandbox.json('queue', 'set', 'archive', '--when', 'manual');
  for (const name of ['one', 'two'])
    await sandbox.json('add', '--queue', 'archive', '--name', `part ${name}`, '--', `echo ${name} > ${name}`);
  await expect(page.getByRole('row', { name: /part (one|two)/ })).toHaveCount(2);
  expect(sandbox.read('one')).toBe('');

  await button(page, 'Drain all').click();
  await expect(page.getByRole('region', { name: 'Drain report' })).toContainText('2 completed.');
  expect(sandbox.read('one') + sandbox.read('two')).toBe('one\ntwo\n');
});

test('in a browser, a schedule is made and run now', async ({ browse, sandbox }) => {
  const page = await browse('Schedules');
  await button(page, 'New schedule').first().click();
  await field(page, 'Name').fill('Leap day');
  await field(page, 'Command').fill('echo hello > greeting');
  await field(page, 'Folder').fill(sandbox.work);
  await page.getByLabel('Repeat').selectOption('cron');
  await field(page, 'Cron expression').fill('0 0 29 2 *');
  await button(page.getByRole('dialog'), 'Add schedule').click();
  await button(page, 'Run now').click();
  await expect(page.getByRole('row', { name: /Succeeded/ })).toBeVisible();
  expect(sandbox.read('greeting')).toBe('hello\n');
});

test('in a browser, a batch takes a typed path, and a dropped folder is explained', async ({
  browse,
  sandbox,
}) => {
  for (const name of ['a', 'b', 'c']) sandbox.write(`photos/${name}.raw`);
  const page = await browse('Batches');
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [sandbox.path('photos')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
  await expect(page.getByRole('status', { name: 'Message' })).toContainText('type its path');

  await button(page, 'Enter a folder').click();
  const dialog = page.getByRole('dialog', { name: 'New batch' });
  await expect(dialog).toContainText('The path is on the machine where Lull runs.');
  await expect(button(dialog, 'Choose a folder')).toHaveCount(0);
  await field(page, 'Folder').fill(sandbox.path('photos'));
  await field(page, 'Command').fill('echo {name} >> ../ran');
  await dialog.getByLabel('When', { exact: true }).selectOption({ label: 'Now' });
  await expect(dialog.getByRole('region', { name: 'Preview' })).toContainText('3 files match');
  await dialog.getByRole('button', { name: 'Start' }).click();
  await expect(page.getByRole('region', { name: 'About the batch' })).toContainText(/3 of 3.*Finished/);
  expect(sandbox.read('ran').trim().split('\n').toSorted()).toEqual(['a.raw', 'b.raw', 'c.raw']);
});

test('in a browser, a workflow is approved, and Recover disturbs nothing', async ({ browse, sandbox }) => {
  const page = await browse('Recovery');
  const steps = [{ wait: 'go' }, { run: 'echo published >> log' }];
  await sandbox.json('workflow', 'start', sandbox.write('release.json', JSON.stringify({ steps })));
  await button(page, 'Recover').click();
  const latest = page.getByRole('list', { name: 'Recoveries' }).getByRole('listitem').first();
  await expect(latest).toContainText('On request');
  await expect(latest).toContainText('Nothing needed recovering.');

  await openScreen(page, 'Workflows');
  await button(page, 'release').click();
  expect(sandbox.read('log')).toBe('');
  await button(page, 'Approve').click();
  await expect(page.getByRole('region', { name: 'About the workflow' })).toContainText('Succeeded');
  expect(sandbox.read('log')).toBe('published\n');
});
