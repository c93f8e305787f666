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

// Some file systems send no watch events, and none reports that a parent folder has moved.
const CHECK_EVERY_MS = 15_000;

/** Returns the device and inode, null if the path does not exist, or undefined if it cannot be checked. */
function identityOf(path: string): string | null | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '') ? null : undefined;
  }
}

/**
 * Detects that a host's open files are no longer the ones at their paths. Writes to a deleted catalog would still
 * succeed, and a deleted lock file would not exclude another host.
 */
export class FolderGuard {
  readonly #home: string;
  readonly #folderFd: number;
  readonly #identities = new Map<string, string>();
  #watcher: FSWatcher | undefined;
  #interval: NodeJS.Timeout | undefined;

  constructor(home: string) {
    this.#home = home;
    this.#folderFd = openSync(home, 'r');
    this.track(home);
  }

  /**
   * Records each file's identity without opening it: closing a descriptor would drop this process's locks on the file.
   */
  track(...paths: string[]): void {
    for (const path of paths) {
      const identity = identityOf(path);
      if (identity) this.#identities.set(path, identity);
    }
  }

  get intact(): boolean {
    return [...this.#identities.keys()].every((path) => this.#isInPlace(path));
  }

  /** Calls `check` whenever a file may have been moved or deleted. */
  watch(check: () => void): void {
    this.#interval = setInterval(check, CHECK_EVERY_MS).unref();
    try {
      this.#watcher = watch(this.#home, { persistent: false }, (event) => event === 'rename' && check());
      this.#watcher.on('error', () => {});
    } catch {
      // The system has no watches left. The interval still detects the change.
    }
  }

  /**
   * Returns null if the catalog is still at its path, and otherwise an error that says what happened. A deleted catalog
   * is still open, so it is copied to the backups first.
   */
  backUpIfLost(catalog: Catalog, now: number): LullError | null {
    const home = this.#home;
    if (this.#isInPlace(catalogFile(home))) return null;
    if (!this.#isInPlace(home) && fstatSync(this.#folderFd).nlink > 0) {
      const hint = 'Nothing in it is lost. Move it back, or give Lull its new path with --home.';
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
    const hint = `Lull saved a copy. To restore it: ${formatCommand(['lull', 'restore', file])}\n${afresh}`;
    return new LullError('damaged', message, hint);
  }

  close(): void {
    clearInterval(this.#interval);
    this.#watcher?.close();
    closeSync(this.#folderFd);
  }

  #isInPlace(path: string): boolean {
    const identity = identityOf(path);
    return identity === undefined || identity === this.#identities.get(path);
  }
}
