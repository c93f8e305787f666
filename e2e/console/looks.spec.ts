import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { HOUR } from '../../core/src/contract/index.ts';
import { RedisServer } from '../../core/test/redis.ts';
import { startWorker } from '../../core/test/workers.ts';
import { expect, openScreen, until } from '../support/app.ts';
import { choose, heading, screenNames, visit } from '../support/console.ts';
import { furnished, LONG } from '../support/dialog-world.ts';
import { CHECKED_ELSEWHERE, DIALOGS, findDialogSources, forEachDialog } from '../support/dialogs.ts';
import { beginHistory } from '../support/history.ts';
import { check, checkDialog, checkFit, checkOnPhone, narrow, PHONE, WIDE } from '../support/looks.ts';
import { test } from '../support/web.ts';

const SMALLEST_WINDOW = { width: 900, height: 640 };

// axe takes half a second a view, and there are a hundred.
test.slow();

test('each empty screen passes axe in both themes, and fits 900 px', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  await narrow(app);
  for (const name of await screenNames(page)) {
    await openScreen(page, name);
    await expect(heading(page)).toHaveText(name);
    await check(page, `${name}, empty`);
  }
  await choose(page, 'New queue');
  await checkDialog(page, 'New queue');
});

test('every dialog that the console renders has a route in DIALOGS', () => {
  const routed = [...DIALOGS.map(([source]) => source), ...CHECKED_ELSEWHERE].toSorted();
  expect(routed, 'Give each new dialog a route in e2e/support/dialogs.ts').toEqual(findDialogSources());
});

furnished(
  'every dialog passes axe in both themes, and fits 900 px and a phone',
  async ({ browse, sandbox }) => {
    const page = await browse();
    await page.setViewportSize(SMALLEST_WINDOW);
    await forEachDialog(page, sandbox, async (title) => {
      await check(page, title, '[role$=dialog]');
      await page.setViewportSize(PHONE);
      await checkFit(page, `${title}, on a phone,`);
      await page.setViewportSize(SMALLEST_WINDOW);
    });
  },
);

test.describe('on a phone', () => {
  test.use({ hasTouch: true });

  furnished(
    'each screen, page and the inspector passes axe, fits, and works by touch',
    async ({ browse, sandbox }) => {
      await sandbox.json('backup');
      const page = await browse();
      await page.setViewportSize(PHONE);
      const screens = page.getByRole('navigation', { name: 'Screens' });
      await expect(screens.getByRole('button')).toHaveText([
        /Find/,
        /Overview/,
        /Queues/,
        /Schedules/,
        'More',
      ]);
      for (const name of await screenNames(page)) {
        await openScreen(page, name);
        await expect(heading(page)).toHaveText(name);
        await expect(screens.getByRole('button', { name: 'Settings' })).toBeHidden();
        await checkOnPhone(page, name);
      }
      for (const name of [LONG, 'Publish', 'photos', 'Release']) {
        await visit(page, name);
        await checkOnPhone(page, name);
      }

      await screens.getByRole('button', { name: 'Queues' }).tap();
      const row = page.getByRole('row', { name: /Report/ });
      await page.getByRole('searchbox').fill('Report');
      await row.getByRole('button', { name: 'Actions for job' }).tap();
      await page.getByRole('menuitem', { name: 'Dismiss failure' }).tap();
      await expect
        .poll(() => sandbox.json('attention'))
        .not.toContainEqual(expect.objectContaining({ type: 'jobs-failed' }));
      await row.getByText('Report').tap();
      const inspector = page.getByRole('complementary', { name: 'Job inspector' });
      await expect(inspector).toBeFocused();
      await expect(row).toBeHidden();
      expect(await inspector.boundingBox()).toMatchObject({ x: 0, width: PHONE.width });
      await expect(inspector.getByRole('tab').first()).toBeVisible();
      for (const tab of await inspector.getByRole('tab').all()) {
        await tab.tap();
        await checkOnPhone(page, `The inspector's ${await tab.textContent()}`);
      }
      await inspector.getByRole('button', { name: 'Close the inspector' }).tap();
      await expect(row).toBeVisible();
      await expect(page.getByRole('grid')).toBeFocused();
    },
  );
});

test('eight queues are all in view, in the smallest window and on a phone', async ({ browse, sandbox }) => {
  const queues = Object.fromEntries('abcdef'.split('').map((name) => [name, { when: 'manual' }]));
  await sandbox.json('apply', sandbox.write('lull.json', JSON.stringify({ queues })));
  const page = await browse('Queues');
  const rows = page.getByRole('table', { name: 'Queues' }).locator('tbody tr');
  await expect(rows).toHaveCount(9);
  for (const size of [SMALLEST_WINDOW, PHONE, WIDE]) {
    await page.setViewportSize(size);
    for (const row of [rows.first(), rows.last()]) await expect(row).toBeInViewport({ ratio: 1 });
    await check(page, `Eight queues in ${size.width} px`);
  }
  await page.getByRole('button', { name: 'Edit the rules of f' }).click();
  await expect(page.getByRole('dialog', { name: 'Edit the queue f' })).toBeVisible();
});

test('each filled screen passes axe in both themes, and fits 900 px beside the inspector', async ({
  launch,
  sandbox,
}) => {
  for (const name of ['a', 'b', LONG]) sandbox.write(`photos/${name}.raw`, name);
  const past = beginHistory(sandbox, 12 * HOUR);
  const job = (command: string): { command: string; cwd: string } => ({ command, cwd: sandbox.work });
  await past.call('jobs.add', {
    ...job(`seq 80; printf '\\033[32mok\\033[0m \\033[2mdim\\033[0m \\033[41mred\\033[0m'; exit 3`),
    name: 'Report',
  });
  await past.call('schedules.add', { name: LONG, cron: '0 * * * *', job: job('true') });
  await past.call('schedules.add', { name: 'Publish', cron: '0 */3 * * *', job: job('cp nothing there') });
  await past.stayUp(3 * HOUR);
  past.sleep(8 * HOUR);
  await past.stayUp(Date.now() - past.now());
  await past.crash();

  const app = await launch();
  const { page } = app;
  await narrow(app);
  const steps = [
    { run: 'echo built' },
    { parallel: [{ wait: 'approved' }, { sleep: '2d' }] },
    { run: 'true' },
  ];
  await sandbox.json('workflow', 'start', sandbox.write('release.json', JSON.stringify({ steps })));
  await sandbox.json('each', 'photos', '--name', 'Photos', '--queue', 'default', '--', 'grep -x a {}');
  await sandbox.json('queue', 'set', 'later', '--when', 'manual');
  await sandbox.json('add', '--queue', 'later', '--', 'true');
  await sandbox.json('add', '--name', 'Waiting', '--', until('go'));
  await expect(page.getByRole('button', { name: 'Photos 2 files failed' })).toBeVisible();

  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  for (const name of [...(await screenNames(page)), 'Publish', 'Photos', 'release']) {
    await visit(page, name);
    await check(page, name);
    await choose(page, 'Report');
    await expect(inspector.getByRole('log')).toContainText('80');
    await checkFit(page, `${name} with the inspector`);
  }
  await narrow(app, 560);
  await expect(inspector.getByRole('log').getByText('dim')).toBeInViewport();
  for (const name of ['Output', 'Details', 'Journal']) {
    await inspector.getByRole('tab', { name }).click();
    await check(page, `The inspector's ${name}`);
  }

  await choose(page, 'Queues');
  await page.getByRole('button', { name: 'Drain all' }).click();
  await page.getByRole('checkbox', { name: 'Select all matching jobs' }).check();
  await choose(page, 'Waiting');
  await check(page, 'A drain and a selection');
  await choose(page, 'New batch');
  await page.getByRole('textbox', { name: 'Folder' }).fill(sandbox.path('photos'));
  await page.getByRole('textbox', { name: 'Command' }).fill('wc {}');
  await page.getByRole('button', { name: 'Try one file' }).click();
  await expect(page.getByRole('region', { name: 'Trial' })).toContainText('Succeeded');
  await checkDialog(page, 'A tried batch');
  await choose(page, 'New schedule');
  await page.getByRole('button', { name: 'More options' }).click();
  await page.getByRole('button', { name: 'Add schedule' }).click();
  await checkDialog(page, 'A schedule with errors');
  sandbox.write('go');
});

test('the views of a remote queue pass axe, and fit', async ({ launch, sandbox }) => {
  const redis = await RedisServer.start(sandbox);
  await sandbox.json('queue', 'set', 'away', '--remote', redis.url);
  for (const name of ['Encode', 'Later'])
    await sandbox.json('add', '--queue', 'away', '--name', name, '--', until('go'));
  const app = await launch('System');
  const { page } = app;
  await narrow(app);
  const workers = page.getByRole('region', { name: 'Workers' });
  await expect(workers).toContainText('No worker has joined');
  await check(page, 'No worker');
  await startWorker(sandbox, LONG, { url: redis.url });
  await expect(workers).toContainText('Working');
  await check(page, 'A worker');
  await choose(page, 'Encode');
  await expect(page.getByRole('option', { name: 'Run 1' })).toContainText(LONG);
  await checkFit(page, 'A worker with the inspector');
  await openScreen(page, 'Queues');
  await page.getByRole('button', { name: 'Actions for away' }).click();
  await page.getByRole('menuitem', { name: 'Edit…' }).click();
  await checkDialog(page, 'A remote queue’s settings');

  await redis.stop();
  await choose(page, 'Encode');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('cannot be reached');
  await check(page, 'Queues without Redis');
  for (const name of ['Overview', 'System']) {
    await openScreen(page, name);
    await expect(heading(page)).toHaveText(name);
    await check(page, `${name} without Redis`);
  }
});

test('a damaged catalog’s screen and the banner after a restore pass axe, and fit', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('add', '--', 'true');
  await sandbox.json('backup');
  writeFileSync(join(sandbox.home, 'catalog.db'), 'This is not a catalog. '.repeat(100));
  const app = await launch();
  const { page } = app;
  await narrow(app);
  const restore = page.getByRole('button', { name: /^Restore/ }).first();
  await expect(restore).toBeVisible();
  await check(page, 'A damaged catalog');
  await page.getByRole('button', { name: 'Start afresh…' }).click();
  await checkDialog(page, 'Start afresh');
  await restore.click();
  const dialog = page.locator('[role$=dialog]');
  await expect(dialog).toBeVisible();
  await check(page, 'A restore');
  await dialog.getByRole('button', { name: /^Restore/ }).click();
  await expect(page.getByLabel('Restored from a backup')).toBeVisible();
  await check(page, 'After a restore');
});

test('each screen and the palette report an unreachable engine', async ({ launch, sandbox }) => {
  await sandbox.json('add', '--', 'true');
  const catalog = new Database(join(sandbox.home, 'catalog.db'));
  catalog.pragma('user_version = 9999');
  catalog.close();
  const app = await launch();
  const { page } = app;
  await narrow(app);
  for (const name of await screenNames(page)) {
    await openScreen(page, name);
    await expect(heading(page)).toHaveText(name);
    await expect(page.getByRole('main').getByRole('alert').first()).toContainText(/cannot be reached.*newer/);
    await checkFit(page, `${name}, unreachable`);
  }
  await check(page, 'An engine out of reach');
  await page.keyboard.press('Control+K');
  await page.keyboard.insertText('job');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('newer');
  await checkDialog(page, 'The palette, unreachable');
});
