import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isTemporary } from '../src/tasks/staging/temporary-names.ts';
import { isAlive, type Sandbox } from './sandbox.ts';

/** The temporary folders and files under a folder, at any depth. */
export function temporaryIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(isTemporary);
}

/** What runs have left: temporary paths in the work folder, and their notes in the data folder. */
export function leftovers({ work, home }: Sandbox): string[] {
  const notes = join(home, 'staging');
  return [...temporaryIn(work), ...(existsSync(notes) ? readdirSync(notes) : [])];
}

export async function kill(...pids: (number | undefined)[]): Promise<void> {
  for (const pid of pids) {
    if (pid === undefined) throw new Error('There is no such process.');
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => isAlive(pid)).toBe(false);
  }
}
