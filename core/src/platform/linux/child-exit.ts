import type { ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import { tryOr } from '../../contract/index.ts';
import { defaults } from '../base/defaults.ts';
import type { ChildExit } from '../base/platform.ts';

type WaitPid = (pid: number, status: [number], options: number) => number;

interface Koffi {
  load: (library: null) => { func: (declaration: string) => WaitPid };
}

const WNOHANG = 1;
/** As glibc numbers them. It keeps 32 and 33 for itself. */
const SIGRTMIN = 34;

const waiting = new Map<number, (exit: ChildExit) => void>();
let waitpid: WaitPid | null | undefined;

function nameSignal(signal: number): string {
  const [name] = Object.entries(constants.signals).find(([, number]) => number === signal) ?? [];
  if (name) return name;
  if (signal < SIGRTMIN) return `signal ${signal}`;
  return signal === SIGRTMIN ? 'SIGRTMIN' : `SIGRTMIN+${signal - SIGRTMIN}`;
}

function reap(): void {
  for (const [pid, resolve] of waiting) {
    const status: [number] = [0];
    if (waitpid?.(pid, status, WNOHANG) !== pid) continue;
    waiting.delete(pid);
    const signal = status[0] & 0x7f;
    resolve(signal === 0 ? [(status[0] >> 8) & 0xff, null] : [null, nameSignal(signal)]);
  }
}

function loadWaitPid(): WaitPid {
  const koffi = createRequire(import.meta.url)('koffi') as Koffi;
  const loaded = koffi.load(null).func('int waitpid(int pid, _Out_ int *status, int options)');
  process.on('SIGCHLD', reap);
  // The first child may have ended before there was a listener.
  setImmediate(reap);
  return loaded;
}

/** Node reports a child that a real-time signal ended as having exit code 0, so this reads the status itself. */
export function awaitExit(child: ChildProcess): Promise<ChildExit> {
  if (waitpid === undefined) waitpid = tryOr(loadWaitPid, null);
  const { pid, _handle: handle } = child as ChildProcess & { _handle?: { close?: () => void } | null };
  if (!waitpid || pid === undefined || !handle?.close) return defaults.awaitExit(child);
  // While its handle is open, Node would reap the child first.
  handle.close();
  return new Promise((resolve) => waiting.set(pid, resolve));
}
