import type { Locator, Page } from '@playwright/test';
import { HOUR, MINUTE, type Job } from '../../core/src/contract/index.ts';
import { expect, openScreen } from '../support/app.ts';
import { beginHistory } from '../support/history.ts';
import { check } from '../support/looks.ts';
import { test } from '../support/web.ts';
import { ZONES } from '../support/zones.ts';

// Dates are in 2024 or 2099, so that their text is the same in any year in which the tests run.

const inspector = (page: Page): Locator => page.getByRole('complementary', { name: 'Job inspector' });

async function openBackfill(page: Page, name: string, from: string, to: string): Promise<Locator> {
  await page.getByRole('button', { name: `Actions for ${name}` }).click();
  await page.getByRole('menuitem', { name: 'Backfill' }).click();
  await page.getByRole('textbox', { name: 'From' }).fill(from);
  await page.getByRole('textbox', { name: 'To' }).fill(to);
  return page.getByRole('dialog', { name: `Backfill ${name}` });
}

test("a backfill lists and runs the dates of the schedule's zone, which is named wherever they appear", async ({
  browse,
  sandbox,
}) => {
  // 00:30 in St John's is the day before in the page's zone, and that evening in the engine's.
  const command = 'echo $LULL_SCHEDULED_FOR >> ran; exit 3';
  await sandbox.json('schedule', 'add', 'report', '30 0 * * *', '--tz', ZONES.schedule, '--', command);
  const days = [14, 15, 16, 17, 18, 19, 20];
  const dryRun = await sandbox.lull(
    ...'schedule backfill report --from 2024-12-14 --to 2024-12-20 --dry-run'.split(' '),
  );
  expect(dryRun.stdout.trimEnd().split('\n')).toEqual([
    ...days.map((day) => `2024-12-${day} 00:30:00 (America/St_Johns)`),
    'This would add 7 runs.',
  ]);

  const page = await browse('Schedules');
  await expect(page.getByRole('row', { name: /report/ })).toContainText('00:30 (America/St_Johns)');
  await page.getByRole('button', { name: 'report', exact: true }).click();
  const about = page.getByRole('region', { name: 'About the schedule' });
  await expect(about.getByRole('heading', { level: 2 })).toHaveText(/ 00:30 \(America\/St_Johns\)$/);
  await expect(about).toContainText('Next runsAmerica/St_Johns');
  await expect(about.getByRole('list', { name: 'Next runs' }).getByRole('listitem')).toHaveText(
    Array(5).fill(/, 00:30 (in|now)/),
  );

  const dialog = await openBackfill(page, 'report', '2024-12-14', '2024-12-20');
  await expect(dialog).toContainText('Dates and times are in the schedule’s time zone, America/St_Johns.');
  const weekdays = ['Sat', 'Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri'];
  await expect(dialog.getByRole('listitem')).toHaveText(
    days.map((day, index) => `${weekdays[index]} ${day} Dec 2024, 00:30`),
  );
  await check(page, 'The dates of a backfill');
  await dialog.getByRole('button', { name: 'Add 7 runs' }).click();
  const ran = (): string[] =>
    sandbox
      .read('ran')
      .match(/2024\S+/g)
      ?.toSorted() ?? [];
  await expect.poll(ran).toEqual(days.map((day) => `2024-12-${day}T04:00:00.000Z`));

  await page.getByRole('row', { name: /Due Sat 14 Dec 2024, 00:30 \(America\/St_Johns\)/ }).click();
  await expect(inspector(page)).toContainText('report due Sat 14 Dec 2024, 00:30 (America/St_Johns)');
  await inspector(page).getByRole('tab', { name: 'Details' }).click();
  await expect(inspector(page)).toContainText('Scheduled for2024-12-14 00:30:00 (America/St_Johns)');
  const jobs: Job[] = await sandbox.json('jobs');
  const first = jobs.find(({ scheduledFor }) => scheduledFor?.startsWith('2024-12-14'));
  expect((await sandbox.lull('show', String(first?.id))).stdout).toMatch(
    /Due at +2024-12-14 00:30:00 \(America\/St_Johns\)[^]*RECEIPT: .* \(America\/St_Johns\)[^]*WHEN \(America\/St_Johns\)/,
  );

  await openScreen(page, 'Notices');
  await expect(page.getByRole('main')).toContainText(
    'report, due 2024-12-14 00:30:00 (America/St_Johns), failed',
  );
});

test('a repeated hour shows its offset', async ({ browse, sandbox }) => {
  await sandbox.json('schedule', 'add', 'sync', '30 * * * *', '--tz', ZONES.schedule, '--', 'true');
  const page = await browse('Schedules');
  const dialog = await openBackfill(page, 'sync', '2024-11-03', '2024-11-03 02:30');
  await expect(dialog.getByRole('listitem')).toHaveText([
    'Sun 3 Nov 2024, 00:30',
    'Sun 3 Nov 2024, 01:30 UTC-02:30',
    'Sun 3 Nov 2024, 01:30 UTC-03:30',
    'Sun 3 Nov 2024, 02:30',
  ]);

  await page.getByRole('textbox', { name: 'From' }).fill('2024-11-03 01:30 UTC-03:30');
  await dialog.getByRole('button', { name: 'Add 2 runs' }).click();
  await page.getByRole('button', { name: 'sync', exact: true }).click();
  await expect(page.getByRole('row', { name: /2024/ })).toContainText([
    'Due Sun 3 Nov 2024, 02:30 (America/St_Johns)',
    'Due Sun 3 Nov 2024, 01:30 UTC-03:30 (America/St_Johns)',
  ]);
});

test.describe(() => {
  test.use({
    sandbox: async ({ sandbox }, provide) => {
      const past = beginHistory(sandbox, Date.now() - Date.parse('2024-12-14T00:00:00Z'));
      const job = { command: 'true' };
      await past.call('schedules.add', {
        name: 'old',
        cron: '30 0 * * *',
        tz: ZONES.schedule,
        catchUp: 'skip',
        job,
      });
      await past.stayUp(MINUTE);
      past.sleep(72 * HOUR);
      await past.stayUp(MINUTE);
      await past.call('schedules.pause', { name: 'old' });
      await past.stop();
      await provide(sandbox);
    },
  });

  test("Missed and the timeline keep to each schedule's zone, also the engine's", async ({
    browse,
    sandbox,
  }) => {
    await sandbox.json('schedule', 'add', 'local', '0 */4 * * *', '--', 'true');
    const page = await browse();
    const timeline = page.getByRole('region', { name: 'Timeline' });
    await expect(timeline).toContainText('Axis in Pacific/Marquesas');
    await expect(timeline.getByRole('button', { name: /^Upcoming/ }).first()).toHaveAccessibleName(
      /^Upcoming, due .*, (00|04|08|12|16|20):00 \(Pacific\/Kiritimati\)$/,
    );

    await openScreen(page, 'Missed');
    await expect(page.getByRole('rowheader')).toHaveText([
      'oldSat 14 Dec 2024, 00:30 to Mon 16 Dec 2024, 00:30 (America/St_Johns)',
    ]);
    expect((await sandbox.lull('missed')).stdout).toContain(
      '2024-12-14 00:30 (America/St_Johns)  2024-12-16 00:30 (America/St_Johns)',
    );
  });
});

test("a typed start is in the page's zone, and the engine's times name the engine's zone to the page alone", async ({
  browse,
  sandbox,
}) => {
  const page = await browse('Queues');
  await page.getByRole('button', { name: 'New job' }).first().click();
  const form = page.getByRole('dialog', { name: 'New job' });
  await form.getByRole('textbox', { name: 'Command' }).fill('true');
  await form.getByText('More options').click();
  await form.getByLabel('Start', { exact: true }).selectOption('at');
  const time = form.getByRole('textbox', { name: 'Time', exact: true });
  await expect(time).toHaveAccessibleDescription(/in Pacific\/Marquesas\.$/);
  await time.fill('2099-03-01 18:00');
  await form.getByRole('button', { name: 'Add job' }).click();
  await expect(page.getByRole('row', { name: /true/ })).toContainText(
    'Waiting for its start at 2099-03-02 17:30:00 (Pacific/Kiritimati)',
  );
  expect(await sandbox.json('show', '1')).toMatchObject({
    runAt: '2099-03-02T03:30:00.000Z',
    waitingFor: 'its start at 2099-03-02 17:30:00',
  });

  await sandbox.json('queue', 'set', 'idle', '--hours', '22:00-07:00');
  const idle = page.getByRole('row', { name: /^idle/ });
  await expect(idle).toContainText('only during 22:00-07:00 (Pacific/Kiritimati),');
  await expect(idle).toContainText(/its hours (open .*, 22|close .*, 07):00 \(Pacific\/Kiritimati\)/);

  await page.getByRole('button', { name: 'Pause for an hour' }).click();
  await expect(page.getByRole('contentinfo')).toContainText(/Paused until [\d: -]+\(Pacific\/Kiritimati\)/);
  await expect(page.getByRole('contentinfo')).toContainText('Your time: Pacific/Marquesas');
  expect((await sandbox.lull('status')).stdout).toMatch(/Paused until [\d: -]+\n/);
});
