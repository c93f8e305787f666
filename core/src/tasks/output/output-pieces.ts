import { closeSync, constants, mkdirSync, openSync, readdirSync, rmSync, statSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LIMITS, tryOr } from '../../contract/index.ts';
import type { RunFiles, RunKey } from './run-files.ts';

export const HEAD_BYTES = 5_000_000;
const PIECE_BYTES = 1_000_000;
const TAIL_BYTES = LIMITS.runOutputBytes - HEAD_BYTES;

/** The part of a run's output that shares a file with the byte at `offset`. */
export function pieceAt(offset: number): { start: number; end: number } {
  if (offset < HEAD_BYTES) return { start: 0, end: HEAD_BYTES };
  const start = offset - (offset % PIECE_BYTES);
  return { start, end: start + PIECE_BYTES };
}

/** Whether the cap has dropped the byte at `offset`, once the output has reached `latest`. */
export function isDropped(offset: number, latest: number): boolean {
  return offset >= HEAD_BYTES && pieceAt(offset).start <= pieceAt(latest).start - TAIL_BYTES;
}

/** `end` is the offset after the last byte that is stored. `keptBytes` is less by what the cap has cut. */
export function measureOutput(files: RunFiles, runId: RunKey): { end: number; keptBytes: number } {
  const tail = files.tail(runId);
  const starts = tryOr(() => readdirSync(tail), [])
    .map(Number)
    .filter(Number.isInteger);
  let [end, keptBytes] = [0, 0];
  for (const start of [0, ...starts]) {
    const size = tryOr(() => statSync(start === 0 ? files.head(runId) : join(tail, String(start))).size, 0);
    end = Math.max(end, start + size);
    keptBytes += size;
  }
  return { end, keptBytes };
}

/** Opens the file of the byte at `offset`, and removes those that it replaces. */
export function openPiece(files: RunFiles, runId: RunKey, offset: number): number {
  const { start } = pieceAt(offset);
  const tail = files.tail(runId);
  const path = start === 0 ? files.head(runId) : join(tail, String(start));
  mkdirSync(dirname(path), { recursive: true });
  for (const name of start === 0 ? [] : readdirSync(tail))
    if (isDropped(Number(name), offset)) rmSync(join(tail, name), { force: true });
  return openSync(path, constants.O_WRONLY | constants.O_CREAT, 0o600);
}

/** Stores bytes that lie within one piece. Storing them twice does no harm, and a full disk loses only them. */
export function storeOutputAt(files: RunFiles, runId: number, offset: number, bytes: Buffer): void {
  let fd: number | undefined;
  try {
    fd = openPiece(files, runId, offset);
    writeSync(fd, bytes, 0, bytes.length, offset - pieceAt(offset).start);
  } catch {
    // A failure to store output must not delay the run's result.
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
