import { basename, dirname, join } from 'node:path';
import { unlessUnreadable } from '../../platform/user-files/hung-mounts.ts';
import type { FileFacts } from '../../platform/user-files/operations.ts';
import { BRIEFLY, lstatPath, readFolder, realPath } from '../../platform/user-files/user-files.ts';

const FOLDERS_REMEMBERED = 1000;

/** The same for all paths that some drive would take for one. */
export const foldName = (path: string): string => path.toUpperCase().toLowerCase().normalize('NFC');

const swapCase = (name: string): string =>
  name.replace(/[a-z]/gi, (letter) => (letter < 'a' ? letter.toLowerCase() : letter.toUpperCase()));

const look = (path: string): Promise<FileFacts | null> => unlessUnreadable(lstatPath(path, BRIEFLY));

/** Up to a few of a folder's names that have letters. */
async function listNames(folder: string): Promise<string[]> {
  const names: string[] = [];
  for await (const { name } of readFolder(folder, BRIEFLY))
    if (swapCase(name) !== name && names.push(name) === 10) break;
  return names;
}

/** Looks for names on the folder's drive under another case, and writes nothing. A drive with no names may ignore it. */
async function ignoresCase(folder: string): Promise<boolean> {
  const [here, above] = [await look(folder), await look(dirname(folder))];
  const names = (here && (await unlessUnreadable(listNames(folder)))) ?? [];
  for (const name of names) if (!(await look(join(folder, swapCase(name))))) return false;
  const [name] = names;
  // A drive that has both spellings lists both.
  if (name !== undefined) return !names.includes(swapCase(name));
  const isTop = dirname(folder) === folder || (here !== null && here.dev !== above?.dev);
  return isTop || ignoresCase(dirname(folder));
}

/** Tells which paths are one file, whether or not they exist yet. It rejects if a mount does not answer. */
export class RealNames {
  readonly #folders = new Map<string, string>();
  readonly #absent = new Set<string>();
  readonly #ignoresCase = new Map<string, boolean>();

  /** The folder with the links resolved in the part of it that exists. */
  async ofFolder(folder: string): Promise<string> {
    let real = this.#folders.get(folder) ?? (await unlessUnreadable(realPath(folder, BRIEFLY)));
    if (this.#folders.size >= FOLDERS_REMEMBERED)
      for (const each of [this.#folders, this.#absent]) each.clear();
    if (real === null) this.#absent.add(folder);
    real ??= dirname(folder) === folder ? folder : await this.of(folder);
    this.#folders.set(folder, real);
    return real;
  }

  /** Whether the folder could not be found when it was first asked for. */
  wasAbsent(folder: string): boolean {
    return this.#absent.has(folder);
  }

  /** A link in the last name is not followed, since a rename replaces the link itself. */
  async of(path: string): Promise<string> {
    return join(await this.ofFolder(dirname(path)), basename(path));
  }

  /** Names that differ only in how an accent is stored are one everywhere: nobody could tell them apart. */
  async areOne(a: string, b: string): Promise<boolean> {
    const [first, second] = [await this.of(a), await this.of(b)];
    if (first.normalize('NFC') === second.normalize('NFC')) return true;
    if (foldName(first) !== foldName(second)) return false;
    const folder = dirname(first);
    const answer = this.#ignoresCase.get(folder) ?? (await ignoresCase(folder));
    if (this.#ignoresCase.size >= FOLDERS_REMEMBERED) this.#ignoresCase.clear();
    this.#ignoresCase.set(folder, answer);
    return answer;
  }
}
