import type { Locator, Page } from '@playwright/test';
import {
  unwrap,
  type DesktopApi,
  type Input,
  type Method,
  type Output,
} from '../../core/src/contract/index.ts';
import { expect } from './app.ts';

export const heading = (page: Page): Locator => page.getByRole('heading', { level: 1 });

/** Reads the names from the sidebar, so that a new screen is tested without being listed here. */
export async function screenNames(page: Page): Promise<string[]> {
  const buttons = page.getByRole('navigation', { name: 'Screens' }).locator('[aria-current]');
  await expect(buttons.first()).toBeVisible();
  return (await buttons.allTextContents()).map((text) => text.replace(/\d.*/, ''));
}

/** Runs a command of the palette, by keyboard. */
export async function choose(page: Page, title: string): Promise<void> {
  await page.keyboard.press('Control+K');
  await expect(page.getByRole('combobox', { name: 'Command, name or id' })).toBeFocused();
  await page.keyboard.insertText(title);
  await expect(page.getByRole('dialog').getByRole('option', { selected: true })).toContainText(title);
  await page.keyboard.press('Enter');
}

/** Opens a screen, or the page of a schedule, batch or workflow, through the palette. */
export async function visit(page: Page, name: string): Promise<void> {
  await page.keyboard.press('Control+K');
  await page.keyboard.insertText(name);
  // Jobs may have the same name, and are listed after it.
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('match');
  await page.keyboard.press('Enter');
  await expect(heading(page)).toHaveText(name);
}

/** Calls the engine as the window does. */
export async function call<M extends Method>(page: Page, method: M, input: Input<M>): Promise<Output<M>> {
  const request: [Method, unknown] = [method, input];
  return unwrap<M>(
    await page.evaluate(
      (sent) => (globalThis as unknown as { lull: DesktopApi }).lull.call(...sent),
      request,
    ),
  );
}

/** Adds a sentence to the rules of the queue that is being edited. */
export async function addRule(page: Page, name: string): Promise<void> {
  await page.getByRole('button', { name: 'Add a rule' }).click();
  await page.getByRole('menuitem', { name }).click();
  await expect(page.getByRole('menu')).toBeHidden();
}
