import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  statSync,
  watch,
  writeFileSync,
  type FSWatcher,
} from 'node:fs';
import { join } from 'node:path';
import { backupFolder, backupName, catalogFile } from '../catalog/backup-files.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { renameDurably } from '../catalog/copying.ts';
import { codeOf, formatCommand, LullError, messageOf } from '../contract/index.ts';

// Some file systems tell a watcher nothing, and none tells it that a folder further up has moved.
const LOOK_EVERY_MS = 15_000;

/** Null when nothing is there, and undefined when that cannot be told. */
function identify(path: string): string | null | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '') ? null : undefined;
  }
}

/**
 * Notices when the files that a host holds are no longer the ones at their paths. Writing to a deleted catalog
 * succeeds, and a deleted lock keeps nobody out.
 */
export class FolderGuard {
  readonly #home: string;
  readonly #folderFd: number;
  readonly #held = new Map<string, string>();
  #watcher: FSWatcher | undefined;
  #interval: NodeJS.Timeout | undefined;

  constructor(home: string) {
    this.#home = home;
    this.#folderFd = openSync(home, 'r');
    this.hold(home);
  }

  /** Only looks at the files: closing one that it had opened would drop this process's locks on it. */
  hold(...paths: string[]): void {
    for (const path of paths) {
      const identity = identify(path);
      if (identity) this.#held.set(path, identity);
    }
  }

  get intact(): boolean {
    return [...this.#held.keys()].every((path) => this.#isInPlace(path));
  }

  /** Calls `look` whenever something may have happened. */
  watch(look: () => void): void {
    this.#interval = setInterval(look, LOOK_EVERY_MS).unref();
    try {
      this.#watcher = watch(this.#home, { persistent: false }, (event) => event === 'rename' && look());
      this.#watcher.on('error', () => {});
    } catch {
      // The system has no watches left, so the interval must do.
    }
  }

  /** Null while the catalog is in its place. One that was deleted is saved among the backups, as it is still open. */
  salvage(catalog: Catalog, now: number): LullError | null {
    const home = this.#home;
    if (this.#isInPlace(catalogFile(home))) return null;
    if (!this.#isInPlace(home) && fstatSync(this.#folderFd).nlink > 0) {
      const hint = 'Nothing in it is lost. Move it back, or start Lull with --home and its new place.';
      return new LullError('unavailable', `The data folder ${home} was moved while Lull ran.`, hint);
    }

    const message = `The catalog ${catalogFile(home)} was deleted or replaced while Lull ran.`;
    const afresh = 'Or to start afresh: lull restore --empty';
    const file = join(backupFolder(home), backupName(now));
    try {
      mkdirSync(backupFolder(home), { recursive: true, mode: 0o700 });
      writeFileSync(`${file}.partial`, '', { mode: 0o600 });
      catalog.db.prepare('VACUUM INTO ?').run(`${file}.partial`);
      renameDurably(`${file}.partial`, file);
    } catch (error) {
      const hint = `It could not be saved (${messageOf(error)}). To restore a backup: lull restore FILE\n${afresh}`;
      return new LullError('damaged', message, hint);
    }
    const hint = `Lull has saved what it held. To restore that: ${formatCommand(['lull', 'restore', file])}\n${afresh}`;
    return new LullError('damaged', message, hint);
  }

  close(): void {
    clearInterval(this.#interval);
    this.#watcher?.close();
    closeSync(this.#folderFd);
  }

  #isInPlace(path: string): boolean {
    const identity = identify(path);
    return identity === undefined || identity === this.#held.get(path);
  }
}
