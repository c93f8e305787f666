import type { FlushFailure } from '../base/platform.ts';
import { runFlushProgram } from '../posix/flush-program.ts';
import { startProcess } from './start-process.ts';

/** On the user's PATH, `sync` could be a script of their own. The last folder is NixOS's. */
const SYSTEM_PATH = '/usr/bin:/bin:/run/current-system/sw/bin';

/** `sync -f` calls syncfs(2). */
export function flushFileSystem(folder: string): Promise<FlushFailure | null> {
  return runFlushProgram(['sync', ['-f', folder]], { PATH: SYSTEM_PATH }, startProcess);
}
