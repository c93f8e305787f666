import { lstatSync, readlinkSync } from 'node:fs';
import { lstat, readlink } from 'node:fs/promises';
import { dirname, isAbsolute, parse, resolve, sep } from 'node:path';
import type { MountLookup } from '../base/mounts.ts';

const MAX_LINKS = 40;
const SEPARATORS = sep === '/' ? /\/+/ : /[\\/]+/;

/** A path on its way to being resolved. `folder` holds no link, and `rest` is still to be looked at. */
export interface Position {
  folder: string;
  rest: string[];
  links: number;
}

/** The walk stopped at the root of a mount that can hang, and has not touched it. */
export interface MountEntry extends Position {
  id: string;
}

/** Yields each path to look at. It is given the target of a link, null for another entry, or false for none. */
type Walk = Generator<string, MountEntry | null, string | null | false>;

export function startOf(path: string): Position {
  const full = isAbsolute(path) ? path : resolve(path);
  const { root } = parse(full);
  const rest = full.slice(root.length).split(SEPARATORS).filter(Boolean);
  return { folder: resolve(root), rest, links: 0 };
}

const below = (folder: string, name: string): string => (folder.endsWith(sep) ? folder : folder + sep) + name;

export const pathAt = ({ folder, rest }: Position): string => rest.reduce(below, folder);

/** Follows a path a name at a time, since a link on one disk can lead into a mount that hangs. */
function* walk(from: Position, followsLast: boolean, mountAt: MountLookup): Walk {
  let { folder, links } = from;
  const rest = [...from.rest];
  for (;;) {
    const here = mountAt(folder);
    if (here !== undefined) return { id: here, folder, rest, links };
    const name = rest.shift();
    if (name === undefined) return null;
    const next = name === '..' ? dirname(folder) : name === '.' ? folder : below(folder, name);
    const isKnown = name === '..' || mountAt(next) !== undefined || (rest.length === 0 && !followsLast);
    const target = isKnown ? null : yield next;
    // The call itself then fails at the same name, with the system's own error.
    if (target === false || (target !== null && ++links > MAX_LINKS)) return null;
    if (target === null) folder = next;
    else if (isAbsolute(target)) {
      const start = startOf(target);
      folder = start.folder;
      rest.unshift(...start.rest);
    } else rest.unshift(...target.split(SEPARATORS).filter(Boolean));
  }
}

/** The first mount that can hang on the way to a path. It reads only disks that cannot. */
export function findMountSync(from: Position, followsLast: boolean, mountAt: MountLookup): MountEntry | null {
  const look = (path: string): string | null | false => {
    try {
      const found = lstatSync(path, { throwIfNoEntry: false });
      return found !== undefined && (found.isSymbolicLink() ? readlinkSync(path) : null);
    } catch {
      return false;
    }
  };
  const steps = walk(from, followsLast, mountAt);
  for (let step = steps.next(); ; step = steps.next(look(step.value))) if (step.done) return step.value;
}

export async function findMount(
  from: Position,
  followsLast: boolean,
  mountAt: MountLookup,
): Promise<MountEntry | null> {
  const look = (path: string): Promise<string | null | false> =>
    lstat(path)
      .then((found) => (found.isSymbolicLink() ? readlink(path) : null))
      .catch(() => false);
  const steps = walk(from, followsLast, mountAt);
  for (let step = steps.next(); ; step = steps.next(await look(step.value))) if (step.done) return step.value;
}
