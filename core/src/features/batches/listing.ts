import type { Dirent, Stats } from 'node:fs';
import { opendir, stat } from 'node:fs/promises';
import { codeOf, messageOf, type BatchProblem } from '../../contract/index.ts';
import { pathOf, type Matcher } from './matcher.ts';

const SLICE = 100;
/** A folder of up to this many entries is taken in the order of their names. */
const SORTED = 5000;

export interface FoundFile {
  rel: string;
  stats: Stats;
}

/** A part of one folder's entries. */
export interface Slice {
  files: FoundFile[];
  folders: string[];
  problems: BatchProblem[];
}

function explain(error: unknown): string {
  const known = {
    EACCES: 'You may not read it',
    EPERM: 'You may not read it',
    ENOENT: 'It is not there',
    ELOOP: 'It is a link that leads round in a circle',
  };
  return known[codeOf(error) as keyof typeof known] ?? messageOf(error);
}

async function classify(matcher: Matcher, folder: string, entries: Dirent[]): Promise<Slice> {
  const slice: Slice = { files: [], folders: [], problems: [] };
  const found = await Promise.all(
    entries.map(async (entry): Promise<FoundFile[]> => {
      const rel = folder ? `${folder}/${entry.name}` : entry.name;
      const note = (message: string): FoundFile[] => (
        slice.problems.push({ path: pathOf(matcher, rel), message }),
        []
      );
      if (entry.isDirectory() && matcher.enters(rel)) slice.folders.push(rel);
      if (entry.isDirectory() || !(matcher.takes(rel) || entry.isSymbolicLink())) return [];
      try {
        const stats = await stat(pathOf(matcher, rel));
        // Such a link can lead round in a circle, or to files that the user never meant to hand over.
        if (stats.isDirectory())
          return matcher.enters(rel) ? note('It is a link to a folder, which is not followed') : [];
        return stats.isFile() && matcher.takes(rel) ? [{ rel, stats }] : [];
      } catch (error) {
        if (!matcher.takes(rel)) return [];
        if (entry.name.includes('\uFFFD')) return note('Its name is not UTF-8. Rename it');
        if (codeOf(error) !== 'ENOENT') return note(explain(error));
        return entry.isSymbolicLink() ? note('It is a link to nothing') : [];
      }
    }),
  );
  return { ...slice, files: found.flat() };
}

/** Reads one folder a slice at a time, so that memory stays flat. What cannot be read is a problem, not an error. */
export async function* listFolder(matcher: Matcher, folder: string): AsyncGenerator<Slice> {
  const path = pathOf(matcher, folder);
  let entries: Dirent[] = [];
  async function* inSlices(): AsyncGenerator<Slice> {
    entries.sort((a, b) => (a.name < b.name ? -1 : 1));
    for (let from = 0; from < entries.length; from += SLICE)
      yield await classify(matcher, folder, entries.slice(from, from + SLICE));
    entries = [];
  }
  try {
    for await (const entry of await opendir(path, { bufferSize: SLICE })) {
      if (entries.push(entry) === SORTED) yield* inSlices();
    }
  } catch (error) {
    const misnamed = folder.includes('\uFFFD');
    // A subfolder that has been deleted since it was seen is no problem.
    if (folder === '' || misnamed || codeOf(error) !== 'ENOENT') {
      yield {
        files: [],
        folders: [],
        problems: [{ path, message: misnamed ? 'Its name is not UTF-8. Rename it' : explain(error) }],
      };
    }
  }
  yield* inSlices();
}
