import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { tryOr } from '../../contract/index.ts';
import { defaults } from '../base/defaults.ts';
import { loadKoffi } from '../base/koffi.ts';
import type { ChildExit } from '../base/platform.ts';
import type { ProcessExit, Usage } from '../base/process-start.ts';
import { readKernelFile } from './kernel-file.ts';

type Wait4 = (pid: number, status: Int32Array, options: number, usage: ResourceUsage) => number;
/** struct rusage is 18 longs. It starts with user and system time, each as seconds and microseconds, and peak KiB. */
type ResourceUsage = BigInt64Array | Int32Array;

const WNOHANG = 1;
/** As glibc numbers them. It keeps 32 and 33 for itself. */
const SIGRTMIN = 34;

const waiting = new Map<number, (exit: ProcessExit) => void>();
let reapsChildren: boolean | undefined;

function nameSignal(signal: number): string {
  const [name] = Object.entries(constants.signals).find(([, number]) => number === signal) ?? [];
  if (name) return name;
  if (signal < SIGRTMIN) return `signal ${signal}`;
  return signal === SIGRTMIN ? 'SIGRTMIN' : `SIGRTMIN+${signal - SIGRTMIN}`;
}

function toUsage(fields: ResourceUsage): Usage {
  const field = (index: number): number => Number(fields[index]);
  const cpuMs = Math.round((field(0) + field(2)) * 1000 + (field(1) + field(3)) / 1000);
  // A child starts with this process's peak as its own, so only a higher one is really the child's.
  const ownPeak = Number(/^VmHWM:\s+(\d+)/m.exec(readKernelFile('/proc/self/status'))?.[1]);
  // The kernel's counters are approximate, so the same peak can be read a little differently.
  return { cpuMs, peakBytes: field(4) > ownPeak * 1.1 ? field(4) * 1024 : undefined };
}

function startReaping(): true {
  const koffi = loadKoffi();
  const wait4 = koffi.load(null).func('int wait4(int, void *, int, void *)') as Wait4;
  const status = new Int32Array(1);
  const usage = koffi.sizeof('long') === 8 ? new BigInt64Array(18) : new Int32Array(18);
  function reap(): void {
    for (const [pid, resolve] of waiting) {
      if (wait4(pid, status, WNOHANG, usage) !== pid) continue;
      waiting.delete(pid);
      const [bits = 0] = status;
      const signal = bits & 0x7f ? nameSignal(bits & 0x7f) : null;
      resolve({ code: signal ? null : (bits >> 8) & 0xff, signal, usage: toUsage(usage) });
    }
  }
  process.on('SIGCHLD', reap);
  // The first child may have ended before there was a listener.
  setImmediate(reap);
  return true;
}

/** False where koffi cannot load. */
export function canReapChildren(): boolean {
  return (reapsChildren ??= tryOr(startReaping, false));
}

/** How a child ends that Node does not know of. Call it in the turn that started the child, if `canReapChildren`. */
export function reapChild(pid: number): Promise<ProcessExit> {
  return new Promise((resolve) => waiting.set(pid, resolve));
}

/** Node reports a child that a real-time signal ended as having exit code 0, so this reads the status itself. */
export function awaitExit(child: ChildProcess): Promise<ChildExit> {
  const { pid, _handle: handle } = child as ChildProcess & { _handle?: { close?: () => void } | null };
  if (!canReapChildren() || pid === undefined || !handle?.close) return defaults.awaitExit(child);
  // While its handle is open, Node would reap the child first.
  handle.close();
  return reapChild(pid).then(({ code, signal }) => [code, signal]);
}
