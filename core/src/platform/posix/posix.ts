import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { defaults } from '../base/defaults.ts';
import type { Platform } from '../base/platform.ts';
import { signal } from '../base/signal.ts';
import { ownDescriptorAt, withoutDescriptors } from './descriptors.ts';
import { flushFolder, isUsualMountPoint } from './folders.ts';
import { startIndirectly } from './indirect-start.ts';
import { readLoginShell } from './login-shell.ts';
import { loginSources } from './login-sources.ts';
import { pauseGroup } from './pause-group.ts';
import { probePlainShell } from './plain-shell.ts';
import { findByName, listProcesses, listUsage } from './ps.ts';
import { fitsSocket, shortSocketPath } from './socket-path.ts';

const NICE = '/usr/bin/nice';
/** Without Linux's table of mounts, the folders where drives and shares are mounted stand in for it. */
const USUAL_SHARES = /^\/(Volumes|net)\/[^/]+$/;

/** What Linux, macOS and the other Unixes have in common. */
export const posix: Platform = {
  ...defaults,
  findByName,
  listProcesses,
  listUsage,
  isChildOf: (entry, parent) => entry.parent === parent.pid,
  spawnOptions: () => ({ detached: true }),
  withoutDescriptors,
  startIndirectly,
  withLowPriority: (program, args) =>
    existsSync(NICE) ? [NICE, ['-n', '19', '--', program, ...args]] : [program, args],
  terminate(pid) {
    signal(pid, 'SIGTERM');
    // A stopped process cannot act on TERM.
    signal(pid, 'SIGCONT');
  },
  terminatesGracefully: true,
  killGroup: (pid) => signal(-pid, 'SIGKILL'),
  pauseGroup,
  // Without the space, a line that starts with a dash would be read as an option of the shell.
  shellCommand: (line, shell, _env, flags = []) => [
    shell ?? '/bin/sh',
    ...flags,
    '-c',
    line.replace(/^[-+]/, ' $&'),
  ],
  probePlainShell,
  readLoginShell,
  loginSources,
  normalizeVariable: (name) => name,
  programCandidates: (name, { PATH = '' }) => PATH.split(':').map((folder) => join(folder, name)),
  isProgramName: () => true,
  socketAddress: (file) => ({ path: fitsSocket(file) ? file : shortSocketPath(file) }),
  removeStaleSocket: (path) => rmSync(path, { force: true }),
  ownDescriptorAt,
  flushFolder,
  isUsualMountPoint,
  readMounts: () => (folder) => (USUAL_SHARES.test(folder) ? folder : undefined),
};
