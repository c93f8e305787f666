import { defaults } from '../base/defaults.ts';
import type { Platform } from '../base/platform.ts';
import { signal } from '../base/signal.ts';
import { socketName } from '../base/socket-name.ts';
import { posix } from '../posix/posix.ts';
import { cmdCommand, enterShare, isForCmd, referToVariable, variablesForShell } from './cmd.ts';
import { containers } from './containers.ts';
import { watchDesktop } from './desktop.ts';
import { readMetered } from './network.ts';
import { inhibitSleep, readPowerStatus, sampleCpu } from './power.ts';
import { findByName, isChildOf, killTree, listProcesses } from './processes.ts';
import { hasProgramExtension, programCandidates, startCandidates } from './programs.ts';
import { watchSessionEnd } from './session-end.ts';
import { classifyFileSystem, locateSyncedFolder } from './storage.ts';

/** The root of a share, or of any drive but the system's, since a letter may stand for a share. */
function driveOrShareAt(folder: string): string | undefined {
  const isRoot = /^([a-z]:|\\\\[^\\]+\\[^\\]+)\\$/i.test(folder);
  const systemRoot = `${process.env.SystemDrive ?? 'C:'}\\`;
  return isRoot && folder.toUpperCase() !== systemRoot.toUpperCase() ? folder : undefined;
}

export const windows: Platform = {
  ...defaults,
  listProcesses,
  listUsage: async () => listProcesses(),
  findByName,
  isChildOf,
  containers,
  // cmd.exe does not understand Node's quoting of arguments, and every other program needs it.
  spawnOptions: (args, isShell) => ({
    windowsHide: true,
    windowsVerbatimArguments: isShell && isForCmd(args),
  }),
  adaptShellSpawn: enterShare,
  // Windows has no `cat`, so the keeper stays for as long as the pipe is open.
  discardStream: (stream) => void stream.resume(),
  terminate: (pid) => signal(pid, 'SIGTERM'),
  terminatesGracefully: false,
  killGroup: killTree,
  shellCommand: (line, shell, env, flags) =>
    shell ? posix.shellCommand(line, shell, env, flags) : cmdCommand(line, env),
  referToVariable,
  variablesForShell,
  readLoginShell: async (base) => ({ variables: base, umask: undefined, problem: null }),
  normalizeVariable: (name) => (/^path$/i.test(name) ? 'PATH' : name),
  programCandidates,
  startCandidates,
  isProgramName: (name) => hasProgramExtension(name, process.env.PATHEXT),
  socketAddress: (file) => ({ path: `\\\\.\\pipe\\lull-${socketName(file)}` }),
  removeStaleSocket: () => {},
  flushFolder: () => {},
  readMounts: () => driveOrShareAt,
  isUsualMountPoint: () => false,
  classifyFileSystem,
  locateSyncedFolder,
  watchSessionEnd,
  watchDesktop,
  powerSource: 'Windows',
  readPower: () => readPowerStatus().power,
  readCharge: () => readPowerStatus().charge,
  meteredSource: 'Windows',
  hasWideExitCodes: true,
  readMetered,
  sampleCpu,
  inhibitSleep,
};
