import { writeFileSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import { DAY, HOUR, MINUTE } from '../../core/src/contract/index.ts';
import { expect, openScreen, test } from '../support/app.ts';
import { call } from '../support/console.ts';
import { beginHistory } from '../support/history.ts';
import { hourly, ZONES } from '../support/zones.ts';

const about = (page: Page): Locator => page.getByRole('region', { name: 'About the schedule' });

async function openSchedule(page: Page, name: string): Promise<void> {
  await openScreen(page, 'Schedules');
  await page.getByRole('rowheader').getByRole('button', { name }).click();
}

test("a schedule's failure shows until it is dismissed, and a new schedule of its name starts clean", async ({
  launch,
  sandbox,
}) => {
  const add = () =>
    sandbox.json('schedule', 'add', 'backup', hourly(), '--tz', ZONES.schedule, '--', 'exit 7');
  await add();
  const { page } = await launch('Schedules');
  await sandbox.json('schedule', 'run', 'backup');
  await expect(page.getByRole('row', { name: /^backup/ })).toContainText('Failed');
  await openSchedule(page, 'backup');
  const failure = page.getByRole('region', { name: 'Latest failure' });
  await expect(failure).toContainText(/failed\. Exit code 7/);
  await failure.getByRole('button', { name: 'Dismiss' }).click();
  await expect(about(page)).toContainText('Active');

  await page.getByRole('button', { name: 'Run now' }).click();
  await expect(failure).toBeVisible();
  await page.keyboard.press('Escape');
  const failedJobs = page.getByRole('row', { name: /Failed/ });
  await expect(failedJobs).toHaveCount(2);
  await sandbox.json('schedule', 'remove', 'backup');
  await add();
  await expect(about(page)).toContainText('Active');
  await expect(failedJobs).toHaveCount(0);
  await expect(page.getByRole('navigation')).not.toContainText('attention');
});

test('a range whose make-ups fail stays open, and is made up once they succeed', async ({
  launch,
  sandbox,
}) => {
  const past = beginHistory(sandbox, 3 * HOUR);
  await past.call('queues.set', { name: 'held', when: 'manual' });
  const job = { command: 'test -e mended', cwd: sandbox.work, queue: 'held' };
  await past.call('schedules.add', {
    name: 'sync',
    cron: hourly(),
    tz: ZONES.schedule,
    catchUp: 'skip',
    job,
  });
  await past.stayUp(MINUTE);
  await past.stop();
  const { page } = await launch('Missed');
  await page.getByText('All', { exact: true }).click();
  const row = page.getByRole('row', { name: /^sync/ });
  async function makeUp(): Promise<void> {
    await row.getByRole('button', { name: 'Run now' }).click();
    await page.getByRole('button', { name: 'Run all 3' }).click();
    await expect(row).toContainText(/Making up.*3 under way/);
    await sandbox.lull('drain');
  }

  await makeUp();
  await expect(row).toContainText(/Open.*3 failed/);
  await expect(page.getByRole('status', { name: 'Total' })).toHaveText('3 missed runs in 1 range');
  writeFileSync(sandbox.path('mended'), '');
  await makeUp();
  await expect(row).toContainText('Made up');
});

test('the backfill dialog counts cancelled runs as not done, and warns of days that have had a run', async ({
  launch,
  sandbox,
}) => {
  await sandbox.json('queue', 'set', 'held', '--when', 'manual');
  await sandbox.json(
    'schedule',
    'add',
    'report',
    '0 9 * 3 *',
    '--tz',
    ZONES.schedule,
    '--queue',
    'held',
    '--',
    'true',
  );
  await sandbox.json('schedule', 'backfill', 'report', '--from', '2020-03-02', '--to', '2020-03-08');
  await sandbox.json('cancel', '1', '2');
  const { page } = await launch('Schedules');
  await page.getByRole('button', { name: /^Actions.*report/ }).click();
  await page.getByRole('menuitem', { name: 'Backfill' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('textbox', { name: 'From' }).fill('2020-03-02');
  await dialog.getByRole('textbox', { name: 'To' }).fill('2020-03-08');
  await expect(dialog).toContainText(
    '2 runs to add. 2 of them had failed or been cancelled. 5 occurrences are waiting',
  );

  await sandbox.json('schedule', 'edit', 'report', '--cron', '30 9 * 3 *');
  await dialog.getByRole('textbox', { name: 'To' }).fill('2020-03-07');
  await expect(dialog).toContainText('4 days have already had a run');
});

test('saving the form keeps a change made elsewhere, and asks before it undoes one', async ({
  launch,
  sandbox,
}) => {
  const stored = async () => (await sandbox.json('schedule', 'show', 'backup')).job;
  await sandbox.json('queue', 'set', 'held', '--when', 'manual');
  await sandbox.json(
    'schedule',
    'add',
    'backup',
    hourly(),
    '--tz',
    ZONES.schedule,
    '--queue',
    'held',
    '--',
    'echo old',
  );
  await sandbox.json('schedule', 'run', 'backup');
  const { page } = await launch();
  await openSchedule(page, 'backup');
  const dialog = page.getByRole('dialog', { name: 'Edit backup' });
  async function editWhile(command: string, ...elsewhere: string[]): Promise<void> {
    await page.getByRole('button', { name: 'Edit' }).click();
    await dialog.getByRole('textbox', { name: 'Command' }).fill(command);
    await sandbox.json('schedule', 'edit', 'backup', ...elsewhere);
    await dialog.getByRole('button', { name: 'Save schedule' }).click();
  }

  await editWhile('echo mine', '--timeout', '5m');
  await expect(page.getByRole('status', { name: 'Message' })).toContainText(
    '1 waiting job takes the change.',
  );
  expect(await stored()).toMatchObject({ command: 'echo mine', timeoutMs: 5 * MINUTE });

  await editWhile('echo mine again', '--', 'echo theirs');
  await expect(dialog.getByRole('alert')).toContainText(
    'Changed elsewhere since you opened this form: What it runs.',
  );
  expect(await stored()).toMatchObject({ command: 'echo theirs' });
  await dialog.getByRole('button', { name: 'Save anyway' }).click();
  await expect(dialog).toBeHidden();
  expect(await stored()).toMatchObject({ command: 'echo mine again' });
});

test('the account covers every absence until the user looks, and a run due before the timeline is drawn', async ({
  launch,
  sandbox,
}) => {
  const past = beginHistory(sandbox, 4 * DAY);
  const due = new Date(past.now() + HOUR);
  const job = { command: 'true' };
  const yearly = `${due.getUTCMinutes()} ${due.getUTCHours()} ${due.getUTCDate()} ${due.getUTCMonth() + 1} *`;
  await past.call('schedules.add', { name: 'archive', cron: yearly, tz: 'UTC', job });
  await past.call('schedules.add', { name: 'sync', cron: hourly(), tz: ZONES.schedule, job });
  await past.stayUp(MINUTE);
  past.sleep(4 * DAY - 21 * MINUTE);
  await past.stayUp(MINUTE);
  await past.stop();

  const { page } = await launch();
  const account = page.getByRole('region', { name: 'While you were away' });
  await expect(account).toContainText(
    /asleep for 3d 23h.*not running for 19m.*97 runs were due: 2 caught up, 95 left out as expected/s,
  );
  await expect(
    page.getByRole('listitem', { name: 'archive' }).getByRole('button', { name: /^Succeeded, 3d/ }),
  ).toBeVisible();
  const away = async () => (await call(page, 'overview', {})).away;
  expect(await away()).toMatchObject({ seen: false });
  await account.click();
  await expect.poll(away).toMatchObject({ seen: true, missed: 95 });
});
