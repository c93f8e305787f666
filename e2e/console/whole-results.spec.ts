import type { Locator } from '@playwright/test';
import { expect, test } from '../support/app.ts';
import { check } from '../support/looks.ts';

test("a job's result is named in the form, with a warning until the command writes it, and the inspector gives its path", async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch('Queues');
  await page.getByRole('button', { name: 'New job' }).first().click();
  const dialog = page.getByRole('dialog', { name: 'New job' });
  const field = (name: string): Locator => dialog.getByRole('textbox', { name, exact: true });
  await field('Command').fill('echo saved > shop.sql');
  await field('Folder').fill(sandbox.work);
  await dialog.getByRole('button', { name: 'More options' }).click();
  await dialog.getByRole('button', { name: 'Add an option' }).click();
  await dialog.getByRole('combobox', { name: 'Option' }).last().selectOption({ label: 'Result' });
  await field('Result').fill('dumps/shop.sql');
  await expect(dialog).toContainText('"Result" is set, but the command never mentions {out}');
  await check(page, 'The form');
  await field('Command').fill('echo saved > {out}');
  await expect(dialog).not.toContainText('never mentions');
  await dialog.getByRole('button', { name: 'Add job' }).click();

  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await inspector.getByRole('tab', { name: 'Details' }).click();
  await expect(inspector).toContainText(sandbox.path('dumps/shop.sql'));
  await expect.poll(() => sandbox.read('dumps/shop.sql')).toBe('saved\n');
});
