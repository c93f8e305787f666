import { fork } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SeedResult } from './common/trace.ts';

export const CORE = join(import.meta.dirname, '../..');

export interface SeedRequest {
  seed: number;
  folder: string;
  withLines: boolean;
}

interface PoolOptions {
  /** A copy of `core/` to run in place of this one. */
  core?: string;
  withLines?: boolean;
  /** Called with each result. Once it returns false, no more seeds are started. */
  onResult?: (result: SeedResult) => boolean;
}

export const seedsFrom = (first: number, count: number): number[] =>
  Array.from({ length: count }, (_, index) => first + index);

/** Runs seeds in one process per core, and returns their results in the order of the seeds. */
export async function runSeeds(seeds: number[], options: PoolOptions = {}): Promise<SeedResult[]> {
  const { core = CORE, withLines = false, onResult = () => true } = options;
  const folder = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'lull-simulation-'));
  const waiting = seeds.toReversed();
  const results: SeedResult[] = [];

  function work(): Promise<string | null> {
    const worker = fork(join(core, 'test/simulation/worker.ts'), {
      execArgv: ['--experimental-strip-types', '--disable-warning=ExperimentalWarning'],
    });
    let seed: number | undefined;
    const sendNext = (): void => {
      seed = waiting.pop();
      if (seed === undefined) worker.disconnect();
      else worker.send({ seed, folder, withLines } satisfies SeedRequest);
    };
    worker.on('message', (result: SeedResult) => {
      results.push(result);
      if (!onResult(result)) waiting.length = 0;
      sendNext();
    });
    sendNext();
    return new Promise((resolve) =>
      worker.on('exit', (code, signal) => {
        waiting.length = 0;
        resolve(
          seed === undefined ? null : `The process that ran seed ${seed} ended with ${signal ?? code}.`,
        );
      }),
    );
  }

  const deaths = await Promise.all(
    Array.from({ length: Math.min(availableParallelism(), seeds.length) }, work),
  );
  rmSync(folder, { recursive: true });
  const death = deaths.find((message) => message !== null);
  if (death) throw new Error(death);
  return results.sort((a, b) => a.seed - b.seed);
}
