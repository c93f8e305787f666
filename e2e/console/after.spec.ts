import { expect, test, until } from '../support/app.ts';

test('a job is added after another, links to it, is cancelled with it and comes back', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch('Queues');
  await expect(page.getByText('Desktop engine running')).toBeVisible();
  await sandbox.json('add', '--name', 'Export', '--', `${until('go')}; test -e mended`);

  await page.getByRole('button', { name: 'New job' }).first().click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('textbox', { name: 'Command' }).fill('true');
  await dialog.getByRole('textbox', { name: 'Name' }).fill('Upload');
  await dialog.getByRole('button', { name: 'More options' }).click();
  await dialog.getByRole('button', { name: 'Wait for other work' }).click();
  await dialog.getByRole('button', { name: 'Add job' }).click();
  await expect(dialog).toContainText('Choose a job or a batch.');
  await dialog.getByLabel('Start after').selectOption('A job by its number…');
  await dialog.getByLabel('Job number').fill('99');
  await dialog.getByRole('button', { name: 'Add job' }).click();
  await expect(dialog).toContainText('There is no job 99.');
  await dialog.getByLabel('Start after').selectOption('Job 1 · Export');
  await dialog.getByRole('button', { name: 'Add job' }).click();

  const row = page.getByRole('grid', { name: 'Jobs' }).getByRole('row', { name: /Upload/ });
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await row.getByRole('button', { name: 'job 1', exact: true }).click();
  await expect(inspector.getByRole('heading', { name: 'Export' })).toBeVisible();
  await inspector
    .getByRole('list', { name: 'Followed by' })
    .getByRole('button', { name: 'Job 2 · Upload' })
    .click();
  await expect(inspector.getByRole('list', { name: 'After' })).toHaveText(/Job 1 · Export\s*not ended/);

  sandbox.write('go');
  await expect(inspector).toContainText('It waited for job 1, which failed');
  await page.getByRole('navigation').getByText('Overview').click();
  await page.getByRole('button', { name: /1 job was cancelled because job 1 failed/ }).click();
  await inspector.getByRole('button', { name: 'Job 1 · Export' }).click();
  await expect(inspector.getByRole('heading', { name: 'Export' })).toBeVisible();
  sandbox.write('mended');
  await inspector.getByRole('button', { name: 'Retry' }).click();
  await expect(inspector.getByRole('list', { name: 'Followed by' })).toContainText('succeeded');
});

test('a wait links to the holder of a lock, and to a paused batch', async ({ launch, sandbox }) => {
  const { page } = await launch('Queues');
  await expect(page.getByText('Desktop engine running')).toBeVisible();
  await sandbox.json('add', '--name', 'Backup', '--lock', 'drive', '--', until('go'));
  sandbox.write('photos/a.jpg');
  await sandbox.json('each', 'photos', '--name', 'resize', '--lock', 'drive', '--', 'true', '{}');
  const row = page.getByRole('grid', { name: 'Jobs' }).getByRole('row', { name: /a\.jpg/ });
  await row.getByRole('button', { name: 'job 1', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'Backup' })).toBeVisible();

  await sandbox.json('batch', 'pause', 'resize');
  await row.getByRole('button', { name: 'its batch' }).click();
  await expect(page.getByRole('heading', { name: 'resize' })).toBeVisible();
  sandbox.write('go');
});
