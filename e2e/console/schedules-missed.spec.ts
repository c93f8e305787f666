import { DAY, HOUR, MINUTE, type ScheduleSettings } from '../../core/src/contract/index.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { expect, openScreen, test } from '../support/app.ts';
import { beginHistory } from '../support/history.ts';
import { hourly, ZONES } from '../support/zones.ts';

/** Three hours up, then seven off: each schedule ran three times, will miss six and run the seventh late. */
async function leaveGap(sandbox: Sandbox, names: string[], settings: ScheduleSettings = {}): Promise<void> {
  const past = beginHistory(sandbox, 10 * HOUR);
  for (const name of names) {
    await past.call('schedules.add', {
      name,
      cron: hourly(),
      tz: ZONES.schedule,
      ...settings,
      job: { command: `echo ran >> ${name}`, cwd: sandbox.work },
    });
  }
  await past.stayUp(3 * HOUR);
  await past.stop();
}

const runsOf = (sandbox: Sandbox, name: string): number => sandbox.read(name).split('\n').length - 1;

test('after a gap the timeline shows the band, the misses and the late run, and Missed agrees', async ({
  launch,
  sandbox,
}) => {
  await leaveGap(sandbox, ['sync']);
  const { page } = await launch();
  const lane = page.getByRole('listitem', { name: 'sync' });
  const late = lane.getByRole('button', { name: /^Succeeded, 3\dm.* late/ });
  await expect(page.getByRole('region', { name: 'While you were away' })).toContainText(
    /Lull was not running for 7h.*7 runs were due: 1 caught up, 6 left out as expected/s,
  );
  await expect(page.getByRole('img', { name: /^Lull was not running/ })).toBeVisible();
  await expect(lane.getByRole('button', { name: /^Missed as expected/ })).toHaveCount(6);
  await expect(lane.getByRole('button', { name: /^Succeeded/ })).toHaveCount(4);
  await expect(lane).toContainText(/ran 3\dm late/);

  await late.click();
  await expect(page.getByRole('complementary', { name: 'Job inspector' })).toContainText('sync due');
  await page.keyboard.press('Escape');
  await expect(late).toBeFocused();
  await page.keyboard.press('ArrowLeft');
  await expect(page.getByRole('tooltip')).toContainText(/missed/i);
  await page.keyboard.press('Enter');

  await expect(page.getByRole('status', { name: 'Total' })).toHaveText('6 missed runs in 1 range');
  await expect(page.getByRole('row', { name: /^sync/ })).toContainText(
    /6Lull was not runningReplaced by a later runExpected/,
  );
});

test('misses are exported, made up and acknowledged', async ({ launch, sandbox }) => {
  // Where each run matters, a later success does not excuse the missed ones.
  await leaveGap(sandbox, ['first', 'second', 'third'], { catchUp: 'all', catchUpMax: 1 });
  const { page, electron } = await launch('Missed');
  const row = (name: string): ReturnType<typeof page.getByRole> =>
    page.getByRole('row', { name: new RegExp(`^${name}`) });
  await expect(page.getByRole('status', { name: 'Total' })).toHaveText('18 missed runs in 3 ranges');

  // Playwright cannot press a button of the system's dialog.
  await electron.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, sandbox.path('missed.csv'));
  await page.getByRole('button', { name: 'Export CSV' }).click();
  await expect.poll(() => sandbox.read('missed.csv').match(/catch-up-max/g)).toHaveLength(3);

  await row('first').getByRole('button', { name: 'Run now' }).click();
  await page.getByRole('button', { name: 'Only the latest' }).click();
  await expect(row('first')).toContainText('1 made up');
  await row('first').getByRole('button', { name: 'Run now' }).click();
  await page.getByRole('button', { name: 'Only the latest' }).click();
  await expect(row('first')).toContainText('2 made up');
  await row('first').getByRole('button', { name: 'Run now' }).click();
  await page.getByRole('button', { name: 'Run all 4' }).click();
  await expect.poll(() => runsOf(sandbox, 'first')).toBe(10);

  await row('second').getByRole('button', { name: 'Acknowledge' }).dblclick({ delay: 200 });
  await expect(row('second')).toContainText('Acknowledged');
  await expect(row('third')).toContainText('Open');
  await page.mouse.move(0, 0);
  await expect(row('second')).toBeHidden();
  await page.getByRole('button', { name: 'Acknowledge all' }).click();
  await page.getByRole('button', { name: 'Acknowledge 1 range' }).click();
  await page.getByRole('button', { name: 'Show all missed runs' }).click();
  await expect(row('first')).toContainText('Made up');
  await page.getByRole('combobox', { name: 'Filter by schedule' }).fill('thi');
  await page.getByRole('option', { name: 'third' }).click();
  await expect(page.getByRole('rowheader')).toHaveText([/^third/]);
  await expect(row('third')).toContainText('Acknowledged');

  await openScreen(page, 'Overview');
  await expect(page.getByRole('heading', { name: 'Nothing needs your attention.' })).toBeVisible();
});

test('an overdue schedule needs attention until it succeeds', async ({ launch, sandbox }) => {
  const past = beginHistory(sandbox, 3 * DAY);
  const month = new Date(Date.now() + 180 * DAY).getUTCMonth() + 1;
  await past.call('schedules.add', {
    name: 'backup',
    cron: `0 0 1 ${month} *`,
    tz: ZONES.schedule,
    alertAfterMs: 2 * DAY,
    job: { command: 'true' },
  });
  await past.stayUp(MINUTE);
  await past.stop();

  const { page } = await launch();
  await expect(page.getByRole('navigation')).toContainText('1 in need of attention');
  await page
    .getByRole('region', { name: 'Needs attention' })
    .getByRole('button', { name: /^Overdue backup/ })
    .click();
  await expect(page.getByRole('region', { name: 'About the schedule' })).toContainText('Overdue');
  await page.getByRole('button', { name: 'Run now' }).click();
  await expect(page.getByRole('region', { name: 'About the schedule' })).toContainText('Active');
  await expect(page.getByRole('navigation')).not.toContainText('attention');
});

test('1,000 overdue schedules catch up while the window answers', async ({ launch, sandbox }) => {
  const past = beginHistory(sandbox, 7 * HOUR);
  await past.call('queues.set', { name: 'held', when: 'manual' });
  const cron = hourly();
  for (let index = 1; index <= 1000; index += 1) {
    await past.call('schedules.add', {
      name: `task ${index}`,
      cron,
      tz: ZONES.schedule,
      job: { command: 'true', queue: 'held' },
    });
  }
  await past.stayUp(MINUTE);
  await past.stop();

  const { page } = await launch('Schedules');
  await page.getByRole('searchbox').fill('task 1000');
  await expect(page.getByRole('rowheader')).toHaveText(['task 1000']);
  await openScreen(page, 'Missed');
  await expect(page.getByRole('status', { name: 'Total' })).toHaveText('6,000 missed runs in 1,000 ranges');
  await expect(page.getByRole('contentinfo')).toContainText('1,000 pending');
  await openScreen(page, 'Overview');
  await page
    .getByRole('navigation', { name: 'Pages of lanes' })
    .getByRole('button', { name: 'Next' })
    .click();
  await expect(page.getByRole('list', { name: 'Lanes' }).getByRole('listitem').first()).toContainText(
    'task 13',
  );
  const lanes = page.getByRole('list', { name: 'Lanes' }).getByRole('listitem');
  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('task 100');
  await expect(lanes).toHaveText([/^task 100\D/, /^task 1000/]);
  await page.keyboard.press('Control+K');
  await page.keyboard.insertText('task 99');
  await page.getByRole('option', { name: 'More schedules with “task 99”' }).click();
  await expect(page.getByRole('rowheader')).toHaveCount(11);
});
