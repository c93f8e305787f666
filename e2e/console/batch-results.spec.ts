import { expect, openScreen, test } from '../support/app.ts';

test('a results folder gives a mirrored tree, shows what is refused, and offers to overwrite', async ({
  launch,
  sandbox,
}) => {
  for (const name of ['a.raw', '2026/b.raw', '2026/c.raw']) sandbox.write(`photos/${name}`, 'picture');
  sandbox.write('photos/tiny.raw', 'x');
  sandbox.write('small/2026/c.jpg', 'mine');
  const { page } = await launch();
  await openScreen(page, 'Batches');
  await page.getByRole('button', { name: 'New batch' }).click();
  const dialog = page.getByRole('dialog', { name: 'New batch' });
  const preview = dialog.getByRole('region', { name: 'Preview' });
  await dialog.getByRole('textbox', { name: 'Folder', exact: true }).fill(sandbox.path('photos'));
  await dialog.getByRole('textbox', { name: 'Command' }).fill('cp {} {out}');
  await dialog.getByLabel('When', { exact: true }).selectOption({ label: 'Now' });
  await dialog.getByRole('button', { name: 'Start' }).click();
  await expect(dialog).toContainText('choose a folder for its results');

  await dialog.getByRole('textbox', { name: 'Put results in' }).fill(sandbox.path('small'));
  await expect(preview).toContainText(`a.raw → ${sandbox.path('small/a.raw')}`);
  await expect(preview.getByRole('checkbox')).toHaveCount(0);
  await dialog.getByRole('textbox', { name: 'Ending' }).pressSequentially('.jpg');
  await dialog.getByRole('button', { name: 'Limit by age or size' }).click();
  await dialog.getByRole('combobox', { name: 'Limit 1' }).selectOption({ label: 'at least' });
  await dialog.getByRole('textbox', { name: 'At least' }).fill('2B');
  await expect(preview).toContainText('2 to run; 1 refused. 1 file is left out by age or size.');
  await expect(preview).toContainText('c.jpg exists, and this batch did not make it');
  await dialog.getByRole('button', { name: 'Start' }).click();

  const about = page.getByRole('region', { name: 'About the batch' });
  await expect(about).toContainText(/2 of 3.*Incomplete.*1 file refused/);
  await expect(about).toContainText(`Results in${sandbox.path('small')}`);
  await expect(about).toContainText('at least 2 bytes');
  expect(['a', '2026/b', '2026/c'].map((name) => sandbox.read(`small/${name}.jpg`))).toEqual([
    'picture',
    'picture',
    'mine',
  ]);

  await about.getByRole('button', { name: 'Overwrite or change' }).click();
  await page.getByRole('button', { name: 'Edit the pattern' }).click();
  await expect(page.getByRole('textbox', { name: 'Path of each result' })).toHaveValue('{reldir}/{stem}.jpg');
  await page.getByRole('checkbox', { name: 'Overwrite files that this batch did not make' }).check();
  await page.getByRole('button', { name: 'Save and run' }).click();
  await expect(about).toContainText(/3 of 3.*Finished/);
  expect(sandbox.read('small/2026/c.jpg')).toBe('picture');
});
