import type { Dirent, Stats } from 'node:fs';
import { opendir, stat } from 'node:fs/promises';
import { codeOf } from '../../contract/index.ts';
import { pathOf, type Matcher } from './matcher.ts';
import { problemOf, type ProblemFacts } from './problems.ts';

const CHUNK_SIZE = 100;
/** A folder with up to this many entries is read in order of name. */
const MAX_SORTED = 5000;

export interface FoundFile {
  rel: string;
  stats: Stats;
}

/** Some of one folder's entries. */
export interface FolderChunk {
  files: FoundFile[];
  folders: string[];
  problems: ProblemFacts[];
}

export const emptyChunk = (): FolderChunk => ({ files: [], folders: [], problems: [] });

async function classify(matcher: Matcher, folder: string, entries: Dirent[]): Promise<FolderChunk> {
  const chunk = emptyChunk();
  const found = await Promise.all(
    entries.map(async (entry): Promise<FoundFile[]> => {
      const rel = folder ? `${folder}/${entry.name}` : entry.name;
      const path = pathOf(matcher, rel);
      const skip = (problem: Omit<ProblemFacts, 'path'>): FoundFile[] => (
        chunk.problems.push({ path, ...problem }),
        []
      );
      if (entry.isDirectory() && matcher.matchesFolder(rel)) chunk.folders.push(rel);
      if (entry.isDirectory() || !(matcher.matchesFile(rel) || entry.isSymbolicLink())) return [];
      try {
        const stats = await stat(path);
        // A link to a folder can form a loop, or lead to files that the user did not mean to include.
        if (stats.isDirectory()) return matcher.matchesFolder(rel) ? skip({ code: 'folder-link' }) : [];
        return stats.isFile() && matcher.matchesFile(rel) ? [{ rel, stats }] : [];
      } catch (error) {
        if (!matcher.matchesFile(rel)) return [];
        if (entry.name.includes('\uFFFD')) return skip({ code: 'not-utf8' });
        if (codeOf(error) !== 'ENOENT') return skip(problemOf(path, error));
        return entry.isSymbolicLink() ? skip({ code: 'broken-link' }) : [];
      }
    }),
  );
  return { ...chunk, files: found.flat() };
}

/** Reads one folder in chunks, to bound memory. What cannot be read is listed in `problems`, and not thrown. */
export async function* listFolder(matcher: Matcher, folder: string): AsyncGenerator<FolderChunk> {
  const path = pathOf(matcher, folder);
  let entries: Dirent[] = [];
  async function* inChunks(): AsyncGenerator<FolderChunk> {
    entries.sort((a, b) => (a.name < b.name ? -1 : 1));
    for (let from = 0; from < entries.length; from += CHUNK_SIZE)
      yield await classify(matcher, folder, entries.slice(from, from + CHUNK_SIZE));
    entries = [];
  }
  try {
    for await (const entry of await opendir(path, { bufferSize: CHUNK_SIZE })) {
      if (entries.push(entry) === MAX_SORTED) yield* inChunks();
    }
  } catch (error) {
    const misnamed = folder.includes('\uFFFD');
    // A subfolder that was deleted after it was listed is not reported.
    if (folder === '' || misnamed || codeOf(error) !== 'ENOENT')
      yield { ...emptyChunk(), problems: [misnamed ? { path, code: 'not-utf8' } : problemOf(path, error)] };
  }
  yield* inChunks();
}
