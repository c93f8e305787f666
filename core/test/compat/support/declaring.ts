import { join } from 'node:path';
import { finish, type Rig } from './rig.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

/** Hourly, and as far from the minute of `at` as can be, so that nothing falls due while a test runs. */
export const hourlyCron = (at: number): string => `${(new Date(at).getUTCMinutes() + 30) % 60} * * * *`;

/** Runs declaring-app.js, and returns what its declaration changed. */
export async function runApp(rig: Rig, at: number, action: 'declare' | 'tick' | 'work'): Promise<unknown> {
  const app = rig.node(join(import.meta.dirname, 'declaring-app.js'), rig.build, hourlyCron(at), action);
  const { code, stdout, stderr } = await finish(app);
  if (code !== 0) throw new Error(`The app exited ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
