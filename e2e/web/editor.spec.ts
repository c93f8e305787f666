import type { Locator, Page } from '@playwright/test';
import { expect } from '../support/app.ts';
import { expectCode } from '../support/editor.ts';
import { check } from '../support/looks.ts';
import { test } from '../support/web.ts';

const EDITOR_CHUNK = /\/assets\/editor-[\w-]+\.js$/;

const field = (page: Page, name: string): Locator => page.getByRole('textbox', { name, exact: true });
const offers = (page: Page): Locator =>
  page.getByRole('listbox', { name: 'Completions' }).getByRole('option');

/** By a click, since CodeMirror ignores Enter for a moment after it has listed completions. */
async function takeOffer(page: Page, offer: RegExp): Promise<void> {
  await expect(offers(page).first()).toHaveText(offer);
  await offers(page).first().click();
}

test('the editor loads on demand, takes over what was typed, and traps no key', async ({
  browse,
  sandbox,
}) => {
  const page = await browse('Queues');
  const loaded = await page.evaluate(`performance.getEntriesByType('resource').map(({ name }) => name)`);
  expect(loaded).toContainEqual(expect.stringMatching(/\/assets\/index-.*\.js$/));
  expect(loaded).not.toContainEqual(expect.stringMatching(EDITOR_CHUNK));

  const arrival = Promise.withResolvers<void>();
  await page.route(EDITOR_CHUNK, (route) => arrival.promise.then(() => route.continue()));
  const command = field(page, 'Command');
  await page.getByRole('button', { name: 'New job' }).click();
  await page.keyboard.type('echo  > id');
  for (const _ of ' > id') await page.keyboard.press('ArrowLeft');
  arrival.resolve();
  await expectCode(command, 'echo  > id');
  await expect(command).toBeFocused();

  await page.keyboard.type('"$LULL_J');
  await expect(offers(page)).toHaveText([/\$LULL_JOB_ID.*id/]);
  await page.keyboard.press('Escape');
  await expect(offers(page)).toHaveCount(0);
  await page.keyboard.press('Control+Space');
  await takeOffer(page, /\$LULL_JOB_ID/);
  await expect(command).toHaveAccessibleDescription('The quote " is never closed.');
  await expect(command).toHaveAttribute('aria-invalid', 'true');
  await page.keyboard.type('"');
  await expect(command).toHaveAttribute('aria-invalid', 'false');

  await page.keyboard.press('Tab');
  await expect(field(page, 'Folder')).toBeFocused();
  await page.keyboard.insertText(sandbox.work);
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('End');
  await page.keyboard.type('\necho gs nj? >> id');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.getByRole('button', { name: 'New job' }).click();
  await expectCode(command, 'echo "$LULL_JOB_ID" > id\necho gs nj? >> id');
  await page.keyboard.press('Control+Enter');
  await expect.poll(() => sandbox.read('id')).toBe('1\ngs nj?\n');
});

test('if the editor cannot be loaded, its field still takes a command and lists its problems', async ({
  browse,
  sandbox,
}) => {
  const page = await browse('Queues');
  await page.route(EDITOR_CHUNK, (route) => route.abort());
  await page.getByRole('button', { name: 'New job' }).click();
  await field(page, 'Command').fill(`true\necho it's`);
  await page.getByRole('button', { name: /^Line 2: The quote ' is never closed/ }).click();
  await page.keyboard.insertText(`echo ran > ${sandbox.path('ran')}`);
  await expect(field(page, 'Command')).toHaveValue(/^true\necho ran/);
  await page.keyboard.press('Control+Enter');
  await expect.poll(() => sandbox.read('ran')).toBe('ran\n');
});

test('a workflow is completed from its schema, and can be read in both themes', async ({ browse }) => {
  const page = await browse('Workflows');
  const editor = field(page, 'Workflow, in YAML or JSON');
  await page.getByRole('button', { name: 'New workflow' }).click();
  await expectCode(editor, '');
  await page.keyboard.type('# A note\nste');
  await takeOffer(page, /^steps.*one after another/);
  await page.keyboard.type('\n- run: "true"\nque');
  await takeOffer(page, /^queue/);
  await expect(offers(page)).toHaveText(['default', 'idle']);
  await expect(async () => {
    await page.keyboard.press('ArrowDown');
    await expect(offers(page).last()).toHaveAttribute('aria-selected', 'true', { timeout: 500 });
  }).toPass();
  await page.keyboard.press('Enter');
  await expectCode(editor, '# A note\nsteps: \n  - run: "true"\n    queue: idle');

  await page.keyboard.type('\nwiat: go\n');
  await expect(editor.locator('.cm-lintRange-error').first()).toContainText('wiat');
  await page.keyboard.press('Control+Space');
  await expect(offers(page).first()).toBeVisible();
  await check(page, 'a workflow with a problem and its completions');
  await page.keyboard.press('Tab');
  await expect(page.getByRole('button', { name: /^Line 5:/ })).toBeFocused();

  await editor.fill('steps:\n  - name: greet');
  await page.keyboard.type('\nrun: echo "hi there"\n- sleep: 2s');
  await expectCode(editor, 'steps:\n  - name: greet\n    run: echo "hi there"\n  - sleep: 2s');
  await expect(editor.getByText('"hi there"', { exact: true })).toBeVisible();
});

test('lines that are dictated or composed leave the text off screen as it was', async ({ browse }) => {
  const page = await browse('Workflows');
  const editor = field(page, 'Workflow, in YAML or JSON');
  const input = await page.context().newCDPSession(page);
  await page.context().grantPermissions(['clipboard-read']);
  await page.getByRole('button', { name: 'New workflow' }).click();
  await expectCode(editor, '');
  let text = `steps:\n${Array.from({ length: 150 }, (_, index) => `  - run: echo ${index}\n`).join('')}`;
  await editor.fill(text);

  for (const way of ['dictated', 'composed']) {
    await page.keyboard.press('Control+End');
    await expect(editor).not.toContainText('echo 20');
    const added = `  - name: ${way}\n    run: echo\n`;
    for (const end of way === 'composed' ? [6, 19, 26] : [])
      await input.send('Input.imeSetComposition', {
        text: added.slice(0, end),
        selectionStart: end,
        selectionEnd: end,
      });
    await page.keyboard.insertText(added);
    await page.keyboard.type('#\n');
    text += `${added}#\n`;
    await page.keyboard.press('Control+A');
    await page.keyboard.press('Control+C');
    await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toBe(text);
  }
});
