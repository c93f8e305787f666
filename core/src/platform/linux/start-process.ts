import { closeSync, existsSync } from 'node:fs';
import { Socket } from 'node:net';
import { isAbsolute } from 'node:path';
import { codeOf, tryOr } from '../../contract/index.ts';
import { spawnWithNode, withUmask } from '../base/node-spawn.ts';
import type { ProcessStart, StartedProcess } from '../base/process-start.ts';
import { posix } from '../posix/posix.ts';
import { awaitExit, canReapChildren, reapChild } from './child-exit.ts';
import { descriptorOverrides, leakingDescriptors } from './descriptors.ts';
import { loadPosixSpawn, type PosixSpawn } from './posix-spawn.ts';

let system: PosixSpawn | null | undefined;

/** The rules of execvp(3). posix_spawnp would search this process's PATH, and refuse a script with no `#!` line. */
function spawnProgram({ spawn }: PosixSpawn, start: ProcessStart, outputFd: number): number {
  const { program, args, cwd, env, inputFd } = start;
  const request = { cwd, env, inputFd, outputFd, closes: leakingDescriptors() };
  function spawnFile(file: string): number {
    try {
      return spawn({ ...request, file, argv: [program, ...args] });
    } catch (error) {
      if (codeOf(error) !== 'ENOEXEC') throw error;
      return spawn({ ...request, file: '/bin/sh', argv: ['/bin/sh', file, ...args] });
    }
  }
  if (program.includes('/')) return spawnFile(program);

  let code = 'ENOENT';
  for (const folder of (env.PATH ?? posix.defaultPath).split(':')) {
    const file = `${folder || '.'}/${program}`;
    if (!existsSync(isAbsolute(file) ? file : `${cwd}/${file}`)) continue;
    try {
      return spawnFile(file);
    } catch (error) {
      if (codeOf(error) === 'EACCES') code = 'EACCES';
      else if (codeOf(error) !== 'ENOENT') throw error;
    }
  }
  throw Object.assign(new Error(`spawn ${program} ${code}`), { code });
}

/** C would end the text there, and run something else. Node's `spawn` refuses it. */
function hasNul({ program, args, cwd, env }: ProcessStart): boolean {
  return [program, cwd, ...args, ...Object.entries(env).flat()].some((text) => text.includes('\0'));
}

/** Starts a process without forking this one, which takes the longer the more memory it has. */
export async function startProcess(start: ProcessStart): Promise<StartedProcess> {
  if (system === undefined) system = canReapChildren() ? tryOr(loadPosixSpawn, null) : null;
  const calls = system;
  if (!calls || hasNul(start)) return spawnWithNode(start, { ...posix, descriptorOverrides, awaitExit });

  const [readFd, writeFd] = start.outputFd === undefined ? calls.openPipe() : [null, start.outputFd];
  try {
    const pid = withUmask(start.umask, () => spawnProgram(calls, start, writeFd));
    const streams = readFd === null ? [] : [new Socket({ fd: readFd, readable: true, writable: false })];
    return { pid, streams, exit: reapChild(pid) };
  } catch (error) {
    if (readFd !== null) closeSync(readFd);
    throw error;
  } finally {
    if (readFd !== null) closeSync(writeFd);
  }
}
