import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';
import type { Sandbox } from '../core/test/sandbox.ts';
import { APP_ARGUMENTS, appEnvironment, ELECTRON } from '../e2e/support/app.ts';

const SETTLE_MS = 4000;

export const BARE_ARGUMENTS = [join(import.meta.dirname, 'bare-window.cjs'), ...APP_ARGUMENTS.slice(1)];

export interface StartedApp {
  pid: number;
  /** Attaches a debugger to the window for the length of `work`. */
  withPage: <Result>(work: (page: Page) => Promise<Result>) => Promise<Result>;
  end: () => Promise<void>;
}

/** Starts Electron with no debugger attached, as one would slow its start and add to its memory. */
export async function startElectron(sandbox: Sandbox, args: string[]): Promise<StartedApp> {
  const child: ChildProcess = spawn(ELECTRON, [...args, '--remote-debugging-port=0'], {
    env: appEnvironment(sandbox),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr?.on('data', (text) => (stderr += text));
  await sleep(SETTLE_MS);
  return {
    pid: Number(child.pid),
    async withPage(work) {
      const browser = await chromium.connectOverCDP(/ws:\/\/\S+/.exec(stderr)?.[0] ?? '');
      const page = browser.contexts()[0]?.pages()[0];
      if (!page) throw new Error('The app has no window.');
      return work(page).finally(() => browser.close());
    },
    async end() {
      child.kill();
      await once(child, 'exit');
    },
  };
}

/** Times the start of the process to its largest contentful paint, whose text must match `shown`. */
export async function firstScreenMs(sandbox: Sandbox, args: string[], shown: RegExp): Promise<number> {
  const before = Date.now();
  const app = await startElectron(sandbox, args);
  const { at, text } = await app.withPage((page) =>
    page.evaluate(
      () =>
        new Promise<{ at: number; text: string }>((resolve) => {
          new PerformanceObserver((list) => {
            const paint = list.getEntries().at(-1) as LargestContentfulPaint;
            resolve({ at: performance.timeOrigin + paint.startTime, text: paint.element?.textContent ?? '' });
          }).observe({ type: 'largest-contentful-paint', buffered: true });
        }),
    ),
  );
  await app.end();
  if (!shown.test(text)) throw new Error(`The largest paint was "${text}", and not the data.`);
  return at - before;
}
