import { mountShare } from '../../core/test/share.ts';
import { expect, openScreen, test } from '../support/app.ts';

test('the Overview names a share that hangs, and its job says that it waits', async ({ launch, sandbox }) => {
  const share = await mountShare(sandbox);
  if (typeof share === 'string') return test.skip(true, share);
  const { page } = await launch();
  await sandbox.lull('queue', 'pause', 'default');
  await sandbox.lull('add', '--name', 'Sync the photos', '--cwd', share.path, '--', 'true');
  share.hang();
  await sandbox.lull('queue', 'resume', 'default');

  const strip = page
    .getByRole('region', { name: 'Needs attention' })
    .filter({ hasText: `The drive or share at ${share.path} does not answer.` });
  await expect(strip).toBeVisible();
  await expect(page.getByRole('heading', { name: /1 thing needs/ })).toBeVisible();
  await openScreen(page, 'Queues');
  const row = page.getByRole('row', { name: /Sync the photos/ });
  await expect(row).toContainText(`Waiting for the drive or share at ${share.path} to answer`);

  share.answer();
  await expect(row).toContainText('Succeeded');
  await openScreen(page, 'Overview');
  await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();
  await expect(strip).toBeHidden();
});
