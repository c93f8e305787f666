import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codeOf, LullError, messageOf } from '../contract/errors.ts';

const MAX_BYTES = 1_000_000;

/** Reads text as editors save it: UTF-8 or UTF-16 by its byte-order mark, else UTF-8 or Windows-1252. */
export async function readText(what: string, open: () => Readable | Promise<Readable>): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    let length = 0;
    for await (const chunk of await open()) {
      chunks.push(chunk as Buffer);
      if ((length += (chunk as Buffer).length) > MAX_BYTES) throw new Error('it is larger than 1 MB');
    }
  } catch (error) {
    const cause =
      { ENOENT: 'it does not exist', EISDIR: 'it is a folder' }[codeOf(error) ?? ''] ?? messageOf(error);
    throw new LullError('invalid', `${what} cannot be read: ${cause}.`, 'Check its path and permissions.');
  }
  const bytes = Buffer.concat(chunks);
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
  if (text.includes('\0')) throw new LullError('invalid', `${what} is not text.`, 'Save it as UTF-8.');
  return text.replace(/\r\n?/g, '\n');
}

/** For the engine, which must not wait on a pipe or a device. */
export function readTextFile(what: string, path: string): Promise<string> {
  return readText(`${what} ${path}`, async () => {
    if (!(await stat(path)).isFile()) throw new Error('it is not a file');
    return createReadStream(path);
  });
}
