import { codeOf } from '../../contract/index.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import type { FileFacts, FolderEntry } from '../../platform/user-files/operations.ts';
import { BRIEFLY, lstatPath, readFolder, statPath } from '../../platform/user-files/user-files.ts';
import { pathOf, type Matcher } from './matcher.ts';
import { problemOf, type ProblemFacts } from './problems.ts';

const CHUNK_SIZE = 100;
/** A folder with up to this many entries is read in order of name. */
const MAX_SORTED = 5000;

export interface FoundFile {
  rel: string;
  /** Of a link, those of the file that it leads to. */
  stats: FileFacts;
  isLink: boolean;
  /** The job that did the file, and whose result has gone. */
  lostResultOf?: number;
}

/** Some of one folder's entries. */
export interface FolderChunk {
  files: FoundFile[];
  folders: string[];
  problems: ProblemFacts[];
  /** The mount that did not answer for one of the entries, so that the folder must be read again. */
  hungMount: string | null;
}

const emptyChunk = (): FolderChunk => ({ files: [], folders: [], problems: [], hungMount: null });

/** A file or link, and whether the batch's patterns would take it as a file and as a folder. */
interface Candidate {
  rel: string;
  isLink: boolean;
  isWanted: boolean;
  isEntered: boolean;
}

/** Adds it to the chunk as what it is to the batch: a file, a problem, or nothing. */
async function classify(path: string, candidate: Candidate, chunk: FolderChunk): Promise<void> {
  const { rel, isLink, isWanted, isEntered } = candidate;
  try {
    const stats = await statPath(path, BRIEFLY);
    if (stats.type === 'file' && isWanted) chunk.files.push({ rel, stats, isLink });
    // A link to a folder can form a loop, or lead to files that the user did not mean to include.
    if (stats.type === 'folder' && isEntered) chunk.problems.push({ path, code: 'folder-link' });
  } catch (error) {
    if (!isWanted) return;
    if (error instanceof HungMountError) chunk.hungMount = error.mount;
    else if (rel.includes('\uFFFD')) chunk.problems.push({ path, code: 'not-utf8' });
    else if (codeOf(error) !== 'ENOENT') chunk.problems.push(problemOf(path, error));
    else if (isLink) chunk.problems.push({ path, code: 'broken-link' });
  }
}

/** `entries` are named by their paths within the batch's folder. */
async function classifyAll(matcher: Matcher, entries: FolderEntry[]): Promise<FolderChunk> {
  const chunk = emptyChunk();
  const started: Promise<void>[] = [];
  for (const { name: rel, type } of entries) {
    const isLink = type === 'link';
    const isEntered = (isLink || type === 'folder') && (await matcher.matchesFolder(rel));
    const isWanted = type !== 'folder' && (await matcher.matchesFile(rel));
    if (type === 'folder' && isEntered) chunk.folders.push(rel);
    else if (isWanted || isEntered)
      started.push(classify(pathOf(matcher, rel), { rel, isLink, isWanted, isEntered }, chunk));
  }
  await Promise.all(started);
  chunk.files.sort((a, b) => (a.rel < b.rel ? -1 : 1));
  chunk.problems.sort((a, b) => (a.path < b.path ? -1 : 1));
  return chunk;
}

/** Looks at some paths as `listFolder` would. `gone` lists those that do not exist. */
export async function listPaths(matcher: Matcher, rels: string[]): Promise<FolderChunk & { gone: string[] }> {
  const gone: string[] = [];
  let hungMount: string | null = null;
  const entries = await Promise.all(
    rels.map((rel) =>
      lstatPath(pathOf(matcher, rel), BRIEFLY).then(
        ({ type }) => [{ name: rel, type }],
        (error: unknown) => {
          if (error instanceof HungMountError) hungMount = error.mount;
          else gone.push(rel);
          return [];
        },
      ),
    ),
  );
  const chunk = await classifyAll(matcher, entries.flat());
  return { ...chunk, hungMount: chunk.hungMount ?? hungMount, gone };
}

/** Reads one folder in chunks, to bound memory. What cannot be read is reported in the chunks, and not thrown. */
export async function* listFolder(matcher: Matcher, folder: string): AsyncGenerator<FolderChunk> {
  const path = pathOf(matcher, folder);
  let entries: FolderEntry[] = [];
  async function* inChunks(): AsyncGenerator<FolderChunk> {
    entries.sort((a, b) => (a.name < b.name ? -1 : 1));
    for (let from = 0; from < entries.length; from += CHUNK_SIZE)
      yield await classifyAll(matcher, entries.slice(from, from + CHUNK_SIZE));
    entries = [];
  }
  try {
    for await (const { name, type } of readFolder(path, BRIEFLY)) {
      if (entries.push({ name: folder ? `${folder}/${name}` : name, type }) === MAX_SORTED) yield* inChunks();
    }
  } catch (error) {
    const misnamed = folder.includes('\uFFFD');
    if (error instanceof HungMountError) yield { ...emptyChunk(), hungMount: error.mount };
    // A subfolder that was deleted after it was listed is not reported.
    else if (folder === '' || misnamed || codeOf(error) !== 'ENOENT')
      yield { ...emptyChunk(), problems: [misnamed ? { path, code: 'not-utf8' } : problemOf(path, error)] };
  }
  yield* inChunks();
}

/** Reads a batch's whole folder, but for the subfolders that `skips` names. */
export async function* walkFolder(
  matcher: Matcher,
  skips?: (folder: string) => Promise<boolean>,
): AsyncGenerator<FolderChunk> {
  const waiting = [''];
  for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
    if (await skips?.(folder)) continue;
    for await (const chunk of listFolder(matcher, folder)) {
      yield chunk;
      waiting.push(...chunk.folders.toReversed());
    }
  }
}
