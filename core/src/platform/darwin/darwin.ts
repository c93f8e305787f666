import type { Platform } from '../base/platform.ts';
import { userHome } from '../base/user-folders.ts';
import { posix } from '../posix/posix.ts';
import { listStartedWith } from '../posix/ps.ts';
import { runInhibitor } from '../posix/sleep-inhibitor.ts';
import { preventAppNap } from './app-nap.ts';
import { watchDesktop } from './desktop.ts';
import { flushFileSystem } from './flush.ts';
import { launchd } from './launchd.ts';
import { readPowerAndCharge } from './power.ts';
import { explainDenial } from './privacy.ts';
import { readPidScope, startedJustAfter, withLowPriority } from './processes.ts';
import { classifyMount, locateSyncedFolder } from './storage.ts';
import { readTool } from './tools.ts';

export const darwin: Platform = {
  ...posix,
  readPidScope,
  listStartedWith: (variable) => listStartedWith(variable, '-E'),
  startedJustAfter,
  withLowPriority,
  flushFileSystem,
  classifyFileSystem: async (folder) =>
    classifyMount(await readTool('/sbin/mount', []).catch(() => ''), folder),
  locateSyncedFolder: (folder, env) => locateSyncedFolder(folder, userHome(env)),
  explainDenial: (text, cwd) => explainDenial(text, cwd, userHome(process.env)),
  watchDesktop: () => watchDesktop(),
  powerSource: 'pmset',
  readPower: () => readPowerAndCharge().power,
  readCharge: () => readPowerAndCharge().charge,
  inhibitSleep: () => runInhibitor('caffeinate', ['-i']),
  preventAppNap,
  serviceManager: launchd,
};
