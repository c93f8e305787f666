import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatCommand, LullError, messageOf } from '../contract/index.ts';
import { startStopwatch } from '../timers/clock.ts';
import { systemClock } from './system-clock.ts';

/** The app prints this once it has a window. */
export const APP_IS_OPEN = 'Lull is open.';

/** Followed by an address in the console, it tells the app what to show. */
export const PLACE_FLAG = '--place=';

const TIMEOUT_MS = 30_000;
const POLL_MS = 50;
const LAST_LINES = 5;

/** `running`: an earlier app was asked to show its window. `starting`: it is alive, with no window yet. */
export type OpenResult = 'opened' | 'running' | 'starting';

async function startAndWatch(command: string[], log: string): Promise<OpenResult> {
  const [program = '', ...args] = command;
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env;
  // The app outlives this process, so its writes to a pipe would fail.
  const output = openSync(log, 'a');
  const app = spawn(program, args, { env, detached: true, stdio: ['ignore', output, output] });
  closeSync(output);
  app.unref();
  await once(app, 'spawn').catch((error: unknown) => {
    const message = `The app could not be started: ${messageOf(error)}.`;
    throw new LullError('unavailable', message, 'Install Lull again.');
  });

  for (const elapsedMs = startStopwatch(systemClock); elapsedMs() < TIMEOUT_MS;) {
    await sleep(POLL_MS);
    const printed = readFileSync(log, 'utf8');
    if (app.exitCode || app.signalCode) {
      const ending = app.signalCode ?? `exit code ${app.exitCode}`;
      const lastLines = printed.split('\n').filter(Boolean).slice(-LAST_LINES);
      throw new LullError(
        'unavailable',
        [`The app ended as it started, with ${ending}.`, ...lastLines].join('\n'),
        `\nTo see its full output: ${formatCommand(command)}\nFor the console in a browser: lull serve --web`,
      );
    }
    if (printed.includes(APP_IS_OPEN)) return 'opened';
    if (app.exitCode === 0) return 'running';
  }
  return 'starting';
}

/** Starts the desktop app, and waits until it opens a window or exits. */
export async function openApp(command: string[]): Promise<OpenResult> {
  const folder = mkdtempSync(join(tmpdir(), 'lull-open-'));
  try {
    return await startAndWatch(command, join(folder, 'output'));
  } finally {
    try {
      rmSync(folder, { recursive: true });
    } catch {
      // Windows may refuse while the app has the file open.
    }
  }
}
