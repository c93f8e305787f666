import { formatMoment } from '../../core/src/contract/index.ts';
import { expect, test } from '../support/app.ts';
import { call } from '../support/console.ts';
import { check } from '../support/looks.ts';
import { liveWithSlowing } from '../support/slowing.ts';
import { ZONES } from '../support/zones.ts';

test("a schedule's charts are read by keyboard, remark on a long run, and open its job", async ({
  launch,
  sandbox,
}) => {
  await liveWithSlowing(sandbox);
  const { page } = await launch('Schedules');
  await page.getByRole('button', { name: 'report', exact: true }).click();
  const about = page.getByRole('region', { name: 'About the schedule' });
  const history = page.getByRole('region', { name: 'History' });
  const duration = history.getByRole('slider', { name: 'Duration' });
  await expect(about).toContainText(/Timeout\s*1h 30m/);
  await expect(about).toContainText(/Attempts\s*2/);
  await expect(history.getByRole('figure')).toHaveText([/usually 1m/, /usually 2\ds/, /usually 2\d\d MiB/]);
  await expect(duration).toHaveAttribute('aria-valuetext', /Failed in 1m/);

  await duration.press('ArrowLeft');
  const { runs } = await call(page, 'schedules.history', { name: 'report' });
  const when = formatMoment(runs[1]?.endedAt ?? '', Date.now(), ZONES.schedule);
  await expect(duration).toHaveAttribute(
    'aria-valuetext',
    `${when}: Succeeded in 5m, 22s of CPU, 238 MiB. Took 5 times the usual 1m.`,
  );
  await check(page, 'History');
  await duration.press('Enter');
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await expect(inspector).toContainText(`Job ${runs[1]?.jobId}`);
  await expect(inspector).toContainText('Took 5 times the usual 1m.');

  await history.getByText('By day').click();
  await page.reload();
  await expect(duration).toHaveAttribute('aria-valuetext', /: 1 failed\.$/);
  await about.getByRole('button', { name: 'Dismiss' }).click();
  await expect(about).toContainText('Active, but its last run failed');
});

test('the list is filtered by health, and acts on many across its pages', async ({ launch }) => {
  const { page } = await launch('Schedules');
  const add = (name: string, cron = '@yearly', command = 'true'): Promise<unknown> =>
    call(page, 'schedules.add', { name, cron, job: { command } });
  await Promise.all(Array.from({ length: 60 }, (_, index) => add(`host ${index + 1}`)));
  await add('upload', '@yearly', 'false');
  await add('follower', '@on success:host 2');
  await call(page, 'schedules.run', { name: 'upload' });
  const names = page.getByRole('rowheader');
  const selection = page.getByRole('region', { name: 'Selection' });
  const dialog = page.getByRole('alertdialog');
  await expect(names.first()).toHaveText('upload');

  await page.getByRole('radiogroup', { name: 'Health' }).getByText('Active').click();
  await page.getByRole('combobox', { name: 'Sort' }).selectOption('name');
  await page.reload();
  await expect(page.getByRole('radio', { name: 'Active 61' })).toBeChecked();
  await expect(page.getByRole('combobox', { name: 'Sort' })).toHaveValue('name');
  await page.getByRole('button', { name: 'host 1', exact: true }).focus();
  for (const key of ['Control+A', 'ArrowUp', 'Space']) await page.keyboard.press(key);
  await expect(selection).toContainText('60 selected');
  await page.reload();
  await expect(selection).toContainText('60 selected');
  await add('added since');
  await check(page, 'Selected schedules');

  await selection.getByRole('button', { name: 'Remove 60' }).click();
  await dialog.getByRole('button', { name: 'Remove 60 schedules' }).click();
  await expect(dialog).toContainText('Removed 59 schedules. 1 schedule could not be removed.');
  await expect(dialog.getByRole('listitem')).toHaveText([/^host 2.*"follower" runs after it/]);
  await check(page, 'Schedules that were not removed');
  await dialog.getByRole('button', { name: 'Close' }).click();
  await expect(names).toHaveText(['added since', 'follower', 'host 2']);
  await expect(selection).toContainText('1 selected');

  await page.getByRole('checkbox', { name: 'Select added since' }).click();
  await page.getByRole('checkbox', { name: 'Select host 2' }).click();
  await page.getByRole('checkbox', { name: 'Select added since' }).click();
  await page.getByRole('checkbox', { name: 'Select host 2' }).click({ modifiers: ['Shift'] });
  await selection.getByRole('button', { name: 'Pause 3' }).click();
  await dialog.getByRole('button', { name: 'Pause 3 schedules' }).click();
  await expect(page.getByRole('radio', { name: 'Paused 3' })).toBeAttached();
  await page.getByRole('button', { name: 'Clear the filters' }).click();
  await expect(names).toHaveCount(4);
});
