import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from '@playwright/test';
import { expect, openScreen, test } from '../support/app.ts';

async function edit(page: Page): Promise<void> {
  await page
    .getByRole('button', { name: /^Actions for/ })
    .first()
    .click();
  await page.getByRole('menuitem', { name: 'Edit and run…' }).click();
}

test('a pasted list is previewed, tried and run, and Edit adds lines or replaces them', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch();
  await openScreen(page, 'Batches');
  await page.getByRole('button', { name: 'Paste a list' }).click();
  const dialog = page.getByRole('dialog', { name: 'New batch' });
  await dialog.getByRole('button', { name: 'Start' }).click();
  await expect(dialog).toContainText('Paste or type the list');

  await dialog.getByRole('textbox', { name: 'List' }).fill('one\n\n<b>two</b> $(id)\none\nbad\n');
  const command = `echo {} >> ${sandbox.path('ran')}; test {} != bad`;
  await dialog.getByRole('textbox', { name: 'Command' }).fill(command);
  await dialog.getByLabel('When', { exact: true }).selectOption({ label: 'Now' });
  const preview = dialog.getByRole('region', { name: 'Preview' });
  await expect(preview).toContainText(/3 lines.*1 line repeats an earlier one/);
  await expect(preview.getByRole('listitem')).toHaveText([/echo one/, /echo '<b>two/, /echo bad/]);
  await dialog.getByRole('button', { name: 'Try one line' }).click();
  await expect(dialog.getByRole('region', { name: 'Trial' })).toContainText('Succeeded');
  await expect(preview).toContainText('2 to run');

  await dialog.getByRole('button', { name: 'Start' }).click();
  const about = page.getByRole('region', { name: 'About the batch' });
  await expect(about).toContainText(/2 of 3.*1 of 2 lines failed.*Stored from a pipe or a paste/);
  await expect(about).not.toContainText(/\bfiles?\b/i);
  expect(sandbox.read('ran').trim().split('\n').toSorted()).toEqual(['<b>two</b> $(id)', 'bad', 'one']);

  const editor = page.getByRole('dialog', { name: 'Edit list' });
  await edit(page);
  await editor.getByRole('textbox', { name: 'More lines' }).fill('three');
  await editor.getByRole('button', { name: 'Save and run' }).click();
  await expect(about).toContainText(/3 of 4.*1 failed/);

  await edit(page);
  await editor.getByRole('textbox', { name: 'More lines' }).fill('one');
  await editor.getByText('Remove the other lines').click();
  await editor.getByRole('button', { name: 'Save and run' }).click();
  await expect(about).toContainText(/3 of 3.*Finished/);
  expect(sandbox.read('ran').trim().split('\n')).toHaveLength(4);
});

test('a list file sends a request for each line, and Run again reads it anew', async ({
  launch,
  sandbox,
}) => {
  const asked: string[] = [];
  const server = createServer((request, response) => response.end(void asked.push(request.url ?? '')));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const file = sandbox.write('urls.txt', `${base}/a\r\nnot one\r\n`);
  const { page } = await launch();
  await openScreen(page, 'Batches');
  await page.getByRole('button', { name: 'New batch' }).click();
  const dialog = page.getByRole('dialog', { name: 'New batch' });
  await dialog.getByText('A list file').click();
  await dialog.getByRole('textbox', { name: 'List file' }).fill(file);
  await dialog.getByText('HTTP request').click();
  await dialog.getByRole('textbox', { name: 'URL' }).fill('{}');
  await dialog.getByLabel('When', { exact: true }).selectOption({ label: 'Now' });
  const preview = dialog.getByRole('region', { name: 'Preview' });
  await expect(preview.getByRole('list', { name: 'Sample commands' })).toHaveText(`GET ${base}/a`);
  await expect(preview.getByRole('list', { name: 'Problems' })).toContainText(/line 2.*"not one"/);
  await dialog.getByRole('button', { name: 'Start' }).click();
  const about = page.getByRole('region', { name: 'About the batch' });
  await expect(about).toContainText(/1 of 2.*Incomplete.*urls\.txt.*GET \{\}/);

  sandbox.write('urls.txt', `${base}/a\n${base}/b\n`);
  await page.getByRole('button', { name: 'Run again' }).click();
  await expect(about).toContainText(/2 of 2.*Finished/);
  expect(asked).toEqual(['/a', '/b']);
  server.close();
});
