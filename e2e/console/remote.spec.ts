import type { Locator, Page } from '@playwright/test';
import { RedisServer } from '../../core/test/redis.ts';
import { startWorker } from '../../core/test/workers.ts';
import { expect, openScreen, until } from '../support/app.ts';
import { addRule, choose, heading } from '../support/console.ts';
import { test } from '../support/web.ts';

const queueRow = (page: Page): Locator =>
  page.getByRole('table', { name: 'Queues' }).getByRole('row', { name: /^away/ });
const workers = (page: Page): Locator => page.getByRole('region', { name: 'Workers' });

test('a queue is sent to a worker from the console, which never shows its password again', async ({
  launch,
  sandbox,
}) => {
  const redis = await RedisServer.start(sandbox, '--requirepass', 'hunter2');
  const { page, electron } = await launch('System');
  await expect(page.getByRole('region', { name: 'Storage' })).toBeVisible();
  await expect(workers(page)).toBeHidden();

  await choose(page, 'New queue');
  const dialog = page.getByRole('dialog');
  const address = dialog.getByLabel('Address of Redis');
  await dialog.getByLabel('Name').fill('away');
  await addRule(page, 'Run on other machines');
  await expect(dialog.getByLabel('Slots', { exact: true })).toBeHidden();
  await address.fill('nas:hunter2');
  await address.press('Enter');
  await expect(address).toHaveAccessibleDescription(/cannot be read/);
  await expect(address).not.toHaveAccessibleDescription(/hunter2/);
  await address.fill(redis.url.replace('//', '//:hunter2@'));
  await address.press('Enter');
  await expect(dialog).toBeHidden();

  await page.getByRole('button', { name: 'Actions for away' }).click();
  await page.getByRole('menuitem', { name: 'Edit…' }).click();
  await expect(address).toHaveValue(redis.url);
  await dialog.getByLabel('Jobs to hand over ahead').fill('2');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toBeHidden();

  for (const name of ['First', 'Second', 'Third'])
    await sandbox.json('add', '--queue', 'away', '--name', name, '--', `echo at $WHERE; ${until('go')}`);
  const first = page.getByRole('row', { name: /First/ });
  await expect(queueRow(page).getByRole('cell')).toContainText(['Waiting for a worker', '3', '–']);
  await expect(first.getByRole('gridcell').nth(2)).toHaveText('Handed over');
  await expect(page.getByRole('contentinfo')).toContainText('0 running3 pending');
  await expect(page.getByRole('radiogroup', { name: 'State' })).toContainText('Pending 3Running 0');
  await first.click();
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await expect(inspector.getByRole('option')).toHaveText(/^Run 1Handed over(now|\S+ ago)$/);

  await openScreen(page, 'System');
  await expect(workers(page)).toContainText('2 jobs, 2 waiting for a worker');
  await expect(workers(page)).toContainText(`remote.key from ${sandbox.home}`);
  await workers(page).getByRole('button', { name: 'Copy', exact: true }).click();
  await expect
    .poll(() => electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe(`lull worker --remote ${redis.url} --queue away`);
  expect(await page.content()).not.toContain('hunter2');

  await startWorker(sandbox, 'attic', { url: redis.url, env: { LULL_REMOTE_PASSWORD: 'hunter2' } });
  await expect(workers(page).getByRole('row', { name: /attic/ })).toContainText(/Working1 of 1\d+%/);
  await workers(page).getByRole('button', { name: 'away' }).click();
  await expect(queueRow(page).getByRole('cell')).toContainText(['Running on 1 worker', '2', '1 of 1']);
  await expect(first).toContainText(/Running.*attic/);
  await first.click();
  await expect(inspector.getByRole('log')).toContainText('at attic');
  sandbox.write('go');
  await expect(inspector.getByRole('option')).toContainText('Succeededon attic');
});

test('in a browser, an unreachable Redis is explained until it is back, and a refusal links to System', async ({
  browse,
  sandbox,
}) => {
  const redis = await RedisServer.start(sandbox);
  await sandbox.json('queue', 'set', 'away', '--remote', redis.url);
  sandbox.write('videos/a.mov');
  await sandbox.json('each', 'videos', '--name', 'Videos', '--queue', 'away', '--', 'true {}');
  const page = await browse();
  await choose(page, 'Videos');
  await expect(page.getByRole('region', { name: 'About the batch' })).toContainText('Waiting for a worker');

  await redis.stop();
  const alert = page.getByRole('main').getByRole('alert');
  for (const screen of ['Overview', 'Queues', 'System']) {
    await openScreen(page, screen);
    await expect(heading(page)).toHaveText(screen);
    await expect(alert).toContainText(/cannot be reached \(ECONNREFUSED\)\. Check that it runs/);
    if (screen === 'Overview') await expect(page.getByText('1 thing needs your attention.')).toBeVisible();
    if (screen === 'Queues') await expect(queueRow(page)).toContainText('Redis is unreachable');
  }
  await expect(page.getByRole('contentinfo')).toContainText('engine runningQueue "away" cannot reach Redis');
  expect(await sandbox.json('attention')).toMatchObject([{ type: 'remote-down', queue: 'away' }]);
  await redis.start();
  await expect(workers(page)).toContainText('Connected');
  await expect(alert).toBeHidden();

  await redis.send('HSET', 'lull:workers:away', 'stranger', 'a heartbeat with no signature');
  await openScreen(page, 'Notices');
  await page
    .getByRole('button', { name: /^Refused/ })
    .first()
    .click();
  await expect(workers(page)).toContainText(/Refused\d+ messages?\. The latest: .*signature/);
});
