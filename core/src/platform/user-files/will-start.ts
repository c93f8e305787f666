import { closeSync, openSync, readSync } from 'node:fs';
import { resolve } from 'node:path';
import { tryOr } from '../../contract/index.ts';
import type { ProgramStart } from './program-start.ts';
import { candidatesFor, isExecutableFile } from './programs.ts';

const HEAD_BYTES = 4096;
const MOST_INTERPRETERS = 5;
const ELF_64_LITTLE_ENDIAN = '\x7fELF\x02\x01';
const PT_INTERP = 3;

function readHead(file: string): Buffer {
  const fd = openSync(file, 'r');
  try {
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    return head.subarray(0, readSync(fd, head));
  } finally {
    closeSync(fd);
  }
}

/** The loader that a binary names, which one built for another distribution may not find. See elf(5). */
function loaderOf(head: Buffer): string | undefined {
  if (head.toString('latin1', 0, ELF_64_LITTLE_ENDIAN.length) !== ELF_64_LITTLE_ENDIAN) return undefined;
  const [first, size, count] = [head.readUInt32LE(32), head.readUInt16LE(54), head.readUInt16LE(56)];
  for (let at = first; at < first + size * count; at += size) {
    if (head.readUInt32LE(at) !== PT_INTERP) continue;
    return /^([^\0]+)\0/.exec(head.toString('utf8', head.readUInt32LE(at + 8)))?.[1];
  }
  return undefined;
}

/** As the kernel reads it, so the carriage return of a Windows line end is part of the name. */
function interpreterOf(file: string): string | undefined {
  const head = readHead(file);
  return /^#![ \t]*([^ \t\n\0]+)/.exec(head.toString('utf8', 0, 256))?.[1] ?? loaderOf(head);
}

function canLoad(file: string, cwd: string, depth = 0): boolean {
  if (depth > MOST_INTERPRETERS || !isExecutableFile(file)) return false;
  const interpreter = tryOr(() => interpreterOf(file), undefined);
  return interpreter === undefined || canLoad(resolve(cwd, interpreter), cwd, depth + 1);
}

/**
 * Whether the system will find a program and its interpreter. One that it will not find must be started with no
 * wrapper, which would turn the exact error into an exit code. It blocks, so call it only where no mount can hang.
 */
export function willStart({ program, cwd, env }: ProgramStart): boolean {
  return candidatesFor(program, cwd, env.PATH).some((file) => canLoad(file, cwd));
}
