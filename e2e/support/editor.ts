import type { Locator } from '@playwright/test';
import { expect } from './app.ts';

/** Waits until CodeMirror has taken over a field, and checks its text. It is no input, so `toHaveValue` cannot. */
export async function expectCode(field: Locator, text: string | RegExp): Promise<void> {
  const read = async (): Promise<string | null> => {
    if ((await field.locator('.cm-placeholder').count()) > 0) return '';
    const lines = await field.locator('.cm-line').allTextContents();
    return lines.length > 0 ? lines.join('\n') : null;
  };
  await expect.poll(read).toEqual(typeof text === 'string' ? text : expect.stringMatching(text));
}
