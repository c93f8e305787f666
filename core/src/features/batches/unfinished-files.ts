import { basename, dirname } from 'node:path';
import { SECOND } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { unlessUnreadable } from '../../platform/user-files/hung-mounts.ts';
import { BRIEFLY, readFolder, realPath } from '../../platform/user-files/user-files.ts';
import type { FoundFile } from './listing.ts';

/** Listing every open file for each of 10,000 small folders would take minutes, so an answer serves for this long. */
const REUSE_MS = 30 * SECOND;
// A file system's clock is coarser than the engine's.
const SLACK_MS = 20;

/** The endings that browsers and transfer programs give to a download until it is whole. */
const PARTIAL = /\.(?:part|partial|filepart|crdownload|opdownload|download)$/;

/** The names that a partial download can be going to take. Firefox writes `a.tar.gz` to `a.Xy3_k9Qz.tar.gz.part`. */
function finalNamesOf(name: string): string[] {
  if (!PARTIAL.test(name)) return [];
  const final = name.replace(PARTIAL, '');
  return [...new Set([final, final.replace(/^([^.]*)\.[\w-]{8}(?=\.|$)/, '$1')])];
}

async function listDownloads(folder: string): Promise<Set<string>> {
  const names = new Set<string>();
  for await (const { name } of readFolder(folder, BRIEFLY))
    for (const final of finalNamesOf(name)) names.add(final);
  return names;
}

async function listOpenFiles(): Promise<{ paths: Set<string>; names: Set<string> }> {
  const paths = await platform.listOpenForWriting();
  return { paths: new Set(paths), names: new Set(paths.map((path) => basename(path))) };
}

interface Reading<Value> {
  at: number;
  value: Value;
}

export type UnfinishedCode = 'being-written' | 'downloading';

/** Tells which files are not whole yet. Each scan of a batch has its own, since it remembers what it saw. */
export class UnfinishedFiles {
  readonly #now: () => number;
  #open: Reading<Awaited<ReturnType<typeof listOpenFiles>>> | undefined;
  #downloads: (Reading<Set<string> | null> & { folder: string }) | undefined;

  constructor(now: () => number) {
    this.#now = now;
  }

  /** `foundAt` is a time just after the file was looked at. Rejects if a mount does not answer. */
  async check(path: string, file: FoundFile, foundAt: number): Promise<UnfinishedCode | null> {
    // An earlier answer can clear a file that has not changed since, but is never the reason to hold one.
    const serves = ({ at }: Reading<unknown>, isSuspect: boolean | undefined): boolean =>
      at >= foundAt || (!isSuspect && foundAt - at < REUSE_MS && file.stats.ctimeMs < at - SLACK_MS);
    const name = basename(path);

    if (!this.#open || !serves(this.#open, this.#open.value.names.has(name)))
      this.#open = { at: this.#now(), value: await listOpenFiles() };
    const { paths, names } = this.#open.value;
    if (file.isLink || names.has(name)) {
      if (paths.has((await unlessUnreadable(realPath(path, BRIEFLY))) ?? path)) return 'being-written';
    }

    // A browser reserves a download's name with an empty file, and writes to another beside it.
    if (file.stats.size > 0) return null;
    const folder = dirname(path);
    if (this.#downloads?.folder !== folder || !serves(this.#downloads, this.#downloads.value?.has(name)))
      this.#downloads = { folder, at: this.#now(), value: await unlessUnreadable(listDownloads(folder)) };
    return this.#downloads.value?.has(name) ? 'downloading' : null;
  }
}
