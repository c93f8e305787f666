import type { Locator, Page } from '@playwright/test';
import { mountSlowDrive } from '../../core/test/slow-drive.ts';
import { expect, test } from '../support/app.ts';

const row = (page: Page, name: string): Locator =>
  page.getByRole('grid', { name: 'Jobs' }).getByRole('row').filter({ hasText: name });

function skip(why: string): never {
  test.skip(true, why);
  throw new Error(why);
}

test('a job that waits for its flush says so, takes no slot, and is not yet green', async ({
  launch,
  sandbox,
}) => {
  const drive = await mountSlowDrive(sandbox, skip);
  await sandbox.serve();
  await sandbox.json('add', '--name', 'Copy photos', '--cwd', drive.path, '--', 'echo copied');
  const { page } = await launch('Queues');

  await expect(row(page, 'Copy photos')).toContainText('Flushing');
  await expect(row(page, 'Copy photos')).toContainText(
    `Waiting for its writes to reach the disk at ${drive.path}`,
  );
  await expect(
    page.getByRole('table', { name: 'Queues' }).getByRole('row', { name: /^default/ }),
  ).toContainText('0 of');
  await row(page, 'Copy photos').click();
  await expect(page.getByRole('listbox', { name: 'Runs' })).toContainText('Flushing');

  drive.release();
  await expect(row(page, 'Copy photos')).toContainText('Succeeded');
});

test("in the app's own engine, a check passes and a real-time signal fails a command", async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch('Queues');
  await expect(page.getByText('Desktop engine running')).toBeVisible();
  await sandbox.json(
    'add',
    '--name',
    'Signalled',
    '--needs',
    'check:true',
    '--',
    'bash',
    '-c',
    'kill -s RTMIN+10 $$',
  );
  await expect(row(page, 'Signalled')).toContainText(/Failed.*Ended by SIGRTMIN\+10/);
});
