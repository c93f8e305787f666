import { z } from 'zod';
import { SECOND } from '../../../src/contract/index.ts';
import { defineTask } from '../../../src/queue/task.ts';
import { EngineProcess, type Role } from '../common/engine-process.ts';
import { Observer } from '../common/observer.ts';
import { Random } from '../common/random.ts';
import { Scenario } from '../common/scenario.ts';

export const QUEUE = 'rated';

/** Each rate with its meaning written out: the starts, and the seconds. */
export const RATES: Record<string, [count: number, seconds: number]> = {
  '2/s': [2, 1],
  '1/5s': [1, 5],
  '3/m': [3, 60],
  '5/10m': [5, 600],
  '4/1h': [4, 3600],
  '2/90m': [2, 5400],
};

export const call = defineTask({
  kind: 'call',
  payload: z.number(),
  attempts: 3,
  backoff: { firstMs: SECOND, longestMs: 4 * SECOND },
});

const NEW_RUNS = `
  SELECT runs.id, queue FROM runs JOIN jobs ON jobs.id = job_id WHERE runs.id > ? ORDER BY runs.id`;

/** One queue with a rate, served by a host and by a program's drains. Its starts are judged by the machine's true time. */
export class RateSimulation extends Scenario {
  readonly observer: Observer;
  /** How many runs the queue has started. */
  started = 0;
  alwaysSucceeds = false;
  /** The true times of the starts that still count, and for how long they do. */
  #counted: number[] = [];
  #periodMs = 0;
  #lastRunId = 0;

  constructor(seed: number, home: string) {
    super(new Random(seed), home);
    this.observer = new Observer(home);
  }

  get rate(): string | null {
    const stored = this.observer.catalog.sql<string | null>('SELECT rate FROM queues WHERE name = ?');
    return stored.pluck().get(QUEUE) ?? null;
  }

  launch(role: Role): void {
    if (this.processes[role]?.alive || this.trace.failure) return;
    const process = (this.processes[role] = new EngineProcess(this, role, 'weighted'));
    process.engine.handle(call, async ({ payload: workMs }) => {
      if (workMs > 0) await new Promise<void>((resolve) => process.clock.after(workMs, resolve));
      if (!this.alwaysSucceeds && this.random.chance(0.2)) throw new Error('The call failed.');
    });
    process.start();
  }

  close(): void {
    for (const process of this.alive) process.exit();
    this.observer.close();
  }

  protected committed(): void {
    const { machine, trace, rate } = this;
    const now = machine.trueMs;
    // A new rate counts only the starts that the one before it still did.
    this.#counted = this.#counted.filter((at) => now - at < this.#periodMs);
    const [count, seconds] = RATES[rate ?? ''] ?? [Infinity, this.#periodMs / SECOND];
    this.#periodMs = seconds * SECOND;
    const runs = this.observer.catalog.sql<{ id: number; queue: string }>(NEW_RUNS).all(this.#lastRunId);
    for (const { id, queue } of runs) {
      this.#lastRunId = id;
      if (queue !== QUEUE) continue;
      this.started += 1;
      trace.note(`run ${id} starts, at the true time ${now}`);
      if (rate === null) continue;
      trace.count('starts under a rate');
      this.#counted.push(now);
      const within = this.#counted.filter((at) => now - at < this.#periodMs).length;
      if (within > count)
        trace.fail('no rate is exceeded', `Run ${id} makes ${within} starts under the rate ${rate}.`);
    }
  }
}
