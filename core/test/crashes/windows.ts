import { statSync } from 'node:fs';
import { join } from 'node:path';
import { WindowsSandbox } from '../windows-sandbox.ts';
import type { CrashSystem } from './crash-system.ts';

export const windows: CrashSystem = {
  createSandbox: () => new WindowsSandbox(),
  jobFile: join(import.meta.dirname, 'job.cjs'),
  jobCommand(sandbox, args, asShellLine) {
    // By this path the sandbox knows the process as its own.
    const job = sandbox.path('job.cjs');
    return asShellLine ? `node "${job}" ${args.join(' ')}` : ['node', job, ...args];
  },
  reapers: () => [],
  findKeepers: (sandbox) => sandbox.keepers(),
  // Windows does not say who has a file open, but opening a catalog rewrites this one. A `lull add` can do so first.
  hasOpenedCatalog: ({ startedAt }, file) =>
    (statSync(`${file}-shm`, { throwIfNoEntry: false })?.mtimeMs ?? 0) > startedAt,
  async askToStop(sandbox) {
    await sandbox.lull('stop');
  },
};
