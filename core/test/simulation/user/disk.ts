import { EventEmitter } from 'node:events';
import { existsSync, mkdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Scenario } from '../common/scenario.ts';

export interface Folder {
  id: number;
  path: string;
}

export interface UserFile {
  id: number;
  folder: Folder;
  rel: string;
  /** Goes up with each write. */
  version: number;
}

interface Watcher {
  inode: number;
  name: string;
  listener: (event: string, name: string) => void;
}

export const pathOf = ({ folder, rel }: UserFile): string => join(folder.path, rel);

/** The user's folders and files. They are real, but their times and their change events follow the fake clock. */
export class Disk {
  readonly folders: Folder[] = [];
  readonly files = new Set<UserFile>();
  readonly #root: string;
  readonly #scenario: Scenario;
  readonly #changedAt = new Map<number, number>();
  readonly #watchers = new Set<Watcher>();

  constructor(scenario: Scenario, root: string) {
    [this.#scenario, this.#root] = [scenario, root];
  }

  folder(id: number): Folder {
    const folder = this.folders.find((each) => each.id === id);
    if (!folder) throw new Error(`There is no folder ${id}.`);
    return folder;
  }

  filesIn(folderId: number): UserFile[] {
    return [...this.files].filter(({ folder }) => folder.id === folderId);
  }

  fileAt(path: string): UserFile | undefined {
    return [...this.files].find((file) => pathOf(file) === path);
  }

  addFolder(): Folder {
    const id = this.#scenario.serial();
    const folder = { id, path: join(this.#root, `folder-${id}`) };
    mkdirSync(folder.path, { recursive: true });
    this.folders.push(folder);
    return folder;
  }

  add(folder: Folder, rel: string): void {
    const file = { id: this.#scenario.serial(), folder, rel, version: 0 };
    this.#makeParent(pathOf(file));
    this.files.add(file);
    this.write(file);
  }

  write(file: UserFile): void {
    const [path, seconds] = [pathOf(file), this.#scenario.now / 1000];
    this.#scenario.trace.note(`${path} is written, as version ${++file.version} of file ${file.id}`);
    writeFileSync(path, 'x'.repeat(file.version));
    utimesSync(path, seconds, seconds);
    this.#changed(path);
  }

  remove(file: UserFile): void {
    this.#scenario.trace.note(`${pathOf(file)} is deleted`);
    this.files.delete(file);
    rmSync(pathOf(file));
    this.#notify(pathOf(file));
  }

  /** Moves a file or a subfolder within its folder. */
  move(folder: Folder, from: string, to: string): void {
    this.#rename(join(folder.path, from), join(folder.path, to));
    for (const file of this.filesIn(folder.id))
      if (file.rel === from || file.rel.startsWith(`${from}/`)) file.rel = to + file.rel.slice(from.length);
  }

  moveFolder(folder: Folder, to: string): void {
    const { ino } = statSync(folder.path);
    this.#rename(folder.path, to);
    folder.path = to;
    for (const { inode, name, listener } of this.#watchers) if (inode === ino) listener('rename', name);
  }

  /** No call can set a file's change time, so it is replaced in what `stat` returns. */
  withChangeTime<Found extends { ino: number | bigint } | undefined>(stats: Found): Found {
    const ctimeMs = stats && this.#changedAt.get(Number(stats.ino));
    return stats && ctimeMs !== undefined ? Object.assign(stats, { ctimeMs }) : stats;
  }

  /** Stands in for `fs.watch`. Like inotify, a watcher follows its folder when that is moved. */
  watch = (path: string, _options: unknown, listener: Watcher['listener']): EventEmitter => {
    const watcher = { inode: statSync(path).ino, name: basename(path), listener };
    this.#watchers.add(watcher);
    return Object.assign(new EventEmitter(), { close: () => this.#watchers.delete(watcher) });
  };

  closeWatchers(): void {
    this.#watchers.clear();
  }

  #rename(from: string, to: string): void {
    this.#scenario.trace.note(`${from} is moved to ${to}`);
    this.#makeParent(to);
    renameSync(from, to);
    this.#notify(from);
    this.#changed(to);
  }

  #makeParent(path: string): void {
    if (existsSync(dirname(path))) return;
    mkdirSync(dirname(path));
    this.#changed(dirname(path));
  }

  #changed(path: string): void {
    this.#changedAt.set(statSync(path).ino, this.#scenario.now);
    this.#notify(path);
  }

  #notify(path: string): void {
    const { ino } = statSync(dirname(path));
    for (const { inode, listener } of this.#watchers) if (inode === ino) listener('rename', basename(path));
  }
}
