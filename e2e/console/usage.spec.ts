import type { Locator, Page } from '@playwright/test';
import { expect, test, until } from '../support/app.ts';

const row = (page: Page, name: string): Locator =>
  page.getByRole('grid', { name: 'Jobs' }).getByRole('row').filter({ hasText: name });

test('a running job shows its progress and usage, and a run keeps them', async ({ launch, sandbox }) => {
  const { page } = await launch('Queues');
  await expect(page.getByText('Desktop engine running')).toBeVisible();
  const report = (text: string): string => `echo '${text}' > "$LULL_PROGRESS"`;
  const steps = [report('3/10 <b>IMG_0104</b>'), until('next'), report('80%'), until('go'), 'exit 1'];
  await sandbox.json('add', '--name', 'Resize', '--', steps.join('; '));

  await expect(row(page, 'Resize')).toContainText('3 of 10: <b>IMG_0104</b>');
  await expect(row(page, 'Resize').getByRole('progressbar')).toHaveAttribute('aria-valuenow', '3');
  await row(page, 'Resize').click();
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await expect(inspector.getByLabel('Usage')).toContainText(/CPU time\d.*Peak memory[\d.]+ [KM]iB/);
  sandbox.write('next');
  await expect(inspector.getByRole('progressbar')).toHaveAttribute('aria-valuetext', '80%');

  sandbox.write('go');
  await expect(row(page, 'Resize')).toContainText('Failed');
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await inspector.getByRole('tab', { name: 'Details' }).click();
  await expect(inspector).toContainText(/Progress80%CPU time/);
});

test('limits are set in the form, and a run that outgrows its memory says so', async ({ launch }) => {
  const { page } = await launch('Queues');
  await page.getByRole('button', { name: 'New job' }).first().click();
  const dialog = page.getByRole('dialog', { name: 'New job' });
  await dialog.getByRole('textbox', { name: 'Command' }).fill('dd if=/dev/zero of=/dev/null bs=60M');
  await dialog.getByRole('button', { name: 'More options' }).click();
  await dialog.getByRole('button', { name: 'Add an option' }).click();
  await dialog.getByRole('combobox', { name: 'Option' }).selectOption({ label: 'Memory limit' });
  await dialog.getByRole('textbox', { name: 'Memory limit' }).fill('20');
  await dialog.getByRole('button', { name: 'Add job' }).click();
  await expect(dialog).toContainText('Give a number and a unit');
  await dialog.getByRole('textbox', { name: 'Memory limit' }).fill('20M');
  await dialog.getByRole('button', { name: 'Add job' }).click();
  await expect(page.getByRole('complementary', { name: 'Job inspector' })).toContainText(
    'more memory than its limit of 20 MiB',
  );
});
