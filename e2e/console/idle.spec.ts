import { expect, openScreen, test } from '../support/app.ts';
import { addRule } from '../support/console.ts';

test('an idle queue is set in plain words, and the status bar shows why it waits', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch('System');
  const readings = page.getByRole('region', { name: 'Idle time and power' });
  const statusBar = page.getByRole('contentinfo');
  const choose = async (action: string): Promise<void> => {
    await openScreen(page, 'Queues');
    await page.getByRole('button', { name: 'Actions for idle' }).click();
    await page.getByRole('menuitem', { name: action }).click();
  };
  await expect(readings).toContainText('Idle timeNot measured');

  await choose('Edit');
  await page.getByRole('textbox', { name: 'Time away' }).fill('3h');
  await page.getByRole('combobox', { name: 'When I return' }).selectOption('finish');
  await addRule(page, 'Keep the machine awake');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await sandbox.json('add', '--queue', 'idle', '--', 'true');
  await expect(statusBar).toContainText(/Waiting for a lull: .* to go/);
  await openScreen(page, 'System');
  await expect(readings).toContainText(/Idle time(No keyboard or pointer input|In use)/);

  await statusBar.getByRole('button', { name: 'Pause for an hour' }).click();
  await expect(statusBar).toContainText('Paused');
  await statusBar.getByRole('button', { name: 'Resume' }).click();
  await expect(statusBar).toContainText('Waiting for a lull');

  await choose('Edit');
  await expect(page.getByRole('combobox', { name: 'When I return' })).toHaveValue('finish');
  await expect(page.getByRole('dialog')).toContainText('Keep this machine awake');
  await addRule(page, 'Run anyway after a long wait');
  await page.getByRole('textbox', { name: 'Longest wait' }).fill('1s');
  await page.getByRole('button', { name: 'Save' }).click();
  await choose('Past idle drains');
  await expect(page.getByRole('list', { name: 'Idle drains' })).toContainText(
    /after the maximum wait.*1 completed/,
  );
  await page.keyboard.press('Escape');
  await openScreen(page, 'Overview');
  await page.getByRole('button', { name: /^1 completed/ }).focus();
  await expect(page.getByRole('tooltip')).toContainText('1 completed. Nothing more was ready.');
});

test('a job says which need it waits for, and runs once that is met', async ({ launch, sandbox }) => {
  const { page } = await launch('Queues');
  const dialog = page.getByRole('dialog', { name: 'New job' });
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await page.getByRole('button', { name: 'New job' }).click();
  await dialog.getByRole('textbox', { name: 'Command' }).fill('true');
  await dialog.getByRole('button', { name: 'More options' }).click();
  await dialog.getByRole('button', { name: 'Add a need' }).click();
  await dialog.getByRole('button', { name: 'Add job' }).click();
  await expect(dialog.getByRole('textbox', { name: 'Path' })).toBeFocused();
  await page.keyboard.insertText(sandbox.path('drive'));
  await page.keyboard.press('Enter');

  await expect(inspector).toContainText(/Waiting for .*drive/);
  await inspector.getByRole('tab', { name: 'Details' }).click();
  await expect(inspector).toContainText(/Needs.*drive.*Attempts0 of 1/);
  sandbox.write('drive');
  await expect(inspector).toContainText('Succeeded', { timeout: 60_000 });
});

test('the schedule editor keeps needs, and asks before it discards a change', async ({ launch, sandbox }) => {
  const { page } = await launch('Schedules');
  const dialog = page.getByRole('dialog');
  const command = dialog.getByRole('textbox', { name: 'Command' });
  await page.getByRole('button', { name: 'New schedule' }).click();
  await dialog.getByRole('textbox', { name: 'Name' }).fill('backup');
  await command.fill('true');
  await dialog.getByRole('button', { name: 'More options' }).click();
  await dialog.getByRole('button', { name: 'Add a need' }).click();
  await dialog.getByLabel('Wait for').selectOption('ac');
  await dialog.getByRole('button', { name: 'Add schedule' }).click();
  const about = page.getByRole('region', { name: 'About the schedule' });
  await expect(about).toContainText('Waits formains power');
  await expect(about.getByRole('button', { name: 'Start it at login' })).toBeVisible();

  await page.getByRole('button', { name: 'Edit' }).click();
  await expect(dialog.getByLabel('Wait for')).toHaveValue('ac');
  await command.fill('date');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Go back' }).click();
  await dialog.getByRole('button', { name: 'Save schedule' }).click();
  await expect(dialog).toBeHidden();

  await page.getByRole('button', { name: 'Edit' }).click();
  await command.fill('false');
  await dialog.getByRole('button', { name: 'Close' }).click();
  await page.getByRole('button', { name: 'Discard changes' }).click();
  await expect(dialog).toBeHidden();
  expect(await sandbox.json('schedule', 'show', 'backup')).toMatchObject({
    job: { command: 'date', needs: ['ac'] },
  });
});
