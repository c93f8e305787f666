import { createRequire } from 'node:module';
import { join } from 'node:path';
import { _electron, test as base, expect, type ElectronApplication, type Page } from '@playwright/test';
import { isAlive, Sandbox } from '../../core/test/sandbox.ts';
import { ZONES } from './zones.ts';

export { isAlive, until } from '../../core/test/sandbox.ts';
export { expect };

export interface App {
  electron: ElectronApplication;
  page: Page;
  pid: number;
  /** Kills the app with SIGKILL. */
  kill: () => Promise<void>;
}

export const ELECTRON = createRequire(import.meta.url)('electron') as string;

export const APP_ARGUMENTS = [
  join(import.meta.dirname, '../..'),
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export function appEnvironment(sandbox: Sandbox): Record<string, string> {
  const { DISPLAY = '', XAUTHORITY = '' } = process.env;
  // A test must neither receive the real machine's power events nor notify its user.
  const nowhere = `unix:path=${join(sandbox.root, 'no-bus')}`;
  const buses = { DBUS_SESSION_BUS_ADDRESS: nowhere, DBUS_SYSTEM_BUS_ADDRESS: nowhere };
  return { ...buses, ...sandbox.env, DISPLAY, XAUTHORITY };
}

/** Playwright takes only a program, so a wrapper such as `nsenter` goes into a script. */
function wrappedElectron(sandbox: Sandbox): string {
  if (sandbox.wrapper.length === 0) return ELECTRON;
  const words = [...sandbox.wrapper, ELECTRON].map((word) => `'${word}'`).join(' ');
  return sandbox.write('../electron', `#!/bin/sh\nexec ${words} "$@"\n`, 0o755);
}

export async function openScreen(page: Page, name: string): Promise<void> {
  const screens = page.getByRole('navigation', { name: 'Screens' });
  await screens.waitFor();
  // At a phone's width, most screens are behind this button.
  const more = screens.getByRole('button', { name: 'More', expanded: false });
  if (await more.isVisible()) await more.click();
  await screens.getByRole('button', { name }).click();
}

interface Fixtures {
  /** `test.use` can replace them. */
  zones: Record<'page' | 'engine', string>;
  /** A new home and data folder, and a way to run the CLI on them. */
  sandbox: Sandbox;
  /** Opens the real app on the sandbox, and then a screen if one is named. An error in the page's console fails the test. */
  launch: (screen?: string) => Promise<App>;
}

export const test = base.extend<Fixtures>({
  zones: [ZONES, { option: true }],

  sandbox: async ({ zones }, provide) => {
    const sandbox = new Sandbox();
    // `beginHistory` runs the engine in this process.
    sandbox.env.TZ = process.env.TZ = zones.engine;
    await provide(sandbox);
    sandbox.remove();
  },

  launch: async ({ sandbox, zones }, provide) => {
    const apps: App[] = [];
    const errors: string[] = [];
    await provide(async (screen) => {
      const electron = await _electron.launch({
        executablePath: wrappedElectron(sandbox),
        args: APP_ARGUMENTS,
        env: appEnvironment(sandbox),
        cwd: sandbox.userHome,
        timezoneId: zones.page,
      });
      const page = await electron.firstWindow();
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      await page.waitForLoadState();
      const pid = await electron.evaluate(() => process.pid);
      const kill = async (): Promise<void> => {
        if (isAlive(pid)) process.kill(pid, 'SIGKILL');
        await expect.poll(() => isAlive(pid)).toBe(false);
      };
      const app = { electron, page, pid, kill };
      apps.push(app);
      if (screen) await openScreen(page, screen);
      return app;
    });
    for (const app of apps) await app.kill();
    expect(errors).toEqual([]);
  },
});
