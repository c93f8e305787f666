import { isUtf8 } from 'node:buffer';
import { Readable } from 'node:stream';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codeOf, formatBytes, LIMITS, LullError, messageOf } from '../contract/index.ts';
import { HungMountError } from '../platform/user-files/hung-mounts.ts';
import { readFileStart, type Patience } from '../platform/user-files/user-files.ts';

export function refuseUnreadable(what: string, error: unknown): never {
  if (error instanceof HungMountError || error instanceof LullError) throw error;
  const cause =
    { ENOENT: 'it does not exist', EISDIR: 'it is a folder' }[codeOf(error) ?? ''] ?? messageOf(error);
  throw new LullError('invalid', `${what} cannot be read: ${cause}.`, 'Check its path and permissions.');
}

export const decode = (bytes: Buffer): string =>
  legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');

/** Decodes by the byte-order mark (UTF-8 or UTF-16) if there is one, else as UTF-8 if valid, else as Windows-1252. */
export async function readText(what: string, open: () => Readable | Promise<Readable>): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of await open()) {
      chunks.push(chunk as Buffer);
      if ((length += (chunk as Buffer).length) > LIMITS.fileBytes) break;
    }
  } catch (error) {
    refuseUnreadable(what, error);
  }
  if (length > LIMITS.fileBytes) {
    const hint = 'Check that it is the right file, or split it.';
    throw new LullError('invalid', `${what} is larger than ${formatBytes(LIMITS.fileBytes)}.`, hint);
  }
  const text = decode(Buffer.concat(chunks));
  if (text.includes('\0')) throw new LullError('invalid', `${what} is not text.`, 'Save it as UTF-8.');
  return text.replace(/\r\n?/g, '\n');
}

/** Reads only a regular file, since a pipe or a device could block the engine. */
export function readTextFile(what: string, path: string, patience?: Patience): Promise<string> {
  return readText(`${what} ${path}`, async () =>
    Readable.from([await readFileStart(path, LIMITS.fileBytes + 1, patience)]),
  );
}
