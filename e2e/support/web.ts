import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { appEnvironment, test as base, expect, openScreen } from './app.ts';

export interface Server {
  url: string;
  /** Kills the server with SIGKILL. */
  kill: () => Promise<void>;
}

async function kill(engine: ChildProcess): Promise<void> {
  const exited = once(engine, 'exit');
  engine.kill('SIGKILL');
  await exited;
}

/** Runs `lull serve --web`, and waits for its address. */
export function serveWeb(sandbox: Sandbox, port = '0'): Promise<Server> {
  const engine = sandbox.spawn('serve', '--web', port);
  let printed = '';
  return new Promise((resolve, reject) => {
    engine.stdout.on('data', (chunk) => {
      printed += chunk;
      const url = /http:\/\/127\.0\.0\.1:\d+\/\w+\//.exec(printed)?.[0];
      if (url) resolve({ url, kill: () => kill(engine) });
    });
    engine.once('exit', (code) => reject(new Error(`lull serve exited ${code}: ${engine.stderr.read()}`)));
  });
}

function findChromium(): string {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find((file) => existsSync(file));
  if (!found) throw new Error('There is no chromium on PATH. `npm test` installs it.');
  return found;
}

interface Fixtures {
  server: Server;
  /** Opens the console in a new tab of a real Chromium, and then a screen if one is named. An error in the page fails the test. */
  browse: (screen?: string) => Promise<Page>;
}

export const test = base.extend<Fixtures>({
  server: async ({ sandbox }, provide) => provide(await serveWeb(sandbox)),

  browse: async ({ sandbox, server, zones }, provide) => {
    const browser = await chromium.launch({
      executablePath: findChromium(),
      env: appEnvironment(sandbox),
      // Debian's Chromium would otherwise contact outside servers.
      args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      timezoneId: zones.page,
    });
    const errors: string[] = [];
    context.on('weberror', (error) => errors.push(error.error().message));
    context.on('console', (message) => {
      // The browser logs each request that a stopped or changed server fails.
      if (message.type() === 'error' && !/net::ERR_|status of 401/.test(message.text()))
        errors.push(message.text());
    });
    await provide(async (screen) => {
      const page = await context.newPage();
      await page.goto(server.url);
      await expect(page.getByRole('contentinfo')).toContainText('Headless engine running');
      if (screen) await openScreen(page, screen);
      return page;
    });
    await browser.close();
    expect(errors).toEqual([]);
  },
});
