import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { drawPicture } from '../../core/test/media/media-folder.ts';
import { expect, test } from '../support/app.ts';
import { expectCode } from '../support/editor.ts';
import { call } from '../support/console.ts';

test('pictures get a size, a format and names of their own with no command in sight', async ({
  launch,
  sandbox,
}) => {
  for (const format of ['jpg', 'png']) sandbox.write(`../user/Photos/a.${format}`, drawPicture(format, 1));
  const results = ['jpg', 'png'].map((format) => sandbox.path(`../user/Photos/resized/a.${format}.webp`));
  const measure = () => execFileSync('identify', ['-format', '%m %w;', ...results], { encoding: 'utf8' });
  const { page } = await launch('Batches');
  await page.getByRole('button', { name: 'New batch' }).click();
  const dialog = page.getByRole('dialog');
  const field = (name: string) => dialog.getByRole('textbox', { name, exact: true });
  const preview = dialog.getByRole('region', { name: 'Preview' });
  await field('Folder').fill('~/Photos');
  await dialog.getByText('Resize images').click();
  await expect(preview.getByRole('listitem')).toHaveText(['a.jpg → resized/a.jpg', 'a.png → resized/a.png']);
  await expect(field('Command')).toBeHidden();
  await expect(dialog).not.toContainText('Only the last');
  await expect(dialog.getByLabel('When', { exact: true })).toBeInViewport({ ratio: 1 });
  await dialog.getByLabel('When', { exact: true }).selectOption({ label: 'Now' });

  await dialog.getByRole('button', { name: 'Limit by age or size' }).click();
  await field('Older than').fill('30');
  await expect(dialog).toContainText('Older than: "30" has no unit');
  await expect(preview).toBeHidden();
  await field('Longest side').fill('');
  await dialog.getByRole('button', { name: 'Start' }).click();
  await expect(field('Older than')).toHaveAccessibleDescription(/has no unit/);
  await expect(field('Longest side')).toHaveAccessibleDescription(/Give a number/);
  await dialog.getByRole('button', { name: 'Remove limit 1' }).click();

  await field('Longest side').pressSequentially('800');
  await field('Ending').fill('webp');
  await expect(preview).toContainText('2 refused');
  await dialog.getByRole('button', { name: 'Keep both' }).click();
  await expect(preview).toContainText('a.png → resized/a.png.webp');
  await dialog.getByRole('button', { name: 'Start' }).click();
  const about = page.getByRole('region', { name: 'About the batch' });
  await expect(about).toContainText(/2 of 2.*Finished/);
  expect(measure()).toBe('WEBP 800;WEBP 800;');

  await page
    .getByRole('button', { name: /^Actions for/ })
    .first()
    .click();
  await page.getByRole('menuitem', { name: 'Edit and run…' }).click();
  await expect(field('Longest side')).toHaveValue('800');
  await field('Longest side').fill('400');
  await dialog.getByRole('button', { name: 'Show the command' }).click();
  await expectCode(field('Command'), /400x400/);
  await dialog.getByRole('button', { name: 'Save and run' }).click();
  await page.getByRole('button', { name: /redo 2 files/i }).click();
  await expect.poll(measure).toBe('WEBP 400;WEBP 400;');
});

test('pasted addresses are downloaded with no placeholder, and with nothing of an earlier starter', async ({
  launch,
  sandbox,
}) => {
  const server = createServer((request, response) => response.end(request.url));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve).unref());
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { page } = await launch('Batches');
  await page.getByRole('button', { name: 'New batch' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByText('Convert videos to MP4').click();
  await dialog.getByText('A pasted list').click();
  await dialog.getByRole('textbox', { name: 'List' }).fill(`${base}/a.txt\n${base}/b/c.txt`);
  await dialog.getByText('Download or HTTP request').click();
  await expect(dialog).toContainText('To download, choose a folder.');
  await dialog.getByRole('textbox', { name: 'Put results in' }).fill(sandbox.path('got'));
  await dialog.getByLabel('When', { exact: true }).selectOption({ label: 'Now' });
  await dialog.getByRole('button', { name: 'Start' }).click();
  await expect(page.getByRole('region', { name: 'About the batch' })).toContainText(/2 of 2.*Finished/);
  expect(sandbox.read('got/127.0.0.1/b/c.txt')).toBe('/b/c.txt');
  expect((await call(page, 'batches.get', { name: 'list' })).spec.job).not.toHaveProperty('expect');
  server.close();
});
