import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { platform } from '../current.ts';
import { unlessUnreadable } from './hung-mounts.ts';
import { BRIEFLY, checkAccess, mountThatCanHang, readFolder, statPath, type Patience } from './user-files.ts';

/** It blocks, so call it only on a path that `mountThatCanHang` has cleared. */
export function isExecutableFile(path: string): boolean {
  if (!platform.isProgramName(path)) return false;
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

async function isProgram(path: string, patience?: Patience): Promise<boolean> {
  if (!platform.isProgramName(path)) return false;
  const found = await unlessUnreadable(
    checkAccess(path, 'execute', patience).then(() => statPath(path, patience)),
  );
  return found?.type === 'file';
}

/** The files that a program's name or path can stand for, in the order in which the system tries them. */
export function candidatesFor(program: string, cwd: string, PATH = process.env.PATH): string[] {
  if (platform.startCandidates) return platform.startCandidates(program, cwd, PATH);
  const names = /[\\/]/.test(program)
    ? [program]
    : platform.programCandidates(program, { PATH, PATHEXT: process.env.PATHEXT });
  return names.map((name) => resolve(cwd, name));
}

/** The file that would run, or null. Rejects if a folder that is searched before it is on a hung mount. */
export async function findProgram(
  program: string,
  cwd: string,
  PATH?: string,
  patience?: Patience,
): Promise<string | null> {
  for (const file of candidatesFor(program, cwd, PATH)) if (await isProgram(file, patience)) return file;
  return null;
}

/** Returns a function that tells at once whether a program is on the PATH. A folder that hangs counts as empty. */
export async function readPath(PATH = process.env.PATH): Promise<(name: string) => boolean> {
  const onMounts = new Set<string>();
  async function list(folder: string): Promise<void> {
    for await (const { name } of readFolder(folder, BRIEFLY)) onMounts.add(join(folder, name));
  }
  const folders = (PATH ?? '').split(delimiter).map((folder) => resolve(folder));
  await Promise.allSettled(folders.filter((folder) => mountThatCanHang(folder) !== null).map(list));
  // A local link to a mount that can hang is taken on trust.
  const isThere = (file: string): boolean =>
    mountThatCanHang(file) === null
      ? isExecutableFile(file)
      : onMounts.has(file) || mountThatCanHang(dirname(file)) === null;
  return (name) => candidatesFor(name, '.', PATH).some(isThere);
}
