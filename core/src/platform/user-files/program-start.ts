import { closeSync, openSync, readSync } from 'node:fs';
import { delimiter } from 'node:path';
import { tryOr } from '../../contract/index.ts';
import { unlessUnreadable } from './hung-mounts.ts';
import { candidatesFor, findProgram, isExecutableFile } from './programs.ts';
import { BRIEFLY, mountThatCanHang, pingMount, statPath } from './user-files.ts';

export interface ProgramStart {
  program: string;
  cwd: string;
  env: Record<string, string>;
}

const firstLine = Buffer.alloc(256);

function interpreterOf(file: string): string | undefined {
  const fd = openSync(file, 'r');
  try {
    return /^#!\s*(\/\S+)/.exec(firstLine.toString('utf8', 0, readSync(fd, firstLine)))?.[1];
  } finally {
    closeSync(fd);
  }
}

/** The first path on a mount that can hang which the system would touch to start the program. */
function pathThatCanHang({ program, cwd, env }: ProgramStart): string | undefined {
  if (mountThatCanHang(cwd) !== null) return cwd;
  for (const file of candidatesFor(program, cwd, env.PATH)) {
    if (mountThatCanHang(file) !== null) return file;
    if (!isExecutableFile(file)) continue;
    const interpreter = tryOr(() => interpreterOf(file), undefined);
    return interpreter !== undefined && mountThatCanHang(interpreter) !== null ? interpreter : undefined;
  }
  return undefined;
}

/**
 * `spawn` blocks its caller until the child has entered its folder and loaded its program. `direct`: neither can
 * hang. `indirect`: one can, so start it through `platform.startIndirectly`, whose failures say little. Any other
 * result is the code that a start would fail with. Rejects if a mount on the way does not answer.
 */
export async function checkStart(start: ProgramStart): Promise<'direct' | 'indirect' | 'ENOENT' | 'EACCES'> {
  const path = pathThatCanHang(start);
  if (path === undefined) return 'direct';
  const { program, cwd, env } = start;
  await pingMount(path, BRIEFLY);
  if ((await unlessUnreadable(statPath(cwd, BRIEFLY)))?.type !== 'folder') return 'ENOENT';
  if ((await findProgram(program, cwd, env.PATH, BRIEFLY)) !== null) return 'indirect';
  return (await anyCandidateExists(start)) ? 'EACCES' : 'ENOENT';
}

/** Whether a file has the program's name, even one that cannot be run. */
export async function anyCandidateExists({ program, cwd, env }: ProgramStart): Promise<boolean> {
  for (const file of candidatesFor(program, cwd, env.PATH))
    if (await unlessUnreadable(statPath(file, BRIEFLY))) return true;
  return false;
}

/** A PATH for Lull's own tools, in which no look-up can hang. */
export function withoutMountsThatCanHang(PATH: string): string {
  return PATH.split(delimiter)
    .filter((folder) => folder !== '' && mountThatCanHang(folder) === null)
    .join(delimiter);
}
