import type { PidScope } from './base/platform.ts';
import type { ProcessEntry, ProcessId } from './base/process-listing.ts';
import { platform } from './current.ts';

/** `rebooted`: dead, and the machine has restarted since. `unknown`: not visible from here, as in another container. */
export type Liveness = 'alive' | 'dead' | 'rebooted' | 'unknown';

/** Tells processes apart, even when a process id has been reused. */
export interface ProcessProbe {
  self: () => string;
  check: (process: string) => Liveness;
}

// A boot time computed from the uptime shifts a little whenever the clock is corrected.
const BOOT_TOLERANCE_S = 30;

let scope: PidScope | undefined;
let self: string | undefined;

const currentScope = (): PidScope => (scope ??= platform.readPidScope());

function findProcess(pid: number): ProcessEntry | null | undefined {
  if (platform.findProcess) return platform.findProcess(pid);
  return platform.listProcesses().find((entry) => entry.pid === pid);
}

export function identify(pid: number): ProcessId {
  return { pid, start: findProcess(pid)?.start ?? '' };
}

export function isRunning({ pid, start }: ProcessId): boolean {
  const entry = findProcess(pid);
  return entry?.start === start && !entry.zombie;
}

export function currentBoot(): string {
  return currentScope().boot;
}

export function isCurrentBoot(boot: string): boolean {
  return boot === currentBoot() || Math.abs(Number(boot) - Number(currentBoot())) < BOOT_TOLERANCE_S;
}

/** False if a process recorded in that boot has certainly ended, even if a current one has the same id and start. */
export function mayStillRun(boot: string): boolean {
  return !platform.startTimesRepeat || isCurrentBoot(boot);
}

function check(described: string): Liveness {
  const other = JSON.parse(described) as PidScope & ProcessId;
  if (!mayStillRun(other.boot)) return 'rebooted';
  if (other.namespace !== currentScope().namespace) return 'unknown';
  if (isRunning(other)) return 'alive';
  return isCurrentBoot(other.boot) ? 'dead' : 'rebooted';
}

export const processProbe: ProcessProbe = {
  self: () => (self ??= JSON.stringify({ ...currentScope(), ...identify(process.pid) })),
  check,
};
