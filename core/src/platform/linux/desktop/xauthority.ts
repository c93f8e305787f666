import { readFile } from 'node:fs/promises';

export const COOKIE_NAME = 'MIT-MAGIC-COOKIE-1';
const FAMILIES = { local: 256, any: 65_535 };

/** Each entry is a family, and then an address, a display, a method and its data, each after its length. */
export function findCookies(file: Buffer, displayNumber: string): string[] {
  const cookies: string[] = [];
  for (let offset = 0; offset + 2 <= file.length;) {
    const family = file.readUInt16BE(offset);
    offset += 2;
    const fields: string[] = [];
    while (fields.length < 4 && offset + 2 <= file.length) {
      const start = offset + 2;
      offset = start + file.readUInt16BE(offset);
      if (offset <= file.length) fields.push(file.toString('latin1', start, offset));
    }
    // The address is the host's name at the login, which a new network may have changed since.
    const [, display, method, data] = fields;
    const isForDisplay = Object.values(FAMILIES).includes(family) && (!display || display === displayNumber);
    if (isForDisplay && method === COOKIE_NAME && data) cookies.push(data);
  }
  return cookies;
}

/** The cookies for a local display. The package x11 would look only in the file that this process's environment names. */
export async function readCookies(files: string[], displayNumber: string): Promise<string[]> {
  const contents = await Promise.all(files.map((file) => readFile(file).catch(() => Buffer.alloc(0))));
  return [...new Set(contents.flatMap((content) => findCookies(content, displayNumber)))];
}
