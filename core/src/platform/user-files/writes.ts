// The calls with which a result is written on a user's drive. Like those of user-files.ts, none can hold this process.
import { codeOf } from '../../contract/index.ts';
import { platform } from '../current.ts';
import { monitorMount, route, UNTIL_IT_ANSWERS, type Patience } from './user-files.ts';

/** Makes the folders above it too. */
export async function makeFolder(path: string, mode: number): Promise<void> {
  await route('makeFolder', path, [mode]);
}

/** Removes a folder with all that is in it. Returns whether it was there. */
export async function removeFolder(path: string, patience?: Patience): Promise<boolean> {
  return (await monitorMount(path, route('removeFolder', path, [], patience))).value;
}

/** `mode` is for a file that is not there yet. */
export async function appendToFile(path: string, bytes: Buffer, mode: number): Promise<void> {
  await monitorMount(path, route('append', path, [bytes.toString('base64'), mode]));
}

/** Gives an existing file a new text, whole and flushed or not at all. */
export async function rewriteFile(path: string, text: string): Promise<void> {
  await monitorMount(path, route('rewrite', path, [text]));
}

export async function changeMode(path: string, mode: number): Promise<void> {
  await route('chmod', path, [mode], UNTIL_IT_ANSWERS);
}

/** Both paths must be on one drive. It replaces what is at `to` in one step. */
export async function renameFile(from: string, to: string): Promise<void> {
  await route('rename', from, [to], UNTIL_IT_ANSWERS);
}

/** What a file system answers that cannot flush a folder, and what Windows answers for a file that is read-only or in use. */
const CANNOT_FLUSH = new Set<unknown>(['EINVAL', 'ENOTSUP', 'ENOSYS', 'EISDIR', 'EPERM', 'EACCES', 'EBUSY']);

/** fsync of a file or folder. It does nothing where the system cannot flush such a thing. */
export async function flushIfPossible(path: string, patience = UNTIL_IT_ANSWERS): Promise<void> {
  const flags = platform.flushFileSystem ? 'r' : 'r+';
  await monitorMount(path, route('flush', path, [flags], patience)).catch((error: unknown) => {
    if (!CANNOT_FLUSH.has(codeOf(error))) throw error;
  });
}
