import type { Locator, Page } from '@playwright/test';
import { HOUR, MINUTE } from '../../core/src/contract/index.ts';
import { expect, openScreen, test } from '../support/app.ts';
import { beginHistory } from '../support/history.ts';

const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });
const items = (page: Page): Locator =>
  page.getByRole('region', { name: 'Needs attention' }).getByRole('listitem');

test('failures stay on the Overview until they are dismissed, and an approval until it is given', async ({
  launch,
  sandbox,
}) => {
  sandbox.write('release.yaml', 'name: Release\nsteps: [{ wait: { signal: approved } }]');
  sandbox.write('report.yaml', 'name: Monthly report\nsteps: [{ run: exit 2 }]');
  const { page } = await launch();
  await sandbox.json('add', '--name', 'Upload photos', '--', 'exit 1');
  await sandbox.json('workflow', 'start', 'release.yaml');
  await sandbox.json('workflow', 'start', 'report.yaml');
  await expect(items(page)).toHaveText([
    /Monthly report.*failed/,
    /1 other job failed: Upload photos/,
    /Release.*"approved"/,
  ]);
  const workflows = page
    .getByRole('navigation', { name: 'Screens' })
    .getByRole('button', { name: 'Workflows' });
  await expect(workflows).toHaveText('Workflows1 waiting for approval');

  await button(page, 'Dismiss the failure of Monthly report').click();
  await expect(items(page)).toHaveCount(2);
  await page.getByRole('button', { name: '1 job failed' }).click();
  await page.getByRole('row', { name: /Upload photos/ }).click();
  await button(page, 'Dismiss failure').click();
  await expect(button(page, 'Dismiss failure')).toBeHidden();

  await openScreen(page, 'Overview');
  await expect(items(page)).toHaveCount(1);
  await sandbox.json('workflow', 'signal', '1', 'approved');
  await expect(page.getByRole('heading', { name: 'Nothing needs your attention.' })).toBeVisible();
  await expect(workflows).toHaveText('Workflows');
});

test('a retry asks before it moves a job whose queue was removed', async ({ launch, sandbox }) => {
  const { page } = await launch('Queues');
  await sandbox.json('queue', 'set', 'by-hand', '--when', 'manual');
  await sandbox.json('add', '--queue', 'by-hand', '--name', 'Publish', '--', 'true');
  await sandbox.json('cancel', '1');
  await sandbox.json('queue', 'remove', 'by-hand');
  await page.getByRole('row', { name: /Publish/ }).click();
  await button(page, 'Retry').click();
  await expect(page.getByRole('alertdialog')).toContainText('The queue by-hand has been removed.');
  expect(await sandbox.json('show', '1')).toMatchObject({ state: 'cancelled' });
  await button(page, 'Retry in default').click();
  await expect(page.getByRole('row', { name: /Publish/ })).toContainText('Succeeded');
});

test('a form saves only what was edited in it', async ({ launch, sandbox }) => {
  const { page } = await launch('Settings');
  await button(page.getByRole('group', { name: 'What is kept' }), 'Change…').click();
  await page.getByLabel('Keep finished work for').fill('90d');
  await sandbox.json('settings', '--keep-backups', '3');
  await button(page, 'Save').click();
  await expect(page.getByRole('group', { name: 'What is kept' })).toContainText(
    '90d, up to 100,000 jobs, and 3 daily backups.',
  );

  await openScreen(page, 'Queues');
  await page.getByRole('button', { name: 'Actions for default' }).click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'Slots' }).fill('2');
  await sandbox.json('queue', 'set', 'default', '--when', 'manual');
  await button(page, 'Save').click();
  await expect
    .poll(() => sandbox.json('queue', 'list'))
    .toContainEqual(expect.objectContaining({ name: 'default', concurrency: 2, when: 'manual' }));
});

test('a resume after a restore first names the work that it would repeat', async ({ launch, sandbox }) => {
  const { page } = await launch('Settings');
  await sandbox.json('add', '--name', 'Publish the site', '--in', '1d', '--', 'true');
  await button(page, 'Back up now').click();
  const backup = page
    .getByRole('list', { name: 'Backups' })
    .getByRole('listitem')
    .filter({ hasText: 'Made by hand' });
  await expect(backup).toBeVisible();
  await sandbox.json('retry', '1');
  await sandbox.json('wait', '1');
  await backup.getByRole('button').click();
  await button(page.getByRole('alertdialog'), 'Restore').click();

  await button(page, 'Review and resume…').click();
  await expect(page.getByRole('alertdialog')).toContainText('Job 1, Publish the site: succeeded');
  await button(page, 'Open Publish the site').click();
  await button(page, 'Cancel').click();
  await button(page, 'Cancel job').click();
  await button(page, 'Resume all').click();
  await expect(page.getByRole('region', { name: 'Restored from a backup' })).toBeHidden();
});

test('every one of many failures can be listed, found in the timeline, and dismissed at once', async ({
  launch,
  sandbox,
}) => {
  const past = beginHistory(sandbox, HOUR);
  for (let index = 0; index <= 60; index += 1) {
    const job = { command: index === 0 ? 'true' : 'false' };
    await past.call('schedules.add', { name: `task ${index}.`, cron: '@every 1d since end', job });
  }
  await past.stayUp(MINUTE);
  await past.stop();

  const { page } = await launch();
  const lane = page.getByRole('list', { name: 'Lanes' }).getByRole('listitem').first();
  await expect(lane).toContainText('task 0.');
  await page.getByRole('checkbox', { name: 'Only problems' }).check();
  await expect(lane).toContainText('task 1.');

  const attention = page.getByRole('region', { name: 'Needs attention' });
  await attention.getByRole('button', { name: 'Show 50 more of 56' }).click();
  await attention.getByRole('button', { name: 'Show 6 more' }).click();
  await expect(attention.getByRole('listitem')).toHaveCount(60);
  await attention.getByRole('button', { name: 'Dismiss all…' }).click();
  await page.getByRole('button', { name: 'Dismiss 60 failures' }).click();
  await expect(attention).toBeHidden();
  expect(await sandbox.json('attention')).toEqual([]);
});
