import { closeSync, existsSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing, type Output } from '../../contract/index.ts';
import { HEAD_BYTES } from './output-pieces.ts';
import type { RunFiles } from './run-files.ts';

const CHUNK_BYTES = 256 * 1024;

type OutputSlice = Pick<Output<'jobs.output'>, 'text' | 'cutBytes' | 'nextOffset' | 'more'>;

function readAt(path: string, position: number, into: Buffer): number {
  const fd = openSync(path, 'r');
  try {
    return readSync(fd, into, 0, into.length, position);
  } finally {
    closeSync(fd);
  }
}

/** How many bytes at the end begin a UTF-8 character without finishing it. */
function unfinishedBytes(bytes: Buffer): number {
  for (let back = 1; back <= Math.min(3, bytes.length); back += 1) {
    const byte = bytes.readUInt8(bytes.length - back);
    if (byte < 0x80) return 0;
    if (byte >= 0xc0) return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? back : 0;
  }
  return 0;
}

export const hasOutput = (files: RunFiles, runId: number): boolean => existsSync(files.head(runId));

/** Reads from an offset into the run's whole output, skipping what the cap has removed. */
export function readOutput(
  files: RunFiles,
  runId: number,
  offset: number,
  ended: boolean,
  encoding: BufferEncoding = 'utf8',
): OutputSlice {
  const tail = files.tail(runId);
  // The writer and the sweep remove files while they are being read.
  const starts =
    offset + CHUNK_BYTES > HEAD_BYTES ? unlessMissing(() => readdirSync(tail), []).map(Number) : [];
  const pieces = [0, ...starts.filter(Number.isInteger).sort((a, b) => a - b)];

  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let from = offset;
  let length = 0;
  let beforeCut = false;
  for (const start of pieces) {
    if (start > from + length) {
      beforeCut = length > 0;
      if (beforeCut) break;
      from = start;
    }
    const path = start === 0 ? files.head(runId) : join(tail, String(start));
    length += unlessMissing(() => readAt(path, from + length - start, buffer.subarray(length)), 0);
    if (length === CHUNK_BYTES) break;
  }

  const full = length === CHUNK_BYTES;
  if (full || (!ended && !beforeCut)) length -= unfinishedBytes(buffer.subarray(0, length));
  return {
    text: buffer.toString(encoding, 0, length),
    cutBytes: from - offset,
    nextOffset: from + length,
    more: full || beforeCut,
  };
}
