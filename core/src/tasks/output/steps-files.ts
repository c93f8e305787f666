import { closeSync, openSync, renameSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { tryOr } from '../../contract/index.ts';
import { joinResults } from '../../queue/codec.ts';
import type { StepResults } from '../../queue/context.ts';
import type { Clock } from '../../timers/clock.ts';
import type { RunFiles } from './run-files.ts';

/** A smaller file is written anew for each step. */
const WORTH_REUSING_BYTES = 100_000;
const SPARE_FOR_MS = 60_000;

interface StepsFile {
  path: string;
  run: string;
  names: Set<string>;
  size: number;
  /** Its inode, size and time as written. A step may change or replace its file. */
  stamp: string | null;
}

function stampOf(path: string): string | null {
  return tryOr(() => {
    const { ino, size, mtimeNs } = statSync(path, { bigint: true });
    return `${ino} ${size} ${mtimeNs}`;
  }, null);
}

/**
 * Writes the `LULL_STEPS` file of each run. It holds all earlier results, so writing it anew for each step would cost
 * the square of their number. The file of a run that has ended goes to the workflow's next run, with the new results
 * appended.
 */
export class StepsFiles {
  readonly #files: RunFiles;
  readonly #clock: Clock;
  readonly #inUse = new Map<number, StepsFile>();
  /** Each with the function that cancels its removal. */
  readonly #spares = new Map<StepsFile, () => void>();

  constructor(files: RunFiles, clock: Clock) {
    this.#files = files;
    this.#clock = clock;
  }

  write(runId: number, results: StepResults): void {
    const { run } = results;
    const path = this.#files.steps(runId);
    const spare = [...this.#spares.keys()].findLast((each) => each.run === run);
    if (!spare || !this.#extend(spare, path, results))
      writeFileSync(path, joinResults(results), { mode: 0o600 });

    const { size } = statSync(path);
    if (run !== undefined && size >= WORTH_REUSING_BYTES)
      this.#inUse.set(runId, { path, run, names: new Set(results.keys()), size, stamp: stampOf(path) });
  }

  /** Call when the run has ended, before its files are removed. */
  release(runId: number): void {
    const file = this.#inUse.get(runId);
    if (!file) return;
    this.#inUse.delete(runId);
    const spare = { ...file, path: `${file.path}-spare` };
    tryOr(() => renameSync(file.path, spare.path), undefined);
    this.#spares.set(
      spare,
      this.#clock.after(SPARE_FOR_MS, () => this.#discard(spare)),
    );
  }

  close(): void {
    for (const spare of this.#spares.keys()) this.#discard(spare);
  }

  #extend(spare: StepsFile, path: string, results: StepResults): boolean {
    try {
      if (stampOf(spare.path) !== spare.stamp) return false;
      renameSync(spare.path, path);
    } finally {
      this.#discard(spare);
    }
    const added = [...results.keys()].filter((name) => !spare.names.has(name));
    if (added.length === 0) return true;
    const members = joinResults(added.map((name) => [name, results.get(name) ?? 'null'])).slice(1);
    const descriptor = openSync(path, 'r+');
    try {
      // The comma replaces the closing brace.
      return writeSync(descriptor, `,${members}`, spare.size - 1) === Buffer.byteLength(members) + 1;
    } finally {
      closeSync(descriptor);
    }
  }

  #discard(spare: StepsFile): void {
    this.#spares.get(spare)?.();
    this.#spares.delete(spare);
    tryOr(() => rmSync(spare.path, { force: true, recursive: true }), undefined);
  }
}
