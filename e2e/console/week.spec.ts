import { DAY, HOUR, MINUTE, offsetAt } from '../../core/src/contract/index.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { expect } from '../support/app.ts';
import { choose } from '../support/console.ts';
import { beginHistory } from '../support/history.ts';
import { check } from '../support/looks.ts';
import { serveWeb, test as base } from '../support/web.ts';
import { ZONES } from '../support/zones.ts';

/** For ten days Lull ran from 12:00 to 13:30 in the engine's zone, before it had a record of the week. */
async function runAtLunch(sandbox: Sandbox): Promise<void> {
  const sinceMidnightMs = (Date.now() + offsetAt(Date.now(), ZONES.engine)) % DAY;
  const past = beginHistory(sandbox, sinceMidnightMs + 10 * DAY - 12 * HOUR);
  for (let day = 0; day < 10; day += 1) {
    if (day > 0) past.sleep(DAY - 90 * MINUTE);
    await past.stayUp(90 * MINUTE);
  }
  await past.stop();
}

const test = base.extend({
  server: async ({ sandbox }, provide) => {
    await runAtLunch(sandbox);
    await provide(await serveWeb(sandbox));
  },
});

test('the editor rehearses a draft and takes a better time, until the week is erased', async ({
  browse,
  sandbox,
}) => {
  const page = await browse();
  await choose(page, 'New schedule');
  const editor = page.getByRole('dialog', { name: 'New schedule' });
  const rehearsal = editor.getByRole('region', { name: 'Rehearsal' });
  const time = editor.getByRole('textbox', { name: 'At', exact: true });
  await editor.getByRole('textbox', { name: 'Name', exact: true }).fill('Backup');
  await time.fill('02:00');
  await expect(rehearsal.getByRole('status')).toHaveText(
    'On time 0 of 9 days, late on 9. At 13:00 it would have been on time on 9.',
  );
  await check(page, 'a rehearsal');

  await rehearsal.getByRole('button', { name: "This machine's week" }).click();
  const dialog = page.getByRole('dialog', { name: "This machine's week" });
  await expect(dialog).toContainText(
    /most often awake every day 12:00-1[34]:00\..* Times are in Pacific\/Kiritimati\./,
  );
  await check(page, 'the week over the editor');
  await page.keyboard.press('Escape');
  await rehearsal.getByRole('button', { name: 'Use 13:00' }).press('Enter');
  await expect(time).toHaveValue('13:00');
  await expect(rehearsal.getByRole('status')).toHaveText('On time 9 of 9 days.');
  await expect(rehearsal).toBeFocused();
  await editor.getByRole('textbox', { name: 'Command', exact: true }).fill('true');
  await editor.getByRole('button', { name: 'Add schedule' }).click();
  await expect(editor).toBeHidden();
  expect(await sandbox.json('schedule', 'show', 'Backup')).toMatchObject({ cron: '0 13 * * *' });

  await choose(page, "This machine's week");
  const week = page.getByRole('region', { name: "This machine's week" });
  await expect(week.getByRole('img', { name: /^Monday: .*awake 12:00-/ })).toBeInViewport();
  await week.getByText('Keep recording').click();
  await expect(week).toContainText('Recording is off.');
  await week.getByRole('button', { name: 'Erase…' }).click();
  await check(page, 'erasing the week');
  await page.getByRole('button', { name: /^Erase \d+ days$/ }).click();
  await expect(week).toContainText('Recording is off. Lull has nothing on record, and needs 7 days.');
  await choose(page, 'New schedule');
  await expect(rehearsal).toContainText('There is too little history to rehearse this.');
});
