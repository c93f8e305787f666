import type { Dirent, Stats } from 'node:fs';
import { opendir, stat } from 'node:fs/promises';
import { codeOf } from '../../contract/index.ts';
import { pathOf, type Matcher } from './matcher.ts';
import { problemOf, type ProblemFacts } from './problems.ts';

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
  problems: ProblemFacts[];
}

async function classify(matcher: Matcher, folder: string, entries: Dirent[]): Promise<Slice> {
  const slice: Slice = { files: [], folders: [], problems: [] };
  const found = await Promise.all(
    entries.map(async (entry): Promise<FoundFile[]> => {
      const rel = folder ? `${folder}/${entry.name}` : entry.name;
      const path = pathOf(matcher, rel);
      const note = (problem: Omit<ProblemFacts, 'path'>): FoundFile[] => (
        slice.problems.push({ path, ...problem }),
        []
      );
      if (entry.isDirectory() && matcher.enters(rel)) slice.folders.push(rel);
      if (entry.isDirectory() || !(matcher.takes(rel) || entry.isSymbolicLink())) return [];
      try {
        const stats = await stat(path);
        // Such a link can lead round in a circle, or to files that the user never meant to hand over.
        if (stats.isDirectory()) return matcher.enters(rel) ? note({ code: 'folder-link' }) : [];
        return stats.isFile() && matcher.takes(rel) ? [{ rel, stats }] : [];
      } catch (error) {
        if (!matcher.takes(rel)) return [];
        if (entry.name.includes('\uFFFD')) return note({ code: 'not-utf8' });
        if (codeOf(error) !== 'ENOENT') return note(problemOf(path, error));
        return entry.isSymbolicLink() ? note({ code: 'broken-link' }) : [];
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
        problems: [misnamed ? { path, code: 'not-utf8' } : problemOf(path, error)],
      };
    }
  }
  yield* inSlices();
}
