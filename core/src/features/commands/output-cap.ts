import { HOUR } from '../../contract/index.ts';
import { runState } from '../../queue/store/job-reader.ts';
import {
  sweepLeftovers,
  sweepOutput,
  TOTAL_CAP_BYTES,
  type SweepOptions,
} from '../../tasks/output/output-sweep.ts';
import { RUN_CAP_BYTES } from '../../tasks/output/output-pieces.ts';
import type { RunFiles } from '../../tasks/output/run-files.ts';
import { withRetry } from '../../timers/with-retry.ts';
import { successResult } from '../../timers/timer-result.ts';
import type { Runtime } from '../../queue/runtime/runtime.ts';

const OUTPUT = 'output';

// Half of the room that a sweep frees is left for what running jobs write before the next one.
const SWEEP_AT = 0.95;

/** Keeps the output of all runs under its total cap: by a sweep each hour, and as soon as it comes near. */
export class OutputCap {
  readonly #runtime: Runtime;
  readonly #files: RunFiles;
  readonly #capBytes: number;
  #sweptBytes = 0;
  #addedBytes = 0;

  constructor(runtime: Runtime, files: RunFiles, capBytes = TOTAL_CAP_BYTES) {
    this.#runtime = runtime;
    this.#files = files;
    this.#capBytes = capBytes;
  }

  start(): void {
    const task = async (): Promise<ReturnType<typeof successResult>> =>
      successResult(
        await this.sweep(),
        this.#isNear() ? { type: 'continue' } : { type: 'recur', afterMs: HOUR },
      );
    this.#runtime.timers.ensure(OUTPUT, withRetry(task));
  }

  /** Takes note of a run that has ended. */
  add(writtenBytes: number): void {
    const { timers, clock } = this.#runtime;
    this.#addedBytes += Math.min(writtenBytes, RUN_CAP_BYTES);
    // A moment later, by when the run is settled and the sweep will count it.
    if (this.#isNear() && timers.has(OUTPUT)) timers.request(OUTPUT, clock.now() + 10);
  }

  /** Says how many runs lost their output. */
  async sweep(): Promise<number> {
    const { context, clock, stopping } = this.#runtime;
    const terms: SweepOptions = {
      capBytes: this.#capBytes,
      now: clock.now(),
      stateOf: (runId) => runState(context, runId),
      signal: stopping,
    };
    this.#addedBytes = 0;
    const { removed, bytes } = await sweepOutput(this.#files, terms);
    this.#sweptBytes = bytes;
    await sweepLeftovers(this.#files, terms);
    return removed;
  }

  #isNear(): boolean {
    return this.#sweptBytes + this.#addedBytes > this.#capBytes * SWEEP_AT;
  }
}
