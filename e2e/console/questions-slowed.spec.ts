import { expect, test } from '../support/app.ts';
import { heading } from '../support/console.ts';
import { liveWithSlowing } from '../support/slowing.ts';

const MOST_ACTIONS = 5;

test('the schedule that has slowed most is found from the Overview by keyboard', async ({
  launch,
  sandbox,
}) => {
  await liveWithSlowing(sandbox);
  const { page } = await launch();
  const { keyboard } = page;
  const answer = 'akes 3.1 times as long as before: 12m 24s, up from 4m';
  const ways = {
    'its shortcut': [() => keyboard.type('gt')],
    'the palette': [
      () => keyboard.press('Control+K'),
      async () => {
        await expect(page.getByRole('combobox', { name: 'Command, name or id' })).toBeFocused();
        await keyboard.insertText('slow');
        await expect(page.getByRole('option', { selected: true })).toContainText('Slowed most');
      },
      () => keyboard.press('Enter'),
    ],
  };
  for (const [way, toList] of Object.entries(ways)) {
    await test.step(way, async () => {
      await expect(heading(page)).toHaveText('Overview');
      await expect(page.getByRole('main')).toContainText(`photos t${answer}`);
      let actions = 0;
      for (const act of toList) {
        await act();
        actions += 1;
      }
      await expect(page.getByRole('rowheader')).toHaveText(['photos', 'mail', 'archive', 'report']);
      await expect(page.getByRole('button', { name: 'photos', exact: true })).toBeFocused();
      await keyboard.press('Enter');
      actions += 1;
      await expect(heading(page)).toHaveText('photos');
      await expect(page.getByRole('region', { name: 'History' })).toContainText(answer);
      expect(actions).toBeLessThanOrEqual(MOST_ACTIONS);
      await keyboard.type('go');
      await expect(heading(page)).toHaveText('Overview');
      await page.reload();
    });
  }
});
