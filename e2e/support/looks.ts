import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { expect } from './app.ts';
import type { App } from './app.ts';

export const WIDE = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 740 };

/** Runs in the page. Lists each element that scrolls sideways, a frame that scrolls at all, and each control that is cut off or has no width. */
const FIND_OVERFLOWS = `(() => {
  const root = [...document.querySelectorAll('[role$=dialog]')].at(-1) ?? document.body;
  const name = (element) => element.tagName + ' ' + (element.ariaLabel ?? element.textContent).slice(0, 50);
  const scrollers = [document.documentElement, document.getElementById('root'), ...root.querySelectorAll('*')].filter(
    (element, index) =>
      (index < 2 || (getComputedStyle(element).overflowX === 'auto' && !element.matches('textarea, .cm-scroller'))) &&
      element.scrollWidth > element.clientWidth + 1);
  const clipped = [...root.querySelectorAll('button, input, select, textarea, [role=tab]')].filter((control) => {
    if (!control.checkVisibility() || control.parentElement.style.clip) return false;
    const box = control.getBoundingClientRect();
    for (let outer = control.parentElement; outer; outer = outer.parentElement) {
      // What is laid over a row is not bound by its cell.
      if (getComputedStyle(outer).position === 'absolute' && outer.offsetParent?.matches('tr')) outer = outer.offsetParent;
      if (getComputedStyle(outer).overflowX === 'visible' && !outer.matches('main, aside, nav, footer, td, th')) continue;
      const { left, right } = outer.getBoundingClientRect();
      if (box.left < left - 1 || box.right > right + 1) return true;
    }
    return box.width < 4;
  });
  const frame = document.getElementById('root');
  if (frame.scrollHeight > frame.clientHeight + 1) scrollers.push(frame);
  return [...scrollers.map((each) => 'scrolls: ' + name(each)), ...clipped.map((each) => 'clipped: ' + name(each))];
})()`;

export async function narrow({ electron, page }: App, height = 640): Promise<void> {
  await electron.evaluate(
    ({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0]?.setContentSize(900, to),
    height,
  );
  await expect.poll(() => page.evaluate('[innerWidth, innerHeight]')).toEqual([900, height]);
}

export async function checkFit(page: Page, view: string): Promise<void> {
  await expect(page.getByText('Loading…')).toHaveCount(0);
  expect.soft(await page.evaluate(FIND_OVERFLOWS), `${view} fits`).toEqual([]);
}

async function checkAxe(
  page: Page,
  view: string,
  colorScheme: 'light' | 'dark',
  within?: string,
): Promise<void> {
  await page.emulateMedia({ colorScheme });
  // Loading axe again takes longer than running it.
  const loaded = (await page.evaluate(`'axe' in window`)) ? { axeSource: ';' } : {};
  // Otherwise axe would open a second page, which Electron cannot.
  const axe = new AxeBuilder({ page, ...loaded }).setLegacyMode();
  if (within) axe.include(within);
  // Describing each element that passes would take most of the time.
  const { violations } = await axe.options({ resultTypes: ['violations'] }).analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
  expect.soft(found, `${view}, ${colorScheme}`).toEqual([]);
}

/** Checks that the view fits, and passes axe in both themes. A selector `within` narrows what axe looks at. */
export async function check(page: Page, view: string, within?: string): Promise<void> {
  await checkFit(page, view);
  for (const colorScheme of ['light', 'dark'] as const) await checkAxe(page, view, colorScheme, within);
}

/** For a view whose colours are checked at another width. */
export async function checkOnPhone(page: Page, view: string): Promise<void> {
  await checkFit(page, `${view}, on a phone,`);
  await checkAxe(page, `${view}, on a phone`, 'light');
}

export async function checkDialog(page: Page, view: string): Promise<void> {
  const dialog = page.locator('[role$=dialog]');
  await expect(dialog).toBeVisible();
  await check(page, view);
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
}
