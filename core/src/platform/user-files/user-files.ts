// Every call on a path that a user gave goes through here. On a disk that Lull itself depends on, it is an ordinary
// call. On any other mount a helper process makes it, and it rejects with a HungMountError if the mount stays silent.
import { constants, statSync } from 'node:fs';
import { codeOf } from '../../contract/index.ts';
import { platform } from '../current.ts';
import { unlessUnreadable } from './hung-mounts.ts';
import { HUNG_AFTER_MS, MountCaller } from './mount-caller.ts';
import {
  runOperation,
  typeOf,
  watchListeners,
  type ArgumentsOf,
  type EntryType,
  type FileFacts,
  type FolderEntry,
  type Operation,
  type ResultOf,
  type WatchEvent,
} from './operations.ts';
import { findMountSync, startOf, type MountEntry } from './walk.ts';

export interface Patience {
  /** How long the mount may have been silent before the call gives up. Infinity waits until it answers. */
  patienceMs?: number;
}

/** Enough for a disk to spin up. */
const DEFAULT_PATIENCE_MS = 20_000;
/** For a caller that can wait for the mount and try again, or do without the answer. */
export const BRIEFLY: Patience = { patienceMs: HUNG_AFTER_MS };
export const UNTIL_IT_ANSWERS: Patience = { patienceMs: Infinity };

let lastHandle = 0;

const locate = (path: string, followsLast = true): MountEntry | null =>
  findMountSync(startOf(path), followsLast, platform.readMounts());

/** The first mount on the way to a path that can hang. With null, any call on the path is safe, even a blocking one. */
export const mountThatCanHang = (path: string): string | null => locate(path)?.folder ?? null;

/** For a caller that cannot wait: what is at a local path, or `unknown` on a mount that can hang. Throws as `stat` does. */
export function typeIfLocal(path: string): EntryType | 'missing' | 'unknown' {
  if (mountThatCanHang(path) !== null) return 'unknown';
  const found = statSync(path, { throwIfNoEntry: false });
  return found ? typeOf(found) : 'missing';
}

interface Answered<Value> {
  value: Value;
  /** Null for a local path. */
  by: { caller: MountCaller; at: MountEntry } | null;
}

export async function route<Name extends Operation>(
  operation: Name,
  path: string,
  args: ArgumentsOf<Name>,
  { patienceMs = DEFAULT_PATIENCE_MS }: Patience = {},
): Promise<Answered<ResultOf<Name>>> {
  for (let at = locate(path, operation !== 'lstat'); at;) {
    const caller = MountCaller.of(at);
    const answer = await caller.call({ operation, at, args }, patienceMs);
    if (answer === null) at = locate(path, operation !== 'lstat');
    else if ('elsewhere' in answer) at = answer.elsewhere;
    else if ('error' in answer) throw Object.assign(new Error(answer.error.message), answer.error);
    else return { value: answer.value as ResultOf<Name>, by: { caller, at } };
  }
  return { value: (await runOperation(operation, path, args)) as ResultOf<Name>, by: null };
}

export async function lstatPath(path: string, patience?: Patience): Promise<FileFacts> {
  return (await route('lstat', path, [], patience)).value;
}

export async function statPath(path: string, patience?: Patience): Promise<FileFacts> {
  // Looking at the last name first keeps a file that is not in the system's cache off this thread.
  const found = await lstatPath(path, patience);
  return found.type === 'link' ? (await route('stat', path, [], patience)).value : found;
}

/** Null if nothing is there. */
export function statIfThere(path: string, patience?: Patience): Promise<FileFacts | null> {
  return statPath(path, patience).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw error;
  });
}

export async function realPath(path: string, patience?: Patience): Promise<string> {
  return (await route('realpath', path, [], patience)).value;
}

const ACCESS = { read: constants.R_OK, write: constants.W_OK, execute: constants.X_OK };

/** Rejects as the system does unless this user may use the path in that way. */
export async function checkAccess(
  path: string,
  use: keyof typeof ACCESS,
  patience?: Patience,
): Promise<void> {
  await route('access', path, [ACCESS[use]], patience);
}

/** The first `maxBytes` of a regular file. It refuses a pipe or a device, which might never end. */
export function readFileStart(path: string, maxBytes: number, patience?: Patience): Promise<Buffer> {
  return readFilePart(path, 0, maxBytes, patience);
}

export async function readFilePart(
  path: string,
  start: number,
  maxBytes: number,
  patience?: Patience,
): Promise<Buffer> {
  return Buffer.from((await route('read', path, [maxBytes, start], patience)).value, 'base64');
}

function closeHandle(handle: number, by: Answered<unknown>['by']): void {
  by?.caller.handles.delete(handle);
  if (by) watchListeners.delete(handle);
  const closing = by
    ? by.caller.call({ operation: 'close', at: by.at, args: [handle] }, Infinity)
    : runOperation('close', '', [handle]);
  closing.catch(() => {});
}

/** A folder's entries, in the system's order. It holds only a few hundred at a time. */
export async function* readFolder(path: string, patience: Patience = {}): AsyncGenerator<FolderEntry> {
  const handle = ++lastHandle;
  const { by } = await route('openFolder', path, [handle], patience);
  by?.caller.handles.add(handle);
  async function readMore(): Promise<FolderEntry[]> {
    if (!by) return (await runOperation('readFolder', path, [handle])) as FolderEntry[];
    const request = { operation: 'readFolder' as const, at: by.at, args: [handle] };
    const answer = await by.caller.call(request, patience.patienceMs ?? DEFAULT_PATIENCE_MS);
    if (answer && 'value' in answer) return answer.value as FolderEntry[];
    const error = answer && 'error' in answer ? answer.error : { message: `${by.at.folder} was unmounted` };
    throw Object.assign(new Error(error.message), error);
  }
  try {
    for (let entries; (entries = await readMore()).length > 0;) yield* entries;
  } finally {
    closeHandle(handle, by);
  }
}

/** Reports changes as `fs.watch` does, until the returned function is called. */
export async function watchFolder(
  path: string,
  { recursive = false, ...patience }: Patience & { recursive?: boolean },
  onEvent: (event: WatchEvent) => void,
): Promise<() => void> {
  const handle = ++lastHandle;
  watchListeners.set(handle, onEvent);
  try {
    const { by } = await route('watch', path, [handle, recursive], patience);
    by?.caller.handles.add(handle);
    return () => closeHandle(handle, by);
  } catch (error) {
    watchListeners.delete(handle);
    throw error;
  }
}

/** Asks the path's own file system, past any cache, and fails as `statfs` does. */
export async function statMount(path: string, patience?: Patience): Promise<void> {
  await route('statfs', path, [], patience);
}

/** The bytes that a user who is not root may still write on the path's file system. */
export async function readFreeBytes(path: string, patience?: Patience): Promise<number> {
  return (await route('statfs', path, [], patience)).value;
}

/** Resolves if the path's mount answers now, and not only from its cache. The path need not exist. */
export async function pingMount(path: string, patience?: Patience): Promise<void> {
  const mount = mountThatCanHang(path);
  if (mount === null) return;
  // A cache can also say that a path is missing.
  if ((await unlessUnreadable(statMount(path, patience))) === null)
    await unlessUnreadable(statMount(mount, patience));
}

/** Waits for slow work on some paths, such as a child process. A mount that hangs meanwhile is listed as hung. */
export async function monitorMount<Value>(
  paths: string | string[] | (() => string[]),
  work: Promise<Value>,
): Promise<Value> {
  const ping = (path: string): void => void pingMount(path, BRIEFLY).catch(() => {});
  const timer = setInterval(
    () => (typeof paths === 'function' ? paths() : [paths].flat()).forEach(ping),
    HUNG_AFTER_MS,
  ).unref();
  return work.finally(() => clearInterval(timer));
}

/** fsync of a file or folder, however long it takes. Windows flushes only a file that is opened with `r+`. */
export async function flushPath(path: string, flags: 'r' | 'r+' = 'r'): Promise<void> {
  await monitorMount(path, route('flush', path, [flags], UNTIL_IT_ANSWERS));
}

/** Replaces the file at `path` with a copy of one of Lull's own, whole and flushed or not at all. */
export async function replaceWithCopy(path: string, ownFile: string): Promise<void> {
  await monitorMount(path, route('replace', path, [ownFile]));
}

/** Copies the file at `path` to a new file in Lull's own folder. */
export async function copyToOwnFile(path: string, ownFile: string): Promise<void> {
  await monitorMount(path, route('copyTo', path, [ownFile]));
}
