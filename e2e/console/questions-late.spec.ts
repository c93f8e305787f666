import type { Page } from '@playwright/test';
import { HOUR, MINUTE } from '../../core/src/contract/index.ts';
import { expect, test } from '../support/app.ts';
import { heading } from '../support/console.ts';
import { beginHistory } from '../support/history.ts';
import { check } from '../support/looks.ts';

const cronAt = (time: number): string =>
  `${new Date(time).getUTCMinutes()} ${new Date(time).getUTCHours()} * * *`;

/** Presses keys, and counts each press or two-key shortcut as one action. */
function keyboardOf(page: Page): { act: (keys: string) => Promise<void>; actions: () => number } {
  let actions = 0;
  return {
    async act(keys) {
      actions += 1;
      for (const key of keys.split(' ')) await page.keyboard.press(key);
    },
    actions: () => actions,
  };
}

test('why a job started late takes three actions by keyboard from the Overview', async ({
  sandbox,
  launch,
}) => {
  const history = beginHistory(sandbox, 11 * HOUR);
  const start = Math.ceil(history.now() / MINUTE) * MINUTE;
  const minutes = { backup: 10, mail: 2, photos: 3, reports: 4, 'clean-up': 8 * 60 };
  for (const [name, after] of Object.entries(minutes)) {
    const job = { command: 'true', cwd: sandbox.work };
    await history.call('schedules.add', { name, cron: cronAt(start + after * MINUTE), tz: 'UTC', job });
  }
  await history.stayUp(start + 5 * MINUTE - history.now());
  history.sleep(6 * HOUR + 55 * MINUTE);
  await history.stayUp(2 * MINUTE);
  await history.stop(2 * HOUR);
  await history.stayUp(MINUTE);
  await history.stop();

  const { page } = await launch();
  await expect(heading(page)).toHaveText('Overview');
  await expect(page.getByRole('list', { name: 'Lanes' }).getByRole('listitem')).toHaveCount(5);
  const { act, actions } = keyboardOf(page);

  await act('g l');
  const late = page.getByRole('dialog', { name: 'Late runs' }).getByRole('option');
  const why = 'Started 6h 50m late: the computer was asleep for 6h 50m.';
  await expect(late).toContainText(['Started 1h 2m late: Lull was off for 1h 2m.', why]);
  await expect(late.first()).toBeFocused();
  await check(page, 'late runs');
  await act('ArrowDown');
  await act('Enter');

  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await expect(inspector).toBeFocused();
  await expect(inspector.getByRole('heading')).toHaveText('backup');
  const receipt = inspector.getByRole('region', { name: 'Receipt' });
  await expect(receipt.getByText(why)).toBeInViewport();
  await expect(receipt.getByRole('listitem').first()).toHaveText('Asleep 6h 50m');
  expect(actions()).toBe(3);
  await check(page, 'a receipt');

  await page.getByRole('button', { name: 'Late runs' }).click();
  await expect(late).toHaveCount(2);
  await page.reload();
  await expect(late).toHaveCount(2);
});
