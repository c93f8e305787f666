import { opendir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, DAY, LIMITS } from '../../contract/index.ts';
import type { RunFiles } from './run-files.ts';

export const TOTAL_CAP_BYTES = 1_000_000_000;

// Sweeping down to below the cap leaves room for many runs before the folder must be read again.
const SWEEP_TO = 0.9;
const LEFTOVER_AGE_MS = 7 * DAY;

export interface SweepOptions {
  capBytes: number;
  now: number;
  stateOf: (runId: number) => 'open' | 'ended' | 'pruned';
  /** The output of such a run is removed last. */
  isNeeded?: (runId: number) => boolean;
  signal: AbortSignal;
}

async function* namesIn(folder: string, signal: AbortSignal): AsyncGenerator<string> {
  try {
    for await (const entry of await opendir(folder, { bufferSize: 256 })) {
      if (signal.aborted) return;
      yield entry.name;
    }
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}

async function measure(files: RunFiles, signal: AbortSignal): Promise<Map<number, number>> {
  const sizes = new Map<number, number>();
  for await (const name of namesIn(files.output, signal)) {
    const [, id, type] = /^(\d+)\.(log|tail)$/.exec(name) ?? [];
    if (!id) continue;
    const size =
      type === 'tail'
        ? LIMITS.runOutputBytes
        : ((await stat(join(files.output, name)).catch(() => null))?.size ?? 0);
    sizes.set(Number(id), Math.max(size, sizes.get(Number(id)) ?? 0));
  }
  return sizes;
}

/** Sorts runs by their claim to be kept: the needed ones, within half of the cap, and then the newest. */
async function rank(
  sizes: Map<number, number>,
  { capBytes, isNeeded, signal }: SweepOptions,
): Promise<[runId: number, size: number][]> {
  const newestFirst = [...sizes].sort(([a], [b]) => b - a);
  if (newestFirst.reduce((sum, [, size]) => sum + size, 0) <= capBytes * SWEEP_TO) return newestFirst;
  const needed = new Set<number>();
  let room = capBytes / 2;
  for (const [index, [runId, size]] of newestFirst.entries()) {
    if (index % 1000 === 999) await new Promise(setImmediate);
    if (signal.aborted) break;
    if (size > room || !isNeeded?.(runId)) continue;
    needed.add(runId);
    room -= size;
  }
  return newestFirst.sort(([a], [b]) => Number(needed.has(b)) - Number(needed.has(a)));
}

/** Removes the output of pruned runs, and the oldest output beyond the cap. `bytes` is the output of ended runs that remains. */
export async function sweepOutput(
  files: RunFiles,
  options: SweepOptions,
): Promise<{ removed: number; bytes: number }> {
  const ranked = await rank(await measure(files, options.signal), options);
  let removed = 0;
  let bytes = 0;
  let full = false;
  for (const [index, [runId, size]] of ranked.entries()) {
    if (index % 1000 === 999) await new Promise(setImmediate);
    if (options.signal.aborted) break;
    const state = options.stateOf(runId);
    if (state === 'open') continue;
    full ||= state === 'ended' && bytes + size > options.capBytes * SWEEP_TO;
    if (state === 'ended' && !full) {
      bytes += size;
      continue;
    }
    await rm(files.tail(runId), { recursive: true, force: true });
    await rm(files.head(runId), { force: true });
    removed += 1;
  }
  return { removed, bytes };
}

/** Removes what crashes left among the live files. Recent ones stay, as a stopped keeper may still have to read a fenced record. */
export async function sweepLeftovers(files: RunFiles, options: SweepOptions): Promise<void> {
  const leftovers: string[] = [];
  for await (const name of namesIn(files.live, options.signal)) {
    const runId = /^(\d+)\.\w+$/.exec(name)?.[1];
    if (runId && options.stateOf(Number(runId)) === 'open') return;
    leftovers.push(join(files.live, name));
  }
  for (const path of leftovers) {
    const changedAt = (await stat(path).catch(() => null))?.mtimeMs ?? options.now;
    if (options.now - changedAt > LEFTOVER_AGE_MS) await rm(path, { force: true });
  }
}
