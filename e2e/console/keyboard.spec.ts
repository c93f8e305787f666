// No test here clicks, fills or sets the focus: each reaches its controls with keys, as a user must.
import type { Locator, Page } from '@playwright/test';
import { expect, test } from '../support/app.ts';
import { choose, heading } from '../support/console.ts';

const MAX_TABS = 40;

async function tabTo(control: Locator): Promise<void> {
  await expect(control).toBeVisible();
  for (let tabs = 0; tabs < MAX_TABS; tabs += 1) {
    if (await control.evaluate((element) => element.matches(':focus'))) break;
    await control.page().keyboard.press('Tab');
  }
  await expect(control).toBeFocused();
}

async function press(page: Page, name: string): Promise<void> {
  await tabTo(page.getByRole('button', { name, exact: true }));
  await page.keyboard.press('Enter');
}

async function write(page: Page, name: string, text: string): Promise<void> {
  await tabTo(page.getByRole('dialog').getByRole('textbox', { name }));
  await page.keyboard.insertText(text);
}

test('by keyboard, a job is added, drained, read and retried, and a recovery is run', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('queue', 'set', 'default', '--when', 'manual');
  const { page } = await launch();
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await expect(heading(page)).toHaveText('Overview');
  await page.keyboard.type('nj');
  await expect(page.getByRole('textbox', { name: 'Command' })).toBeFocused();
  await page.keyboard.insertText(`cat ${sandbox.path('letter')}`);
  await page.keyboard.press('Control+Enter');
  await expect(inspector).toContainText('Waiting for a manual drain');
  await expect(page.getByRole('main')).toBeFocused();
  await press(page, 'Drain all');
  await expect(inspector.getByRole('log')).toContainText('No such file');

  sandbox.write('letter', 'Dear reader');
  await page.keyboard.type('gf');
  await expect(inspector).toBeHidden();
  await tabTo(page.getByRole('grid', { name: 'Jobs' }));
  await page.keyboard.press('Enter');
  await press(page, 'Retry');
  await expect(inspector).toContainText('Waiting for a manual drain');
  await choose(page, 'Drain all queues');
  await press(page, 'Drain all queues');
  await expect(page.getByRole('region', { name: 'Drain report' })).toContainText('1 completed.');
  await tabTo(page.getByRole('grid', { name: 'Jobs' }));
  await page.keyboard.press('Enter');
  await tabTo(inspector.getByRole('log'));
  await expect(inspector.getByRole('log')).toHaveText('Dear reader');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('grid', { name: 'Jobs' })).toBeFocused();

  const recoveries = page.getByRole('list', { name: 'Recoveries' }).getByRole('listitem');
  await page.keyboard.type('gr');
  await expect(recoveries).toHaveCount(1);
  await press(page, 'Recover');
  await expect(recoveries).toHaveCount(2);
  await choose(page, 'Recover');
  await expect(recoveries).toHaveCount(3);
});

test('by keyboard, a schedule is made and run, a batch started and a workflow approved', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch();
  await press(page, 'Schedules');
  await press(page, 'New schedule');
  await write(page, 'Name', 'Greeting');
  await write(page, 'Command', `echo hello > ${sandbox.path('greeting')}`);
  await press(page, 'Add schedule');
  await press(page, 'Run now');
  await expect.poll(() => sandbox.read('greeting')).toBe('hello\n');

  sandbox.write('photos/a.raw', 'pixels');
  await page.keyboard.type('nb');
  await write(page, 'Folder', sandbox.path('photos'));
  await write(page, 'Command', 'cp {} ../copy');
  await tabTo(page.getByLabel('When', { exact: true }));
  await page.keyboard.type('Now');
  await press(page, 'Start');
  await expect(page.getByRole('region', { name: 'About the batch' })).toContainText(/1 of 1.*Finished/);
  expect(sandbox.read('copy')).toBe('pixels');

  await page.keyboard.type('nw');
  await write(
    page,
    'Workflow, in YAML or JSON',
    `steps:\n  - wait: go\n  - run: echo yes > ${sandbox.path('approved')}`,
  );
  await page.keyboard.press('Control+Enter');
  await press(page, 'Approve');
  await expect(page.getByRole('region', { name: 'About the workflow' })).toContainText('Succeeded');
  expect(sandbox.read('approved')).toBe('yes\n');
});
