import { expect, test } from '../support/app.ts';
import { expectCode } from '../support/editor.ts';
import { check } from '../support/looks.ts';

const EDITOR = { name: 'Config, in YAML or JSON' };

test('the config is edited with no file: corrected by line, kept over a reload, and applied', async ({
  launch,
  sandbox,
}) => {
  for (const name of ['nightly', 'old']) await sandbox.json('schedule', 'add', name, '@yearly', '--', 'true');
  const { page } = await launch('Settings');
  const editor = page.getByRole('textbox', EDITOR);
  const changes = page.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  await page.getByRole('button', { name: 'Edit the config…' }).click();
  await expectCode(editor, /^queues: {}\nschedules:\n {2}nightly:/);
  await expect(page.getByRole('button', { name: 'Apply', exact: true })).toBeDisabled();

  await editor.fill('schedules:\n  nightly:\n    cron: "@weekly"\n    run: "true"\n    queue: hevy');
  await page.getByRole('button', { name: /^Line 2: There is no queue named "hevy"/ }).waitFor();
  await expect(page.getByRole('dialog')).not.toContainText('lull queue');
  await page.reload();
  await expectCode(editor, /queue: hevy$/);
  await page.keyboard.press('Control+End');
  await page.keyboard.press('Control+Backspace');
  await page.keyboard.insertText('idle');
  await expect(changes).toHaveText([/Changeschedule nightly.*@yearly → @weekly/, /Removeschedule old/]);
  await check(page, 'the config editor');

  await page.keyboard.press('Control+Enter');
  const question = page.getByRole('alertdialog', { name: 'Remove schedule old?' });
  await question.getByRole('button', { name: 'Apply 2 changes' }).click();
  await expect(page.getByRole('status', { name: 'Message' })).toContainText('Applied 2 changes.');
  expect(await sandbox.json('schedule', 'list')).toMatchObject([
    { name: 'nightly', cron: '@weekly', source: null },
  ]);
});

test('an exported file is edited, takes over its schedule, and is saved', async ({ launch, sandbox }) => {
  await sandbox.json('schedule', 'add', 'nightly', '@yearly', '--', 'true');
  const { stdout: exported } = await sandbox.lull('export');
  const edited = exported.replace('@yearly', '@weekly');
  await sandbox.json('schedule', 'add', 'mine', '@yearly', '--', 'true');
  const { page } = await launch('Settings');
  const editor = page.getByRole('textbox', EDITOR);
  await page.getByRole('button', { name: 'Apply a file…' }).click();
  await page.getByRole('textbox', { name: 'File' }).fill(sandbox.write('lull.yaml', exported));
  await page.getByRole('button', { name: 'Edit the file…' }).click();
  await expectCode(editor, exported);
  await expect(editor).toBeFocused();
  await editor.fill(edited);
  await expect(page.getByRole('group', { name: 'Difference' })).toContainText(
    /made by hand.*left alone: schedule mine/,
  );

  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Go back' }).click();
  await page.getByRole('button', { name: 'Take over and apply 1 change' }).click();
  await expect(page.getByRole('status', { name: 'Message' })).toContainText(
    'Saved the file. Applied 1 change.',
  );
  expect(sandbox.read('lull.yaml')).toBe(edited);
  expect(await sandbox.json('schedule', 'show', 'nightly')).toMatchObject({
    cron: '@weekly',
    source: sandbox.path('lull.yaml'),
  });
});
