import { execFile } from 'node:child_process';
import { defaults } from '../base/defaults.ts';
import type { Platform } from '../base/platform.ts';
import { readListing } from '../base/process-listing.ts';
import { signal } from '../base/signal.ts';
import { socketName } from '../base/socket-name.ts';
import { posix } from '../posix/posix.ts';
import { cmdCommand, isForCmd, referToVariable } from './cmd.ts';
import { hasProgramExtension, programCandidates } from './programs.ts';

// One process without a creation date would fail the whole command.
const LISTING =
  "Get-CimInstance Win32_Process | ? CreationDate | % { '{0} {1} 0 R {2}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc() }";

/** The root of a share, or of any drive but the system's, since a letter may stand for a share. */
function driveOrShareAt(folder: string): string | undefined {
  const isRoot = /^([a-z]:|\\\\[^\\]+\\[^\\]+)\\$/i.test(folder);
  const systemRoot = `${process.env.SystemDrive ?? 'C:'}\\`;
  return isRoot && folder.toUpperCase() !== systemRoot.toUpperCase() ? folder : undefined;
}

export const windows: Platform = {
  ...defaults,
  listProcesses: () => readListing('powershell', ['-NoProfile', '-Command', LISTING]),
  // An orphan keeps its dead parent's id, which a later process can have taken.
  isChildOf: (entry, parent) => entry.parent === parent.pid && BigInt(entry.start) >= BigInt(parent.start),
  // cmd.exe does not understand Node's quoting of arguments, and every other program needs it.
  spawnOptions: (args, isShell) => ({
    windowsHide: true,
    windowsVerbatimArguments: isShell && isForCmd(args),
  }),
  terminate: (pid) => signal(pid, 'SIGTERM'),
  terminatesGracefully: false,
  killGroup: (pid) =>
    void execFile('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, () => {}),
  shellCommand: (line, shell, env, flags) =>
    shell ? posix.shellCommand(line, shell, env, flags) : cmdCommand(line, env),
  referToVariable,
  readLoginShell: async (base) => ({ variables: base, umask: undefined, problem: null }),
  normalizeVariable: (name) => (/^path$/i.test(name) ? 'PATH' : name),
  programCandidates,
  isProgramName: (name) => hasProgramExtension(name, process.env.PATHEXT),
  socketAddress: (file) => ({ path: `\\\\.\\pipe\\lull-${socketName(file)}` }),
  removeStaleSocket: () => {},
  flushFolder: () => {},
  readMounts: () => driveOrShareAt,
  isUsualMountPoint: () => false,
};
