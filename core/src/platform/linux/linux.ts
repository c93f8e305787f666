import { execFileSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Platform } from '../base/platform.ts';
import { posix } from '../posix/posix.ts';
import { runInhibitor } from '../posix/sleep-inhibitor.ts';
import { fitsSocket } from '../posix/socket-path.ts';
import { awaitExit } from './child-exit.ts';
import { sampleCpu } from './cpu.ts';
import { descriptorOverrides } from './descriptors.ts';
import { desktop } from './desktop.ts';
import { findByName } from './find-by-name.ts';
import { flushFileSystem } from './flush.ts';
import { readLoginEntry } from './login-entry.ts';
import { lowerPriority, withLowPriority } from './low-priority.ts';
import { readMounts } from './mounts.ts';
import { hasNetwork } from './network.ts';
import { listOpenForWriting } from './open-files.ts';
import { POWER_SUPPLIES, readCharge, readPower } from './power.ts';
import {
  countForks,
  findProcess,
  listProcesses,
  noIdReusedSince,
  readPidScope,
  startedWith,
} from './processes.ts';
import { Scopes } from './scopes/scopes.ts';
import { isCallersInput } from './standard-input.ts';
import { startProcess } from './start-process.ts';
import { classifyFileSystem } from './storage.ts';
import { systemd } from './systemd.ts';
import { listUsage, measureMemory } from './usage.ts';

/** Any other Unix. It tries those of Linux's interfaces that have a fallback when they are missing. */
export const otherUnix: Platform = {
  ...posix,
  readPidScope,
  countForks,
  noIdReusedSince,
  startedWith,
  readPower,
  hasNetwork,
  inhibitSleep: () =>
    runInhibitor('systemd-inhibit', ['--what=idle:sleep', '--who=Lull', '--why=Jobs are running']),
  serviceManager: systemd,
};

export const linux: Platform = {
  ...otherUnix,
  listProcesses,
  findProcess,
  findByName,
  descriptorOverrides,
  awaitExit,
  startProcess,
  listUsage,
  measureMemory,
  flushFileSystem,
  isCallersInput,
  containers: new Scopes({ env: process.env, startProcess, findProcess }),
  withLowPriority,
  lowerPriority,
  // Node gives its children sockets for output, and on a socket `echo oops > /dev/stderr` fails.
  makeFifos: (paths) => void execFileSync('mkfifo', ['-m', '600', ...paths], { stdio: 'ignore' }),
  socketAddress(file) {
    if (fitsSocket(file)) return { path: file };
    const folder = openSync(dirname(file), 'r');
    return { path: `/proc/self/fd/${folder}/${basename(file)}`, release: () => closeSync(folder) };
  },
  classifyFileSystem,
  listOpenForWriting,
  readMounts,
  sampleCpu,
  readCharge,
  powerSource: POWER_SUPPLIES,
  ...desktop,
  hasDisplay: (env) => Boolean(env.DISPLAY || env.WAYLAND_DISPLAY),
  serviceManager: { ...systemd, logCommand: 'journalctl --user -u lull' },
  readLoginEntry,
};
