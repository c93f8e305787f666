import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY, statPath } from '../../platform/user-files/user-files.ts';

export const MISSING = 'missing';
const HUNG = 'hung';

/** By path, a text that changes when the file does. */
export type Stamps = Map<string, string>;

function stampOf(path: string): Promise<string> {
  return statPath(path, BRIEFLY).then(
    ({ ino, size, mtimeMs, ctimeMs }) => `${ino} ${size} ${mtimeMs} ${ctimeMs}`,
    (error: unknown) => (error instanceof HungMountError ? HUNG : MISSING),
  );
}

export async function readStamps(paths: string[]): Promise<Stamps> {
  return new Map(await Promise.all(paths.map(async (path) => [path, await stampOf(path)] as const)));
}

/** A file on a share that hangs counts as unchanged, since the shell could not read it either. */
export async function haveChanged(stamps: Stamps): Promise<boolean> {
  const current = await readStamps([...stamps.keys()]);
  return [...current].some(([path, stamp]) => stamp !== HUNG && stamp !== stamps.get(path));
}
