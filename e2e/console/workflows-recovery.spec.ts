import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import Database from 'better-sqlite3';
import { expect, test } from '../support/app.ts';

const latest = (page: Page): Locator =>
  page.getByRole('list', { name: 'Recoveries' }).getByRole('listitem').first();

const NAP = `steps:
  - run: echo before >> log
  - wait: go
  - { name: cool-off, sleep: 5s }
  - run: echo after >> log
`;

test('killed during a sleep and relaunched after it, the app fires the timer once and says how late', async ({
  launch,
  sandbox,
}) => {
  const first = await launch('Workflows');
  await sandbox.json('workflow', 'start', sandbox.write('nap.yaml', NAP));
  await first.page.getByRole('button', { name: 'nap', exact: true }).click();
  await first.page.getByRole('button', { name: 'Approve', exact: true }).click();
  const countdown = first.page.getByRole('listitem', { name: 'cool-off' }).getByRole('timer');
  const dueAt = Date.parse((await countdown.getAttribute('datetime')) ?? '');
  await first.kill();
  expect(Date.now()).toBeLessThan(dueAt);
  await expect.poll(() => Date.now(), { intervals: [100] }).toBeGreaterThan(dueAt + 1000);
  expect(sandbox.read('log')).toBe('before\n');

  const { page } = await launch('Recovery');
  await expect(latest(page)).toContainText('After a crash');
  await expect(latest(page)).toContainText(/Fired 1 timer [\d.]+s late\./);
  await expect(latest(page).getByRole('img', { name: '1 due timer: 1 fired' })).toBeVisible();
  await latest(page).getByRole('button', { name: '1 fired' }).click();
  await page.getByRole('button', { name: /nap [\d.]+s late .*cool-off/ }).click();
  await expect(page.getByRole('region', { name: 'About the workflow' })).toContainText('Succeeded');
  expect(await sandbox.json('recover')).toMatchObject({ timers: { due: 0 } });
  expect(sandbox.read('log')).toBe('before\nafter\n');
});

test('a timer with no history is shown as an orphan, and purged', async ({ launch, sandbox }) => {
  const { page } = await launch('Recovery');
  await expect(latest(page)).toContainText('Nothing needed recovering.');
  const catalog = new Database(join(sandbox.home, 'catalog.db'), { fileMustExist: true });
  catalog.exec(
    `INSERT INTO workflow_timers (workflow_id, timer, arming, due_at) VALUES (404, 'deadline', 1, ${Date.now() - 60_000})`,
  );
  catalog.close();

  const recover = page.getByRole('button', { name: 'Recover', exact: true });
  await recover.click();
  await latest(page).getByRole('button', { name: '1 orphaned' }).click();
  await expect(page.getByRole('list', { name: 'Timers orphaned' })).toContainText('404');
  const orphans = page.getByRole('region', { name: 'Orphaned timers' });
  await orphans.getByRole('button', { name: 'Purge…' }).click();
  await page.getByRole('button', { name: 'Purge 1 timer' }).click();
  await expect(orphans).toHaveCount(0);
  await recover.click();
  await expect(latest(page)).toContainText('Nothing needed recovering.');
});
