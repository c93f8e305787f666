import { existsSync } from 'node:fs';
import { defaults } from '../base/defaults.ts';
import type { Invocation, PidScope } from '../base/platform.ts';
import type { ProcessId } from '../base/process-listing.ts';
import { posix } from '../posix/posix.ts';
import { readToolNow } from './tools.ts';

const TASKPOLICY = '/usr/sbin/taskpolicy';
// Ids are given out in a cycle of 99,999, and no Mac starts ten thousand processes a second.
const NO_ID_REUSED_WITHIN_MS = 10_000;

/** The time of the boot moves whenever the clock is set, and this id does not. */
export function parsePidScope(bootSessionUuid: string): PidScope {
  const boot = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.exec(bootSessionUuid.trim())?.[0];
  return boot ? { boot, namespace: '' } : defaults.readPidScope();
}

export const readPidScope = (): PidScope =>
  parsePidScope(readToolNow('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid']));

/** The kernel hides the environment of Apple's own programs, such as `sh` and `rsync`, so a marker cannot find them. */
export function startedJustAfter(later: ProcessId, earlier: ProcessId): boolean {
  const gapMs = Date.parse(`${later.start} UTC`) - Date.parse(`${earlier.start} UTC`);
  return gapMs >= 0 && gapMs < NO_ID_REUSED_WITHIN_MS;
}

/**
 * `nice` alone leaves the disk, and the priority that a program asks for, as they are. The background class would
 * keep the work off the fast cores even while nobody is using them.
 */
export function withLowPriority(program: string, args: string[]): Invocation {
  const niced = posix.withLowPriority(program, args);
  return existsSync(TASKPOLICY)
    ? [TASKPOLICY, ['-c', 'utility', '-d', 'throttle', '--', ...niced.flat()]]
    : niced;
}
