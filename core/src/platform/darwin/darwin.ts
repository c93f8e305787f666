import type { Platform } from '../base/platform.ts';
import { posix } from '../posix/posix.ts';
import { runInhibitor } from '../posix/sleep-inhibitor.ts';
import { flushFileSystem } from './flush.ts';
import { launchd } from './launchd.ts';

export const darwin: Platform = {
  ...posix,
  flushFileSystem,
  inhibitSleep: () => runInhibitor('caffeinate', ['-i']),
  serviceManager: launchd,
};
