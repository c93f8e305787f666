import { expect, openScreen, test } from '../support/app.ts';

test('after an edit from the keyboard, the focus is back in the list', async ({ launch, sandbox }) => {
  await sandbox.json('add', '--in', '1h', '--', 'true');
  const { page } = await launch('Queues');
  const grid = page.getByRole('grid', { name: 'Jobs' });
  await grid.press('Enter');
  await grid.press('.');
  await page.getByRole('menuitem', { name: 'Edit…', exact: true }).press('Enter');
  const form = page.getByRole('dialog', { name: 'Edit job 1' });
  await form.getByLabel('Timeout').fill('5m');
  await form.getByRole('button', { name: 'Save job' }).press('Enter');
  await expect(form).toBeHidden();
  await expect(grid).toBeFocused();
});

test('an error does not follow the user into a dialog or to another screen', async ({ launch, sandbox }) => {
  await sandbox.json('add', '--in', '1h', '--', 'true');
  const { page } = await launch('Queues');
  const message = page.locator('output[aria-label=Message]');
  const causeError = async (): Promise<void> => {
    await page.getByRole('button', { name: 'Actions for job 1' }).click();
    await sandbox.json('cancel', '1');
    await page.getByRole('menuitem', { name: 'Move to front' }).click();
    await expect(message).toContainText('cancelled');
  };
  await causeError();
  await page.getByRole('button', { name: 'New job' }).click();
  await expect(message).toBeEmpty();
  await page.keyboard.press('Escape');

  await sandbox.json('queue', 'pause', 'default');
  await sandbox.json('retry', '1');
  await expect(page.getByRole('grid', { name: 'Jobs' })).toContainText('Pending');
  await causeError();
  await openScreen(page, 'Batches');
  await expect(message).toBeEmpty();
});
