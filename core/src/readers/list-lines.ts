import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { formatBytes, formatCount, LIMITS, LullError, type ListLine } from '../contract/index.ts';
import { isUnchanged, stampOf } from '../platform/file-stamp.ts';
import { readFilePart, statPath } from '../platform/user-files/user-files.ts';
import { decode, refuseUnreadable } from './text-file.ts';

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** A piece ends at whichever comes first, so that one takes little time and memory to store. */
const LINES_IN_A_PIECE = 2000;
const CHARACTERS_IN_A_PIECE = 250_000;
const READ_AT_ONCE = 65_536;
const LONGEST_MARK = 3;
const MOST_BYTES_FOR_A_CHARACTER = 3;

/** Drops a byte-order mark, and turns UTF-16 into UTF-8. Other bytes pass as they are. */
async function* withoutMark(what: string, chunks: Chunks): AsyncGenerator<Buffer> {
  let start = Buffer.alloc(0);
  let length = 0;
  let convert: ((chunk?: Buffer) => Buffer) | undefined;
  const begin = (): Buffer => {
    const encoding = getBOMEncoding(start);
    if (encoding === null || encoding === 'utf-8') {
      convert = (chunk = Buffer.alloc(0)) => chunk;
      return start.subarray(encoding ? LONGEST_MARK : 0);
    }
    const decoder = new TextDecoder(encoding);
    convert = (chunk) => Buffer.from(decoder.decode(chunk, { stream: chunk !== undefined }));
    return convert(start);
  };
  try {
    for await (const chunk of chunks) {
      if ((length += chunk.length) > LIMITS.listBytes)
        throw new LullError(
          'invalid',
          `${what} is larger than ${formatBytes(LIMITS.listBytes)}.`,
          'Split it.',
        );
      if (convert) yield convert(chunk);
      else if ((start = Buffer.concat([start, chunk])).length >= LONGEST_MARK) yield begin();
    }
  } catch (error) {
    refuseUnreadable(what, error);
  }
  if (!convert) yield begin();
  if (convert) yield convert();
}

function refuseLongLine(what: string, number: number): never {
  const message = `${what} has more than ${formatCount(LIMITS.lineLength)} characters in line ${formatCount(number)}.`;
  throw new LullError('invalid', message, 'Check that it is a list, and how its lines are separated.');
}

function refuseNul(what: string, number: number): never {
  const message = `${what} has a NUL in line ${formatCount(number)}.`;
  throw new LullError(
    'invalid',
    message,
    'If a NUL ends each line, split it at NUL. Otherwise save it as UTF-8.',
  );
}

/**
 * Splits a list into its lines that are not empty, a few at a time and in little memory. It decodes as `readText` does,
 * but line by line, so that one stray byte changes no other line. A list past a limit is refused as soon as that shows.
 */
export async function* readLines(what: string, chunks: Chunks, zero = false): AsyncGenerator<ListLine[]> {
  let piece: ListLine[] = [];
  let [characters, number] = [0, 0];
  /** `raw` has one character for each byte. */
  function add(raw: string): void {
    if (++number > LIMITS.listLines)
      throw new LullError(
        'invalid',
        `${what} has more than ${formatCount(LIMITS.listLines)} lines.`,
        'Split it.',
      );
    if (raw === '') return;
    if (raw.includes('\0')) refuseNul(what, number);
    const bytes = /[\x80-\xff]/.test(raw) ? Buffer.from(raw, 'latin1') : null;
    const legacy = bytes !== null && !isUtf8(bytes);
    const text = legacy ? decode(bytes) : (bytes?.toString() ?? raw);
    if (text.length > LIMITS.lineLength) refuseLongLine(what, number);
    piece.push(legacy ? { number, text, legacy } : { number, text });
    characters += text.length;
  }

  let rest = '';
  let endedInCr = false;
  for await (const chunk of withoutMark(what, chunks)) {
    if (chunk.length === 0) continue;
    const text = rest + chunk.toString('latin1', endedInCr && chunk[0] === 10 ? 1 : 0);
    endedInCr = !zero && chunk.at(-1) === 13;
    const raws = text.split(zero ? '\0' : /\r\n?|\n/);
    rest = raws.pop() ?? '';
    for (const raw of raws) {
      add(raw);
      if (piece.length < LINES_IN_A_PIECE && characters < CHARACTERS_IN_A_PIECE) continue;
      yield piece;
      [piece, characters] = [[], 0];
    }
    if (rest.includes('\0')) refuseNul(what, number + 1);
    if (rest.length > LIMITS.lineLength * MOST_BYTES_FOR_A_CHARACTER) refuseLongLine(what, number + 1);
  }
  if (rest !== '') add(rest);
  if (piece.length > 0) yield piece;
}

/** A file that is written meanwhile may be read as half a list, or end in half a line. */
async function* readSteadyFile(path: string): AsyncGenerator<Buffer> {
  const before = await statPath(path);
  if (before.type === 'folder') throw new Error('it is a folder');
  for (let at = 0, chunk; (chunk = await readFilePart(path, at, READ_AT_ONCE)).length > 0; at += chunk.length)
    yield chunk;
  if (isUnchanged(stampOf(before), stampOf(await statPath(path)))) return;
  const message = `The list ${path} changed while it was being read.`;
  throw new LullError('conflict', message, 'Try again once it is whole.');
}

/** Reads only a regular file, since a pipe or a device could block the engine. */
export const readListFile = (path: string, zero?: boolean): AsyncGenerator<ListLine[]> =>
  readLines(`The list ${path}`, readSteadyFile(path), zero);

export function readListText(text: string, zero?: boolean): AsyncGenerator<ListLine[]> {
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / READ_AT_ONCE) }, (_, index) =>
    bytes.subarray(index * READ_AT_ONCE, (index + 1) * READ_AT_ONCE),
  );
  return readLines('The list', chunks, zero);
}
