import type { Page } from '@playwright/test';
import { expect, test } from '../support/app.ts';

const MOST_ACTIONS = 5;

/** One key press or chord, a shortcut of two keys, or a typed phrase. */
type Action = (page: Page) => Promise<void>;
const press =
  (key: string): Action =>
  (page) =>
    page.keyboard.press(key);
const type =
  (text: string): Action =>
  (page) =>
    page.keyboard.type(text);

const ROUTES: Record<string, Action[]> = {
  'the shortcut': [type('ge')],
  'the palette': [press('ControlOrMeta+K'), type('failure'), press('Enter')],
  "the job's name": [
    press('ControlOrMeta+K'),
    async (page) => {
      await type('photos')(page);
      await expect(page.getByRole('option')).toHaveText([/photos Schedule/, /photos Job 1 · Failed/]);
    },
    press('ArrowDown'),
    press('Enter'),
  ],
  'a search for a word of the message': [
    type('g/'),
    async (page) => {
      await type('fatal')(page);
      await expect(page.getByRole('listbox', { name: 'Matching lines' })).toBeVisible();
    },
    press('ArrowDown'),
    press('Enter'),
  ],
};

test("the line that made last night's job fail is five keyboard actions or fewer from the Overview", async ({
  launch,
  sandbox,
}) => {
  const script = `seq -f 'saved file %.0f' 3000; echo 'Fatal: the repository is locked'; seq -f 'removing part %.0f' 9000; exit 1`;
  await sandbox.json('schedule', 'add', 'photos', '0 3 * * *', '--', script);
  await sandbox.json('schedule', 'run', 'photos');
  await sandbox.json('add', '--', 'echo a later job that went well');
  await sandbox.lull('drain');
  const { page } = await launch();

  for (const [route, actions] of Object.entries(ROUTES)) {
    await test.step(route, async () => {
      await page.evaluate(`location.hash = '#/overview'`);
      await page.reload();
      await expect(page.getByRole('region', { name: 'Needs attention' })).toContainText(
        /photos.*Exit code 1 · Fatal: the repository is locked/,
      );
      await expect(page.getByRole('log')).toHaveCount(0);

      for (const action of actions) await action(page);
      const marked = page.getByRole('log', { name: 'Output' }).locator('[aria-current]');
      await expect(marked).toHaveText('Fatal: the repository is locked');
      await expect(marked).toHaveAttribute('data-line', '3001');
      await expect(marked).toBeInViewport({ ratio: 1 });
      expect(actions.length).toBeLessThanOrEqual(MOST_ACTIONS);
    });
  }
});
