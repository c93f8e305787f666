import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { codeOf } from '../../contract/index.ts';
import type { Invocation } from '../base/platform.ts';
import { posix } from '../posix/posix.ts';
import { findProcess } from './processes.ts';

const WRAPPERS = [
  // The idle policy weighs a fifth of nice 19, and gives way at once to a process that wakes.
  ['/usr/bin/chrt', '--idle', '0'],
  ['/usr/bin/ionice', '-c', '3'],
];

/** The kernel takes one autogroup write in 100 ms, on the whole machine, from users who are not root. */
const AUTOGROUP_RETRY_MS = 105;

let wrappers: string[] | undefined;
const waiting: { pid: number; start: string | undefined }[] = [];

/** A sandbox can forbid either call, and the wrapper would then fail the job. */
function works([program = '', ...args]: string[]): boolean {
  return (
    spawnSync(program, [...args, '/bin/sh', '-c', ':'], { cwd: '/', env: {}, stdio: 'ignore' }).status === 0
  );
}

export function withLowPriority(program: string, args: string[]): Invocation {
  wrappers ??= WRAPPERS.filter(works).flat();
  const [first = '', ...rest] = [...wrappers, ...posix.withLowPriority(program, args).flat()];
  return [first, rest];
}

function lowerWaiting(): void {
  for (let next; (next = waiting[0]); waiting.shift()) {
    try {
      if (findProcess(next.pid)?.start === next.start) writeFileSync(`/proc/${next.pid}/autogroup`, '19');
    } catch (error) {
      if (codeOf(error) === 'EAGAIN') return void setTimeout(lowerWaiting, AUTOGROUP_RETRY_MS).unref();
    }
  }
}

/** With autogroups the processor is shared by session, and a process's priority counts only within its session. */
export function lowerPriority(pid: number): void {
  if (waiting.push({ pid, start: findProcess(pid)?.start }) === 1) lowerWaiting();
  posix.lowerPriority(pid);
}
