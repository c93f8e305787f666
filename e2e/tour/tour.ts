// Photographs the console in both themes, wide and at a phone's width. See docs/development.md.
import { join, resolve } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { expect, openScreen } from '../support/app.ts';
import { choose, heading, screenNames, visit } from '../support/console.ts';
import { furnished } from '../support/dialog-world.ts';
import { forEachDialog } from '../support/dialogs.ts';
import { checkFit, PHONE, WIDE } from '../support/looks.ts';
import { test } from '../support/web.ts';
import { fillFromCache, type Past } from './cache.ts';
import { liveMonth } from './month.ts';
import { liveWithThousand } from './thousand.ts';

const FOLDER = resolve(process.env.TOUR ?? '');

/** The time that a resized chart takes to fetch and draw. */
const SETTLE_MS = 300;

async function photograph(page: Page, view: string, part?: Locator): Promise<void> {
  const name = view.toLowerCase().replaceAll(/\W+/g, '-');
  await page.mouse.move(0, 0);
  for (const [size, viewport] of Object.entries({ phone: PHONE, wide: WIDE })) {
    await page.setViewportSize(viewport);
    await page.waitForTimeout(SETTLE_MS);
    await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
    await part?.evaluate((element) => element.scrollIntoView());
    await checkFit(page, `${view}, ${size},`);
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      const path = join(FOLDER, test.info().title, `${name}.${size}.${colorScheme}.png`);
      await page.screenshot({ path, animations: 'disabled' });
    }
  }
}

/** Scrolls through a screen that is many windows long. */
async function photographSections(page: Page, screen: string): Promise<void> {
  await openScreen(page, screen);
  await expect(page.getByRole('main').getByRole('region').nth(3)).toBeAttached();
  const sections = await page.getByRole('main').getByRole('region').all();
  for (const [index, section] of sections.entries()) {
    if (index === 0) continue;
    await photograph(page, `${screen} ${await section.getAttribute('aria-label')}`, section);
  }
}

async function photographScreens(page: Page): Promise<void> {
  for (const name of await screenNames(page)) {
    await openScreen(page, name);
    await expect(heading(page)).toHaveText(name);
    await photograph(page, name);
  }
}

function withPast(past: Past): typeof test {
  return test.extend({
    sandbox: async ({ sandbox }, provide, { title }) => {
      await fillFromCache(sandbox, past, join(FOLDER, 'cache', title));
      await provide(sandbox);
    },
  });
}

test.describe.configure({ timeout: 600_000 });
// Most people's browser is in their engine's zone.
test.use({ actionTimeout: 30_000, zones: { page: 'Europe/Berlin', engine: 'Europe/Berlin' } });

test('none', async ({ browse }) => photographScreens(await browse()));

withPast(liveMonth)('month', async ({ browse }) => {
  const page = await browse();
  await expect(page.getByRole('navigation', { name: 'Screens' })).toContainText('waiting for approval');
  await photographScreens(page);
  await photographSections(page, 'Settings');
  await photographSections(page, 'System');
  await openScreen(page, 'Overview');
  await page.getByRole('radiogroup', { name: 'Span' }).getByText('30 d').click();
  await photograph(page, 'Overview of 30 days', page.getByRole('region', { name: 'Timeline' }));
  for (const name of [
    'Nightly backup',
    'Publish report',
    'Check photos',
    'Make previews',
    'Release',
    'Tidy up',
  ]) {
    await visit(page, name);
    await photograph(page, `Page ${name}`);
  }
  await visit(page, 'Index the archive');
  await photograph(page, 'Charts', page.getByRole('region', { name: 'History' }));
  await visit(page, 'Nightly backup');
  await page.getByRole('button', { name: 'Edit…' }).click();
  await photograph(page, 'Rehearsal', page.getByRole('region', { name: 'Rehearsal' }));
  await page.keyboard.press('Escape');
  await choose(page, 'Late runs');
  await photograph(page, 'Late runs');
  await page.keyboard.press('Escape');
  await openScreen(page, 'Search');
  await page.getByRole('main').getByRole('searchbox').fill('quota');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('main')).toContainText('upload refused');
  await photograph(page, 'Search results');
  await openScreen(page, 'Overview');
  await page.getByRole('button', { name: /^Failed Publish report/ }).click();
  const tabs = page.getByRole('complementary', { name: 'Job inspector' }).getByRole('tab');
  await tabs.first().waitFor();
  for (const tab of await tabs.all()) {
    await tab.click();
    await photograph(page, `Inspector ${await tab.textContent()}`);
  }
});

withPast(liveWithThousand)('thousand', async ({ browse }) => {
  const page = await browse();
  await photographScreens(page);
  await openScreen(page, 'Overview');
  await page.getByRole('checkbox', { name: 'Only problems' }).check();
  await photograph(page, 'Overview of problems', page.getByRole('region', { name: 'Timeline' }));
  await openScreen(page, 'Missed');
  await page.getByRole('button', { name: 'Show suggestions' }).click();
  await photograph(page, 'Missed filter');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Control+K');
  await page.keyboard.insertText('back up');
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('match');
  await photograph(page, 'Palette');
});

furnished('dialogs', async ({ browse, sandbox }) => {
  const page = await browse();
  await forEachDialog(page, sandbox, (title) => photograph(page, title));
});
