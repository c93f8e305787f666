import { expect, openScreen, test } from '../support/app.ts';

test('a failure is counted as unread, and its notice opens the job', async ({ launch, sandbox }) => {
  const { page } = await launch('Notices');
  const unread = page.getByRole('button', { name: 'Notices 1 unread' });
  await expect(page.getByRole('heading', { name: 'No notices' })).toBeVisible();
  await openScreen(page, 'Queues');
  await sandbox.json('add', '--name', 'Copy the photos', '--', 'exit 3');

  await unread.click();
  await expect(page.getByRole('article')).toContainText('New');
  await expect(unread).toBeHidden();
  await page
    .getByRole('article')
    .getByRole('button', { name: /Copy the photos/ })
    .click();
  await expect(page.getByRole('complementary', { name: 'Job inspector' })).toContainText('exit 3');
});

test('a test notice reaches the command of the settings', async ({ launch, sandbox }) => {
  const { page } = await launch('Notices');
  const webhook = page.getByRole('textbox', { name: 'Webhook' });
  const send = page.getByRole('button', { name: 'send a test' });
  await page.getByRole('button', { name: 'Notice settings' }).click();
  await page.getByRole('textbox', { name: 'Command' }).fill(`cat > '${sandbox.path('notice')}'`);
  await webhook.fill('not an address');
  await send.click();
  await expect(webhook).toHaveAccessibleDescription(/starts with http/);
  await webhook.clear();
  await send.click();
  await expect.poll(() => sandbox.read('notice')).toContain('"test"');
  await page.getByRole('button', { name: 'Close' }).click();
  await expect(page.getByRole('article')).toContainText('Test');
});
