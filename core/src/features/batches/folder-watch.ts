import { watch, type FSWatcher } from 'node:fs';
import { lstat, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { SECOND } from '../../contract/index.ts';
import { stampOf } from '../../platform/file-stamp.ts';
import { platform } from '../../platform/current.ts';
import type { FoundFile, Slice } from './listing.ts';
import { pathOf, type Matcher } from './matcher.ts';

/** A file is taken once it has stayed the same for this long. */
export const SETTLE_MS = 3 * SECOND;

const MAX_WATCHERS = 4000;
const MAX_ARRIVALS = 20_000;
const LOOKED_AT_ONCE = 100;

/**
 * Hears what arrives in one batch's folder, and holds each file back until it has stopped growing. It watches folders
 * only: chokidar and Node's recursive watch keep a record of every file, which does not stay flat for 100,000.
 */
export class FolderWatch {
  /** Something went unheard, so only reading the folder again will find it. */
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

  get waiting(): boolean {
    return this.#arrivals.size > 0;
  }

  /** A folder that was deleted and made again needs a new watcher, so there is one for each reading. */
  enter(folder: string): void {
    const old = this.#watchers.get(folder);
    try {
      if (!old && this.#watchers.size >= MAX_WATCHERS) throw new Error('too many folders');
      const watcher = watch(pathOf(this.#matcher, folder), { persistent: false }, (_event, name) => {
        if (folder === '' && name === basename(this.#matcher.folder)) this.rootMoved = true;
        if (name === null) this.missedEvents = true;
        else this.#arrive(folder ? `${folder}/${name}` : name, null);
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

  /** Holds a file back until a later look finds it unchanged. */
  hold({ rel, stats }: FoundFile): void {
    if (!this.#arrivals.has(rel)) this.#arrive(rel, stampOf(stats));
  }

  /** Looks at what has arrived, and gives the files that have settled and the folders that are new. */
  async *look(): AsyncGenerator<Slice> {
    const names = [...this.#arrivals.keys()];
    for (let from = 0; from < names.length; from += LOOKED_AT_ONCE) {
      const slice: Slice = { files: [], folders: [], problems: [] };
      await Promise.all(names.slice(from, from + LOOKED_AT_ONCE).map((rel) => this.#lookAt(rel, slice)));
      // A copy that has stalled is unchanged too.
      const stalled = await platform.findBeingWritten(
        slice.files.map(({ rel }) => pathOf(this.#matcher, rel)),
      );
      const isStalled = ({ rel }: FoundFile): boolean => stalled.has(pathOf(this.#matcher, rel));
      for (const file of slice.files.filter(isStalled)) this.hold(file);
      slice.files = slice.files.filter((file) => !isStalled(file));
      if (slice.files.length + slice.folders.length > 0) yield slice;
    }
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }

  #arrive(rel: string, stamp: string | null): void {
    if (this.#arrivals.size >= MAX_ARRIVALS && !this.#arrivals.has(rel)) this.missedEvents = true;
    else this.#arrivals.set(rel, { stamp, since: this.#now() });
    this.#onArrival();
  }

  async #lookAt(rel: string, slice: Slice): Promise<void> {
    const seen = this.#arrivals.get(rel);
    const path = pathOf(this.#matcher, rel);
    const own = await lstat(path).catch(() => null);
    const stats = own?.isSymbolicLink() ? await stat(path).catch(() => null) : own;
    if (!seen || this.#arrivals.get(rel) !== seen) return;

    if (stats?.isFile() && this.#matcher.takes(rel)) {
      const now = this.#now();
      if (seen.stamp !== stampOf(stats) || seen.since > now)
        this.#arrivals.set(rel, { stamp: stampOf(stats), since: now });
      else if (now - seen.since >= SETTLE_MS && this.#arrivals.delete(rel)) slice.files.push({ rel, stats });
      return;
    }
    this.#arrivals.delete(rel);
    if (own?.isDirectory() && this.#matcher.enters(rel)) slice.folders.push(rel);
    if (own) return;
    this.#watchers.get(rel)?.close();
    this.#watchers.delete(rel);
  }
}
