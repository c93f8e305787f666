import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { processProbe } from '../../../platform/process-probe.ts';
import { inspectRun } from '../../../tasks/keeper-client/inspect-run.ts';
import { RunFiles } from '../../../tasks/output/run-files.ts';
import type { Clock } from '../../../timers/clock.ts';

const parentIn = (home: string): string => join(home, 'worker', 'runs');

/** Creates the folder for one worker's run files, with a record of the process that owns it. */
export function createRunFolder(home: string, workerId: string): RunFiles {
  const files = new RunFiles(join(parentIn(home), workerId));
  mkdirSync(files.live, { recursive: true });
  writeFileSync(join(files.root, 'process'), processProbe.self());
  return files;
}

/** Ends the commands left by workers that were killed together with their keepers, and deletes their folders. */
export async function clearDeadRunFolders(home: string, clock: Clock): Promise<void> {
  const folder = parentIn(home);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const files = new RunFiles(join(folder, name));
    try {
      const liveness = processProbe.check(readFileSync(join(files.root, 'process'), 'utf8'));
      if (liveness === 'alive' || liveness === 'unknown') continue;
      const records = readdirSync(files.live).filter((file) => file.endsWith('.run'));
      const found = await Promise.all(
        records.map((file) => inspectRun(files, clock, parseInt(file), liveness === 'rebooted')),
      );
      if (found.every(({ type }) => type === 'over')) rmSync(files.root, { recursive: true, force: true });
    } catch {
      // Another worker is creating or deleting this folder.
    }
  }
}
