import { createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test, until } from '../support/app.ts';

test('commands added in the form checksum and compress real files when their queue is drained', async ({
  launch,
  sandbox,
}) => {
  const content = randomBytes(200_000);
  const checksum = createHash('sha256').update(content).digest('hex');
  sandbox.write('my photo.raw', content);
  const { page } = await launch('Queues');
  const dialog = page.getByRole('dialog');
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });

  await page.getByRole('button', { name: 'New queue' }).click();
  await dialog.getByLabel('Name').fill('archive');
  await dialog.getByLabel('When it runs').selectOption('manual');
  await dialog.getByRole('button', { name: 'Create queue' }).click();
  await expect(page.getByRole('button', { name: 'Drain archive' })).toBeVisible();

  const commands = { Checksum: 'sha256sum "my photo.raw" | tee sums', Compress: 'gzip -kv "my photo.raw"' };
  for (const [name, command] of Object.entries(commands)) {
    await page.getByRole('button', { name: 'New job', exact: true }).click();
    await dialog.getByRole('textbox', { name: 'Command' }).fill(command);
    await dialog.getByRole('textbox', { name: 'Folder' }).fill(sandbox.work);
    await dialog.getByRole('textbox', { name: 'Name' }).fill(name);
    await dialog.getByRole('button', { name: 'Add job' }).click();
    await expect(inspector.getByRole('heading', { name })).toBeVisible();
    await expect(inspector).toContainText('Waiting for a manual drain');
  }
  expect(sandbox.read('sums')).toBe('');

  await page.getByRole('button', { name: 'Drain archive' }).click();
  await expect(page.getByRole('region', { name: 'Drain report' })).toContainText(
    '2 completed. Nothing more is ready.',
  );
  expect(sandbox.read('sums')).toBe(`${checksum}  my photo.raw\n`);
  expect(gunzipSync(readFileSync(sandbox.path('my photo.raw.gz'))).equals(content)).toBe(true);
  await expect(inspector.getByRole('log')).toContainText('my photo.raw.gz');
  await page.getByRole('row', { name: /Checksum/ }).click();
  await expect(inspector.getByRole('log')).toContainText(checksum);
});

test('a drain stays within its budget, and Stop lets the running job finish', async ({ launch, sandbox }) => {
  await sandbox.json('queue', 'set', 'default', '--when', 'manual', '--concurrency', '1');
  for (const command of ['true', 'exit 3', until('go'), 'true']) await sandbox.json('add', '--', command);
  const { page } = await launch('Queues');
  const report = page.getByRole('region', { name: 'Drain report' });

  await page.getByRole('button', { name: 'Drain with a budget' }).click();
  await page.getByLabel('Job limit').fill('2');
  await page.getByRole('button', { name: 'Start drain' }).click();
  await expect(report).toContainText('1 completed, 1 failed. Stopped at the job limit.');

  await page.getByRole('button', { name: 'Drain all' }).click();
  await expect(page.getByRole('region', { name: 'Draining all queues' })).toContainText(
    '0 of 2 done · 1 running',
  );
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(page.getByRole('region', { name: 'Stopping the drain of all queues' })).toBeVisible();
  sandbox.write('go');
  await expect(report).toContainText('1 completed. Stopped on request.');
  await expect(page.getByRole('contentinfo')).toContainText('1 pending');
  await page.getByRole('button', { name: 'Dismiss the report' }).click();
  await expect(report).toBeHidden();
});

test('a drain started from the CLI shows its progress and its report', async ({ launch, sandbox }) => {
  await sandbox.json('queue', 'set', 'later', '--when', 'manual');
  await sandbox.json('add', '--queue', 'later', '--', until('go'));
  const { page } = await launch('Queues');
  await expect(page.getByText('Desktop engine running')).toBeVisible();

  const drained = sandbox.json('drain', '--queue', 'later');
  await expect(page.getByRole('contentinfo')).toContainText('Draining later: 0 of 1 done');
  await expect(page.getByRole('progressbar', { name: 'Drain progress' })).toBeVisible();
  sandbox.write('go');
  await drained;
  await expect(page.getByRole('region', { name: 'Drain report' })).toContainText('1 completed.');
});
