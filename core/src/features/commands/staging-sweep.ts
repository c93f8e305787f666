import type { Runtime } from '../../queue/runtime/runtime.ts';
import { runState } from '../../queue/store/job-reader.ts';
import type { RunFiles } from '../../tasks/output/run-files.ts';
import { SWEEP_AGAIN_MS, sweepStaging } from '../../tasks/staging/sweep-staging.ts';
import { successResult } from '../../timers/timer-result.ts';
import { withRetry } from '../../timers/with-retry.ts';

const TIMER = 'temporary files';

/** Removes the temporary folders that lost runs have left: at each recovery, and then for as long as a drive is away. */
export class StagingSweep {
  readonly #runtime: Runtime;
  readonly #files: RunFiles;

  constructor(runtime: Runtime, files: RunFiles) {
    this.#runtime = runtime;
    this.#files = files;
  }

  async recover(): Promise<void> {
    if ((await this.#sweep()).left > 0) this.sweepLater();
  }

  sweepLater(): void {
    const { timers, clock, stopping } = this.#runtime;
    if (stopping.aborted) return;
    const task = withRetry(async () => {
      const { removed, left } = await this.#sweep();
      return successResult(removed, left > 0 ? { type: 'recur', afterMs: SWEEP_AGAIN_MS } : { type: 'stop' });
    });
    if (timers.has(TIMER)) timers.request(TIMER, clock.now() + SWEEP_AGAIN_MS);
    else timers.ensure(TIMER, task, { initialDelayMs: SWEEP_AGAIN_MS });
  }

  #sweep(): ReturnType<typeof sweepStaging> {
    const { context, clock } = this.#runtime;
    return sweepStaging(
      this.#files,
      clock.now(),
      (root, runId) => root === this.#files.root && runState(context, runId) === 'open',
    );
  }
}
