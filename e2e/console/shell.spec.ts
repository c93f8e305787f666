import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, openScreen, test } from '../support/app.ts';

const PIPEFAIL = { name: 'Fail if any part of a pipeline fails' };
const ERREXIT = { name: 'Stop at the first command that fails' };

test('a new pipeline or several lines turn their option on, in sight', async ({ launch, sandbox }) => {
  const { page } = await launch('Queues');
  const dialog = page.getByRole('dialog', { name: 'New job' });
  const command = dialog.getByRole('textbox', { name: 'Command' });
  await page.getByRole('button', { name: 'New job' }).click();
  await command.fill('echo "a | b"');
  await expect(dialog.getByRole('checkbox', PIPEFAIL)).toHaveCount(0);
  await command.fill('(exit 3) | gzip > shop.sql.gz\necho saved');
  await expect(dialog.getByRole('checkbox', PIPEFAIL)).toBeChecked();
  await expect(dialog.getByRole('checkbox', ERREXIT)).toBeChecked();
  await dialog.getByRole('button', { name: 'Add job' }).click();
  await expect
    .poll(() => sandbox.json('show', '1').catch(() => null))
    .toMatchObject({ state: 'failed', exitCode: 3, payload: { pipefail: true, errexit: true } });
});

test('a saved pipeline keeps its behaviour in Edit, with a warning, until the option is ticked', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('schedule', 'add', 'dump', '@yearly', '--', 'pg_dump shop | gzip > shop.sql.gz');
  const { page } = await launch('Schedules');
  await page.getByRole('row', { name: /dump/ }).click();
  await page.getByRole('button', { name: 'Edit' }).click();
  const dialog = page.getByRole('dialog');
  const warning = dialog.getByText(`turn on "${PIPEFAIL.name}"`);
  await expect(dialog.getByRole('checkbox', PIPEFAIL)).not.toBeChecked();
  await expect(warning).toBeVisible();
  await dialog.getByText(PIPEFAIL.name, { exact: true }).click();
  await expect(warning).toHaveCount(0);
  await dialog.getByRole('button', { name: 'Save schedule' }).click();
  await expect
    .poll(() => sandbox.json('schedule', 'show', 'dump'))
    .toMatchObject({ job: { pipefail: true } });
});

test("a batch's form turns pipefail on too", async ({ launch, sandbox }) => {
  sandbox.write('notes/a.txt');
  const { page } = await launch('Batches');
  const dialog = page.getByRole('dialog', { name: 'New batch' });
  await page.getByRole('button', { name: 'New batch' }).click();
  await dialog.getByRole('textbox', { name: 'Folder' }).fill(sandbox.path('notes'));
  await dialog.getByRole('textbox', { name: 'Command' }).fill('grep missing {} | sort');
  await expect(dialog.getByRole('checkbox', PIPEFAIL)).toBeChecked();
  await dialog.getByRole('button', { name: 'Try one file' }).click();
  await expect(dialog.getByRole('region', { name: 'Trial' })).toContainText('Failed');
});

test('System says that the login profile was not read whole, and reads it again on request', async ({
  launch,
  sandbox,
}) => {
  writeFileSync(join(sandbox.userHome, '.profile'), `[ -e ${sandbox.path('mended')} ] || exit\n`);
  const { page } = await launch();
  await openScreen(page, 'System');
  const section = page.getByRole('region', { name: 'Login profile' });
  await expect(section).toContainText('/bin/sh did not start, or ended early');
  await section.scrollIntoViewIfNeeded();
  sandbox.write('mended');
  await section.getByRole('button', { name: 'Read again' }).click();
  await expect(section).toContainText('Read whole');
  await expect(section).not.toContainText('ended early');
});

test('a form says which shell runs its line, and offers bash for a line that needs it', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch('Queues');
  const dialog = page.getByRole('dialog', { name: 'New job' });
  await page.getByRole('button', { name: 'New job' }).click();
  await expect(dialog).toContainText('Runs in /bin/sh');
  await dialog.getByRole('button', { name: 'More options' }).click();
  await dialog.getByRole('textbox', { name: 'Shell' }).fill('dash');
  const command = dialog.getByRole('textbox', { name: 'Command' });
  await command.fill(`[[ -d / ]] && echo ran > ${sandbox.path('ran')}`);
  await expect(command).toHaveAccessibleDescription(/^In dash, \[\[ is an unknown command/);
  await expect(dialog.getByText('is an unknown command')).toHaveCount(1);
  await dialog.getByRole('button', { name: 'Use bash' }).click();
  await expect(dialog).toContainText('Runs in bash');
  await dialog.getByRole('button', { name: 'Add job' }).click();
  await expect.poll(() => sandbox.read('ran')).toBe('ran\n');
});
