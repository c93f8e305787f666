import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { check } from '../support/looks.ts';
import { expect, test, until } from '../support/app.ts';
import { test as inBrowser } from '../support/web.ts';

const log = (page: Page): Locator => page.getByRole('log', { name: 'Output' });
const findField = (page: Page): Locator => page.getByRole('textbox', { name: 'Find in the output' });

async function expectCurrentMatch(page: Page, count: string, line: number): Promise<void> {
  await expect(page.getByText(count, { exact: true })).toBeVisible();
  await expect(log(page).locator(`[data-line="${line}"] mark[data-current]`)).toBeInViewport();
}

test('find, a jump to a line and Save reach more lines than the view holds', async ({ launch, sandbox }) => {
  await sandbox.json(
    'add',
    '--name',
    'long',
    '--',
    `seq 600000 | sed 's/^\\(5\\|100000\\|599000\\)$/& Needle/'`,
  );
  await sandbox.lull('drain');
  const { page, electron } = await launch('Queues');
  await page.getByRole('row', { name: 'long' }).click();
  await expect(log(page)).toContainText('600000');

  await page.getByRole('tab', { name: 'Details' }).click();
  await page.keyboard.press('/');
  await expect(findField(page)).toBeFocused();
  await page.keyboard.type('needle');
  await expectCurrentMatch(page, '1 of 3', 5);
  await page.keyboard.press('Enter');
  await expectCurrentMatch(page, '2 of 3', 100_000);
  await page.reload();
  await expectCurrentMatch(page, '2 of 3', 100_000);
  await findField(page).press('Shift+Enter');
  await findField(page).press('Shift+Enter');
  await expectCurrentMatch(page, '3 of 3', 599_000);

  const lineField = page.getByRole('textbox', { name: 'Go to line' });
  await lineField.fill('123456');
  await lineField.press('Enter');
  await expect(log(page).locator('[aria-current]')).toHaveText('123456');
  await expect(log(page).locator('[aria-current]')).toBeInViewport();
  await lineField.fill('600001');
  await lineField.press('Enter');
  await expect(page.getByText('There is no line 600,001. The output has 600,000 lines.')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+F');
  await page.keyboard.press('Escape');
  await expect(findField(page)).toHaveValue('');

  const filePath = join(sandbox.work, 'saved.txt');
  await electron.evaluate(({ dialog }, path) => {
    dialog.showSaveDialog = () => Promise.resolve({ canceled: false, filePath: path });
  }, filePath);
  await page.getByRole('button', { name: 'Save output' }).click();
  await expect(page.getByText('Saved the output.')).toBeVisible();
  const saved = readFileSync(filePath, 'utf8').split('\n');
  expect([saved.length, saved[99_999]]).toEqual([600_001, '100000 Needle']);
});

inBrowser(
  'a line has one number in the view, a search and the saved file, also past a cut',
  async ({ browse, sandbox }) => {
    const flood = `seq -f '%0999.0f' 7000`;
    const script = [flood, until('go'), flood, String.raw`printf '1%%\r\033[31mthe needle\033[0m\nbye\n'`];
    await sandbox.json('add', '--name', 'flood', '--', script.join('; '));
    const page = await browse('Queues');
    await page.getByRole('row', { name: 'flood' }).click();
    await expect(log(page).locator('[data-line="7000"]')).toBeVisible();
    sandbox.write('go');
    await sandbox.lull('wait', '1');

    const [{ line }]: [{ line: number }] = await sandbox.json('search', 'needle');
    await expect(log(page).locator(`[data-line="${line}"]`)).toHaveText('the needle');
    const downloading = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Save output' }).click();
    const download = await downloading;
    expect(download.suggestedFilename()).toBe('job-1-run-1.txt');
    expect(readFileSync(await download.path(), 'utf8').split('\n')[line - 1]).toBe('the needle');
  },
);

inBrowser(
  'Search groups lines by job, keeps its filters, and opens a run at its line',
  async ({ browse, sandbox }) => {
    const twice = `[ -e tried ] && exit; touch tried; seq 500; echo '<b>Disk</b> full'; seq 500; exit 1`;
    await sandbox.json('add', '--name', 'upload', '--attempts', '2', '--backoff', '1ms', '--', twice);
    await sandbox.json('add', '--name', 'noisy', '--', `seq -f 'disk %.0f' 40; exit 1`);
    await sandbox.lull('wait', '1', '2');
    const page = await browse();
    await page.keyboard.press('ControlOrMeta+K');
    await page.keyboard.type('search disk');
    await page.keyboard.press('Enter');

    const results = page.getByRole('listbox', { name: 'Matching lines' });
    await expect(results.getByRole('group')).toHaveText([
      /^noisy Job 2 Failed.*disk 5 35 more lines in this run$/,
      /^upload Job 1 Succeeded.*501 <b>Disk<\/b> full Run 1$/,
    ]);
    await expect(page.getByText('41 lines in 2 jobs. 2 runs searched.')).toBeVisible();
    await page.getByRole('combobox', { name: 'Filter by state' }).selectOption('Succeeded');
    await page.reload();
    await expect(results.getByRole('option')).toHaveCount(1);

    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expectCurrentMatch(page, '1 of 1', 501);
    await expect(page).toHaveURL(/#\/search\?q=disk&state=succeeded&job=1&run=1&line=501&find=disk$/);
    await expect(page.getByText('Exit code 1 · 500')).toBeVisible();
    await check(page, 'Search, with a match open');

    await page.getByRole('searchbox').fill('nowhere');
    await expect(page.getByRole('heading', { name: 'No output has this text' })).toBeVisible();
  },
);
