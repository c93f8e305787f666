import { readFileSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';
import { identify, isRunning, type ProcessId } from './process-table.ts';

/** `rebooted`: dead, and the machine has restarted since. `unknown`: not visible from here, as in another container. */
export type Liveness = 'alive' | 'dead' | 'rebooted' | 'unknown';

/** Tells processes apart, even when a process id has been reused. */
export interface ProcessProbe {
  self: () => string;
  check: (process: string) => Liveness;
}

/** Where and since when a process id has its meaning. */
interface Realm {
  /** Linux's boot id, or elsewhere the second at which the machine started. */
  boot: string;
  namespace: string;
}

// A boot time worked out from the uptime moves a little whenever the clock is corrected.
const BOOT_TOLERANCE_S = 30;

function readRealm(): Realm {
  try {
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return { boot, namespace: readlinkSync('/proc/self/ns/pid') };
  } catch {
    return { boot: String(Math.round(Date.now() / 1000 - uptime())), namespace: '' };
  }
}

let realm: Realm | undefined;
let self: string | undefined;

export function currentBoot(): string {
  return (realm ??= readRealm()).boot;
}

export function isCurrentBoot(boot: string): boolean {
  return boot === currentBoot() || Math.abs(Number(boot) - Number(currentBoot())) < BOOT_TOLERANCE_S;
}

/** Linux counts start times from the boot, so a process of an earlier boot can have a double in this one. */
export function mayStillRun(boot: string): boolean {
  return process.platform !== 'linux' || isCurrentBoot(boot);
}

function check(described: string): Liveness {
  const other = JSON.parse(described) as Realm & ProcessId;
  if (!mayStillRun(other.boot)) return 'rebooted';
  if (other.namespace !== (realm ??= readRealm()).namespace) return 'unknown';
  if (isRunning(other)) return 'alive';
  return isCurrentBoot(other.boot) ? 'dead' : 'rebooted';
}

export const processProbe: ProcessProbe = {
  self: () => (self ??= JSON.stringify({ ...(realm ??= readRealm()), ...identify(process.pid) })),
  check,
};
