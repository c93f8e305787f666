import { watch, type FSWatcher } from 'node:fs';
import { lstat, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { SECOND } from '../../contract/index.ts';
import { stampOf } from '../../platform/file-stamp.ts';
import { platform } from '../../platform/current.ts';
import { emptyChunk, type FoundFile, type FolderChunk } from './listing.ts';
import { pathOf, type Matcher } from './matcher.ts';

/** A file gets a job once it has not changed for this long. */
export const STABLE_AFTER_MS = 3 * SECOND;

const MAX_WATCHERS = 4000;
const MAX_ARRIVALS = 20_000;
const CHECKED_AT_ONCE = 100;

/**
 * Watches one batch's folder, and reports each new file once it has stopped changing. It watches folders only, because
 * chokidar and Node's recursive watch keep a record of every file, which is too much memory for 100,000 files.
 */
export class FolderWatch {
  /** Events may have been lost, so the folder must be scanned again. */
  missedEvents = false;
  /** The folder itself has been moved or deleted, and another may be about to take its place. */
  rootMoved = false;
  readonly #matcher: Matcher;
  readonly #now: () => number;
  readonly #onArrival: () => void;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #arrivals = new Map<string, { stamp: string | null; since: number }>();

  constructor(matcher: Matcher, now: () => number, onArrival: () => void) {
    this.#matcher = matcher;
    this.#now = now;
    this.#onArrival = onArrival;
  }

  get hasArrivals(): boolean {
    return this.#arrivals.size > 0;
  }

  /** Replaces any earlier watcher of the folder, which is useless if the folder was deleted and created again. */
  addFolder(folder: string): void {
    const old = this.#watchers.get(folder);
    try {
      if (!old && this.#watchers.size >= MAX_WATCHERS) throw new Error('too many folders');
      const watcher = watch(pathOf(this.#matcher, folder), { persistent: false }, (_event, name) => {
        if (folder === '' && name === basename(this.#matcher.folder)) this.rootMoved = true;
        if (name === null) this.missedEvents = true;
        else this.#recordArrival(folder ? `${folder}/${name}` : name, null);
      });
      this.#watchers.set(
        folder,
        watcher.on('error', () => (this.missedEvents = true)),
      );
    } catch {
      this.#watchers.delete(folder);
      this.missedEvents = true;
    }
    old?.close();
  }

  /** Withholds a file until a later check finds it unchanged. */
  hold({ rel, stats }: FoundFile): void {
    if (!this.#arrivals.has(rel)) this.#recordArrival(rel, stampOf(stats));
  }

  /** Checks the new entries, and yields the files that have stopped changing and the new folders. */
  async *checkArrivals(): AsyncGenerator<FolderChunk> {
    const names = [...this.#arrivals.keys()];
    for (let from = 0; from < names.length; from += CHECKED_AT_ONCE) {
      const chunk = emptyChunk();
      await Promise.all(
        names.slice(from, from + CHECKED_AT_ONCE).map((rel) => this.#checkArrival(rel, chunk)),
      );
      // A stalled copy does not change either, but its file is still open for writing.
      const stalled = await platform.findBeingWritten(
        chunk.files.map(({ rel }) => pathOf(this.#matcher, rel)),
      );
      const isStalled = ({ rel }: FoundFile): boolean => stalled.has(pathOf(this.#matcher, rel));
      for (const file of chunk.files.filter(isStalled)) this.hold(file);
      chunk.files = chunk.files.filter((file) => !isStalled(file));
      if (chunk.files.length + chunk.folders.length > 0) yield chunk;
    }
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }

  #recordArrival(rel: string, stamp: string | null): void {
    if (this.#arrivals.size >= MAX_ARRIVALS && !this.#arrivals.has(rel)) this.missedEvents = true;
    else this.#arrivals.set(rel, { stamp, since: this.#now() });
    this.#onArrival();
  }

  async #checkArrival(rel: string, chunk: FolderChunk): Promise<void> {
    const seen = this.#arrivals.get(rel);
    const path = pathOf(this.#matcher, rel);
    const entry = await lstat(path).catch(() => null);
    const stats = entry?.isSymbolicLink() ? await stat(path).catch(() => null) : entry;
    if (!seen || this.#arrivals.get(rel) !== seen) return;

    if (stats?.isFile() && this.#matcher.matchesFile(rel)) {
      const now = this.#now();
      if (seen.stamp !== stampOf(stats) || seen.since > now)
        this.#arrivals.set(rel, { stamp: stampOf(stats), since: now });
      else if (now - seen.since >= STABLE_AFTER_MS && this.#arrivals.delete(rel))
        chunk.files.push({ rel, stats });
      return;
    }
    this.#arrivals.delete(rel);
    if (entry?.isDirectory() && this.#matcher.matchesFolder(rel)) chunk.folders.push(rel);
    if (entry) return;
    this.#watchers.get(rel)?.close();
    this.#watchers.delete(rel);
  }
}
