import type { IncomingMessage } from 'node:http';
import { pipeline, Readable, type Transform } from 'node:stream';
import { TextDecoder as NodeDecoder } from 'node:util';
import zlib from 'node:zlib';
import { TextDecoder as SingleByteDecoder } from '@exodus/bytes/encoding-lite.js';
import { codeOf, tryOr } from '../../contract/index.ts';
import { UnusableAnswer } from './exchange.ts';

type Chunks = AsyncIterable<Buffer>;

const MAX_CODINGS = 5;
const TEXT_TYPE = /^\s*(text\/|[^;]*(json|xml|javascript|yaml|urlencoded))/i;

const DECOMPRESSORS = new Map<string, (firstByte: number) => Transform>([
  ['gzip', () => zlib.createGunzip()],
  ['x-gzip', () => zlib.createGunzip()],
  // Some servers leave out the zlib header, whose first byte ends in 8.
  ['deflate', (firstByte) => ((firstByte & 15) === 8 ? zlib.createInflate() : zlib.createInflateRaw())],
  ['br', () => zlib.createBrotliDecompress()],
  ['zstd', () => zlib.createZstdDecompress()],
]);

async function* decompress(source: Chunks, coding: string): Chunks {
  const create = DECOMPRESSORS.get(coding);
  if (!create) return yield* source;
  const rest = source[Symbol.asyncIterator]();
  const first = await rest.next();
  // The answer to a HEAD names a coding, and has no body.
  if (first.done) return;
  let sourceError: unknown;
  async function* whole(start: Buffer): Chunks {
    try {
      yield start;
      yield* { [Symbol.asyncIterator]: () => rest };
    } catch (error) {
      throw (sourceError = error);
    }
  }
  try {
    yield* pipeline(Readable.from(whole(first.value)), create(first.value[0] ?? 0), () => {});
  } catch (error) {
    if (error === sourceError) throw error;
    if (codeOf(error) === 'Z_BUF_ERROR') throw new Error(`its ${coding} body broke off`, { cause: error });
    throw new UnusableAnswer(`its body is not valid ${coding}`);
  }
}

async function* toUtf8(source: Chunks, contentType: string): Chunks {
  const charset = TEXT_TYPE.test(contentType) && /;\s*charset\s*=\s*"?([\w.:-]+)/i.exec(contentType)?.[1];
  if (!charset || /^(utf-?8|(us-)?ascii)$/i.test(charset)) return yield* source;
  // Some versions of Node read Windows-1252 as Latin-1, so its decoder is only for the multi-byte charsets.
  const isMultiByte = /gb|big5|euc|jis|2022|949|932|31j|ks_?c/i.test(charset);
  const decoder = tryOr(() => new (isMultiByte ? NodeDecoder : SingleByteDecoder)(charset), null);
  if (!decoder) return yield* source;
  for await (const chunk of source) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** The endings of files that are meant to be compressed. Some servers name that compression as the body's coding. */
const COMPRESSED_FILE = /\.(?:t?gz|svgz|br|t?zst)$/i;

/**
 * The body without its compression, and in UTF-8 if it is text with a declared charset. It throws if it is incomplete.
 * One that is `savedAs` a file keeps its charset.
 */
export async function* readBody(response: IncomingMessage, signal: AbortSignal, savedAs?: string): Chunks {
  const { headers } = response;
  const codings = COMPRESSED_FILE.test(savedAs ?? '') ? '' : (headers['content-encoding'] ?? '');
  const contentType = savedAs === undefined ? (headers['content-type'] ?? '') : '';
  const outermostFirst = codings
    .toLowerCase()
    .split(/\s*,\s*/)
    .reverse()
    .slice(0, MAX_CODINGS);
  try {
    for await (const chunk of toUtf8(outermostFirst.reduce<Chunks>(decompress, response), contentType)) {
      // A small body can go on expanding long after its connection has closed.
      signal.throwIfAborted();
      yield chunk;
    }
  } finally {
    response.destroy();
  }
}
