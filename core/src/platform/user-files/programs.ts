import { resolve } from 'node:path';
import { platform } from '../current.ts';
import { unlessUnreadable } from './hung-mounts.ts';
import { checkAccess, statPath, type Patience } from './user-files.ts';

export async function isProgram(path: string, patience?: Patience): Promise<boolean> {
  if (!platform.isProgramName(path)) return false;
  const found = await unlessUnreadable(
    checkAccess(path, 'execute', patience).then(() => statPath(path, patience)),
  );
  return found?.type === 'file';
}

/** The files that a program's name or path can stand for, in the order in which the system tries them. */
export function candidatesFor(program: string, cwd: string, PATH = process.env.PATH): string[] {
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
