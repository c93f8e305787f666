import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Platform } from './platform.ts';
import type { ProcessStart, StartedProcess } from './process-start.ts';

export type SpawnSupport = Pick<Platform, 'spawnOptions' | 'descriptorOverrides' | 'awaitExit'>;

/** A child inherits the umask as it is started, and there is no option for it. */
export function withUmask<T>(umask: number | undefined, start: () => T): T {
  if (umask === undefined) return start();
  const own = process.umask(umask);
  try {
    return start();
  } finally {
    process.umask(own);
  }
}

/** Starts a process with Node's `spawn`, which forks this one. */
export async function spawnWithNode(start: ProcessStart, system: SpawnSupport): Promise<StartedProcess> {
  const { program, args, cwd, env, isShell, inputFd = 'ignore', outputFd = 'pipe' } = start;
  const child: ChildProcess = withUmask(start.umask, () =>
    spawn(program, args, {
      cwd,
      env,
      stdio: [inputFd, outputFd, outputFd, ...system.descriptorOverrides()],
      ...system.spawnOptions(args, isShell),
    }),
  );
  if (child.pid === undefined) throw (await once(child, 'error'))[0];
  if (start.unref) child.unref();
  return {
    pid: child.pid,
    streams: [child.stdout, child.stderr].filter((stream) => stream !== null),
    exit: system.awaitExit(child).then(([code, signal]) => ({ code, signal })),
  };
}
