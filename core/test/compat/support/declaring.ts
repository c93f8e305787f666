import { join } from 'node:path';
import { runScript, type Rig } from './rig.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

/** Hourly, and as far from the minute of `at` as can be, so that nothing falls due while a test runs. */
export const hourlyCron = (at: number): string => `${(new Date(at).getUTCMinutes() + 30) % 60} * * * *`;

/** Runs declaring-app.js, and returns what its declaration changed. */
export async function runApp(rig: Rig, at: number, action: 'declare' | 'tick' | 'work'): Promise<unknown> {
  const app = join(import.meta.dirname, 'declaring-app.js');
  return JSON.parse(await runScript(rig, app, rig.build, hourlyCron(at), action));
}
