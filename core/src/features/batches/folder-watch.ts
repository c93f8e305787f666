import { basename, posix } from 'node:path';
import { SECOND } from '../../contract/index.ts';
import { stampOf } from '../../platform/file-stamp.ts';
import { HungMountError } from '../../platform/user-files/hung-mounts.ts';
import type { WatchEvent } from '../../platform/user-files/operations.ts';
import { BRIEFLY, watchFolder } from '../../platform/user-files/user-files.ts';
import { listPaths, type FoundFile, type FolderChunk } from './listing.ts';
import { pathOf, type Matcher } from './matcher.ts';

/** A file gets a job once it has not changed for this long. */
export const STABLE_AFTER_MS = 3 * SECOND;

const MAX_WATCHERS = 4000;
const MAX_ARRIVALS = 20_000;
const CHECKED_AT_ONCE = 100;

const parentOf = (rel: string): string => (rel.includes('/') ? posix.dirname(rel) : '');

/**
 * Watches one batch's folder, and reports each new file once it has stopped changing. It watches folders only, because
 * chokidar and Node's recursive watch keep a record of every file, which is too much memory for 100,000 files.
 */
export class FolderWatch {
  /** Events may have been lost, so the folder must be scanned again. */
  missedEvents = false;
  /** The folder itself has been moved or deleted, and another may be about to take its place. */
  rootMoved = false;
  readonly matcher: Matcher;
  readonly #now: () => number;
  readonly #onArrival: () => void;
  /** For each folder, the function that stops its watcher. */
  readonly #watchers = new Map<string, () => void>();
  readonly #arrivals = new Map<string, { stamp: string | null; since: number }>();
  /** The files that are too young for the batch, with the time at which each is old enough. */
  readonly #young = new Map<string, { stamp: string; until: number }>();
  #isClosed = false;

  constructor(matcher: Matcher, now: () => number, onArrival: () => void) {
    this.matcher = matcher;
    this.#now = now;
    this.#onArrival = onArrival;
  }

  get hasArrivals(): boolean {
    return this.#arrivals.size > 0;
  }

  /** When the next of the young files is old enough. Infinity if there is none. */
  get nextRipeAt(): number {
    return [...this.#young.values()].reduce((first, { until }) => Math.min(first, until), Infinity);
  }

  /** Replaces any earlier watcher of the folder, which is useless if the folder was deleted and created again. */
  async addFolder(folder: string): Promise<void> {
    let stop: (() => void) | undefined;
    try {
      if (!this.#watchers.has(folder) && this.#watchers.size >= MAX_WATCHERS)
        throw new Error('too many folders');
      stop = await watchFolder(pathOf(this.matcher, folder), BRIEFLY, (event) =>
        this.#onEvent(folder, event),
      );
    } catch (error) {
      // The scan comes back to a folder on a hung mount by itself.
      this.missedEvents ||= !(error instanceof HungMountError);
    }
    this.#unwatch(folder);
    if (this.#isClosed) stop?.();
    else if (stop) this.#watchers.set(folder, stop);
  }

  /** Withholds a file until a later check finds it unchanged. */
  hold({ rel, stats }: FoundFile): void {
    if (!this.#arrivals.has(rel)) this.#recordArrival(rel, stampOf(stats));
  }

  /** Withholds a file until a check at or after this time. */
  holdUntil({ rel, stats }: FoundFile, until: number): void {
    if (this.#young.size >= MAX_ARRIVALS && !this.#young.has(rel)) this.missedEvents = true;
    else this.#young.set(rel, { stamp: stampOf(stats), until });
    this.#onArrival();
  }

  /** Checks the new entries, and yields the files that have stopped changing, the new folders and what has gone. */
  async *checkArrivals(): AsyncGenerator<FolderChunk & { gone: string[] }> {
    for (const [rel, { stamp, until }] of this.#young) {
      if (until > this.#now()) continue;
      this.#young.delete(rel);
      if (!this.#arrivals.has(rel)) this.#arrivals.set(rel, { stamp, since: this.#now() - STABLE_AFTER_MS });
    }
    const names = [...this.#arrivals.keys()];
    for (let from = 0; from < names.length; from += CHECKED_AT_ONCE) {
      const rels = names.slice(from, from + CHECKED_AT_ONCE);
      const before = new Map(rels.map((rel) => [rel, this.#arrivals.get(rel)]));
      const chunk = await listPaths(this.matcher, rels);
      // An entry that had another event meanwhile is left for the next check.
      const checked = new Set(rels.filter((rel) => this.#arrivals.get(rel) === before.get(rel)));
      const files = chunk.files.filter((file) => checked.delete(file.rel) && this.#isStable(file));
      for (const rel of checked) this.#arrivals.delete(rel);
      for (const rel of chunk.gone) if (checked.has(rel) && this.#watchers.has(rel)) this.#unwatchTree(rel);
      // The scan knows how to wait for a mount, and says that it does.
      const folders = chunk.hungMount === null ? chunk.folders : [...chunk.folders, ...rels.map(parentOf)];
      if (files.length + folders.length + chunk.problems.length + chunk.gone.length > 0)
        yield { ...chunk, files, folders };
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const folder of this.#watchers.keys()) this.#unwatch(folder);
  }

  #unwatch(folder: string): void {
    this.#watchers.get(folder)?.();
    this.#watchers.delete(folder);
  }

  /** The watchers of a renamed folder's subfolders would go on reporting under the old name. */
  #unwatchTree(top: string): void {
    for (const folder of this.#watchers.keys()) if (`${folder}/`.startsWith(`${top}/`)) this.#unwatch(folder);
  }

  #onEvent(folder: string, event: WatchEvent): void {
    if (event.type === 'failed' || event.name === null) return void (this.missedEvents = true);
    if (folder === '' && event.name === basename(this.matcher.folder)) this.rootMoved = true;
    this.#recordArrival(folder ? `${folder}/${event.name}` : event.name, null);
  }

  #recordArrival(rel: string, stamp: string | null): void {
    if (this.#arrivals.size >= MAX_ARRIVALS && !this.#arrivals.has(rel)) this.missedEvents = true;
    else this.#arrivals.set(rel, { stamp, since: this.#now() });
    this.#onArrival();
  }

  /** A file that is stable stops being an arrival. */
  #isStable({ rel, stats }: FoundFile): boolean {
    const [seen, stamp, now] = [this.#arrivals.get(rel), stampOf(stats), this.#now()];
    if (seen?.stamp === stamp && seen.since <= now)
      return now - seen.since >= STABLE_AFTER_MS && this.#arrivals.delete(rel);
    this.#arrivals.set(rel, { stamp, since: now });
    return false;
  }
}
