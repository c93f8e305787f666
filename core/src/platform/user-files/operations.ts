import { randomBytes } from 'node:crypto';
import {
  constants,
  createReadStream,
  createWriteStream,
  watch,
  type Dir,
  type Dirent,
  type FSWatcher,
  type Stats,
} from 'node:fs';
import {
  access,
  appendFile,
  chmod,
  mkdir,
  lstat,
  open,
  opendir,
  realpath,
  rename,
  rm,
  stat,
  statfs,
  writeFile,
} from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { codeOf } from '../../contract/index.ts';
import { platform } from '../current.ts';

const ENTRIES_PER_READ = 200;

export type EntryType = 'file' | 'folder' | 'link' | 'other';

export interface FolderEntry {
  name: string;
  type: EntryType;
}

export type FileFacts = { type: EntryType } & Pick<
  Stats,
  'size' | 'mtimeMs' | 'ctimeMs' | 'birthtimeMs' | 'ino' | 'dev' | 'mode' | 'nlink'
>;

/** `failed`: the watch has ended, and reports nothing more. */
export type WatchEvent =
  { type: 'rename' | 'change'; name: string | null } | { type: 'failed'; code: string | undefined };

export function typeOf(entry: Stats | Dirent): EntryType {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() ? 'link' : 'other';
}

function factsOf(stats: Stats): FileFacts {
  const { size, mtimeMs, ctimeMs, birthtimeMs, ino, dev, mode, nlink } = stats;
  return { type: typeOf(stats), size, mtimeMs, ctimeMs, birthtimeMs, ino, dev, mode, nlink };
}

/** Without O_NONBLOCK, opening a named pipe waits for its other end. */
const READ_NOW = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0);

const folders = new Map<number, Dir>();
const watchers = new Map<number, FSWatcher>();

async function replaceWhole(path: string, write: (partial: string) => Promise<void>): Promise<void> {
  const partial = join(dirname(path), `.${basename(path)}.${randomBytes(4).toString('hex')}.partial`);
  try {
    await write(partial);
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw error;
  }
  platform.flushFolder(dirname(path));
}

/** Each runs in the caller's process for a local path, and in a helper for any other, so all values are JSON. */
const OPERATIONS = {
  stat: async (path: string) => factsOf(await stat(path)),
  lstat: async (path: string) => factsOf(await lstat(path)),
  realpath: (path: string) => realpath(path),
  access: (path: string, mode: number) => access(path, mode),
  /** Returns the bytes that are free. A share's client cannot answer this from its cache. */
  async statfs(path: string): Promise<number> {
    const { bavail, bsize } = await statfs(path);
    return bavail * bsize;
  },
  /** Returns base64. */
  async read(path: string, maxBytes: number, start: number): Promise<string> {
    const file = await open(path, READ_NOW);
    try {
      if (!(await file.stat()).isFile()) throw new Error('it is not a file');
      const chunks = await file
        .createReadStream({ start, end: start + maxBytes - 1, autoClose: false })
        .toArray();
      return Buffer.concat(chunks as Buffer[]).toString('base64');
    } finally {
      await file.close();
    }
  },
  async flush(path: string, flags: 'r' | 'r+'): Promise<void> {
    const file = await open(path, flags === 'r' ? READ_NOW : flags);
    await file.sync().finally(() => file.close());
  },
  /** Gives `path` the content of `source`, whole and flushed or not at all. */
  replace: (path: string, source: string) =>
    // copyFile also sets the mode, which many shares refuse.
    replaceWhole(path, (partial) =>
      pipeline(createReadStream(source), createWriteStream(partial, { mode: 0o600, flush: true })),
    ),
  /** Gives an existing file a new text in the same way. A link stays a link, and the mode is kept. */
  async rewrite(path: string, text: string): Promise<void> {
    const file = await realpath(path);
    await access(file, constants.W_OK);
    const mode = (await stat(file)).mode & 0o777;
    await replaceWhole(file, async (partial) => {
      await writeFile(partial, text, { mode, flush: true });
      // The umask may have narrowed it.
      await chmod(partial, mode).catch(() => {});
    });
  },
  copyTo: (path: string, target: string) =>
    pipeline(createReadStream(path), createWriteStream(target, { mode: 0o600 })),
  makeFolder: (path: string, mode: number) => mkdir(path, { recursive: true, mode }),
  async removeFolder(path: string): Promise<boolean> {
    try {
      await lstat(path);
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return false;
      throw error;
    }
    await rm(path, { recursive: true, force: true });
    return true;
  },
  /** Takes base64. */
  append: (path: string, bytes: string, mode: number) =>
    appendFile(path, bytes, { encoding: 'base64', mode }),
  chmod: (path: string, mode: number) => chmod(path, mode),
  rename: (path: string, to: string) => rename(path, to),
  async openFolder(path: string, handle: number): Promise<void> {
    folders.set(handle, await opendir(path, { bufferSize: ENTRIES_PER_READ }));
  },
  async readFolder(_path: string, handle: number): Promise<FolderEntry[]> {
    const folder = folders.get(handle);
    if (!folder) throw new Error('The folder was closed while it was being read');
    const entries: FolderEntry[] = [];
    for (let entry; entries.length < ENTRIES_PER_READ && (entry = await folder.read());)
      entries.push({ name: entry.name, type: typeOf(entry) });
    return entries;
  },
  async watch(path: string, handle: number, recursive: boolean): Promise<void> {
    const watcher = watch(path, { recursive, persistent: false }, (type, name) =>
      watchListeners.get(handle)?.({ type, name }),
    );
    watcher.on('error', ({ code }: NodeJS.ErrnoException) =>
      watchListeners.get(handle)?.({ type: 'failed', code }),
    );
    watchers.set(handle, watcher);
  },
  async close(_path: string, handle: number): Promise<void> {
    const opened = folders.get(handle) ?? watchers.get(handle);
    for (const table of [folders, watchers, watchListeners]) table.delete(handle);
    await opened?.close();
  },
};

export const watchListeners = new Map<number, (event: WatchEvent) => void>();

export type Operation = keyof typeof OPERATIONS;
export type ArgumentsOf<Name extends Operation> =
  Parameters<(typeof OPERATIONS)[Name]> extends [string, ...infer Rest] ? Rest : never;
export type ResultOf<Name extends Operation> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>;

/** These may take minutes on a sound disk, so waiting for one does not show that its mount hangs. */
export const isLengthy = (name: Operation): boolean =>
  ['flush', 'replace', 'rewrite', 'copyTo', 'removeFolder', 'append'].includes(name);

export function runOperation(name: Operation, path: string, args: unknown[]): Promise<unknown> {
  return (OPERATIONS[name] as (path: string, ...args: unknown[]) => Promise<unknown>)(path, ...args);
}
