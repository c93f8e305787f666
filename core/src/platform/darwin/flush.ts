import { createRequire } from 'node:module';
import type { FlushFailure } from '../base/platform.ts';
import { runFlushProgram } from '../posix/flush-program.ts';

// sync(8) takes every volume, and waits for none. 3 is SYNC_VOLUME_FULLSYNC | SYNC_VOLUME_WAIT.
const SYNC_VOLUME = `
  const [koffi, folder] = process.argv.slice(1);
  const errno = require(koffi).load(null).func('int sync_volume_np(const char *path, int flags)')(folder, 3);
  if (errno !== 0) console.error(require('node:util').getSystemErrorName(-Math.abs(errno)));
  process.exitCode = Number(errno !== 0);`;

export async function flushFileSystem(folder: string): Promise<FlushFailure | null> {
  const koffi = createRequire(import.meta.url).resolve('koffi');
  return runFlushProgram([process.execPath, ['-e', SYNC_VOLUME, koffi, folder]], {
    ELECTRON_RUN_AS_NODE: '1',
  });
}
