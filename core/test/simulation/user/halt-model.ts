import type { Method } from '../../../src/contract/index.ts';
import type { UserSimulation } from './user-simulation.ts';

const FAILED_JOBS = `
  SELECT job_id FROM batch_files JOIN batches ON batches.id = batch_id
  WHERE name = ? AND batch_files.state = 'failed'`;

const OPEN_RUNS = `
  SELECT runs.id FROM runs JOIN jobs ON jobs.id = job_id WHERE ended_at IS NULL AND batch = ? AND gate <> ''`;

/** The calls that may begin a batch's count again, or start one of its jobs whatever holds it. */
const RESETS = /^(batches\.|backups\.restore|jobs\.(retry|start))/;

interface Seen {
  failedJobs: number[];
  openRuns: number[];
  failures: number;
}

/** Counts each halting batch's failures since the user last touched a batch, and checks that nothing starts past its limit. */
export class HaltModel {
  readonly #simulation: UserSimulation;
  readonly #seen = new Map<number, Seen>();
  #isCounting = true;

  constructor(simulation: UserSimulation) {
    this.#simulation = simulation;
  }

  /** Call before each of the user's calls, and with null after it. */
  noteCall(method: Method | null): void {
    this.#isCounting = method === null || !RESETS.test(method);
    if (!this.#isCounting) this.#seen.clear();
  }

  /** Call after each commit. */
  observe(): void {
    const { model, observer, trace } = this.#simulation;
    for (const { id, name, haltAfter } of this.#isCounting ? model.batches : []) {
      if (haltAfter === undefined) continue;
      const ids = (source: string): number[] => observer.catalog.sql<number>(source).pluck().all(name);
      const [failedJobs, openRuns, before] = [ids(FAILED_JOBS), ids(OPEN_RUNS), this.#seen.get(id)];
      const failures = before
        ? before.failures + failedJobs.filter((jobId) => !before.failedJobs.includes(jobId)).length
        : 0;
      this.#seen.set(id, { failedJobs, openRuns, failures });
      if (!before || failures < haltAfter) continue;
      if (before.failures < haltAfter) trace.count('batches halted');
      const started = openRuns.find((runId) => !before.openRuns.includes(runId));
      if (started !== undefined)
        trace.fail(
          'work that is held does not start',
          `Run ${started} of ${name} started after ${failures} failures.`,
        );
    }
  }
}
