import { z } from 'zod';
import { SECOND } from '../../../src/contract/index.ts';
import type { Outcome } from '../../../src/queue/outcome.ts';
import { defineTask } from '../../../src/queue/task.ts';
import { EngineProcess, type Role } from '../common/engine-process.ts';
import { Observer } from '../common/observer.ts';
import { Random } from '../common/random.ts';
import { Scenario } from '../common/scenario.ts';
import { OrderModel } from './order-model.ts';

export const linkTask = defineTask({
  kind: 'link',
  payload: z.null(),
  attempts: 2,
  backoff: { firstMs: SECOND },
});

/** A handler that returns nothing is settled by the fast path. */
const SUCCESSES = [undefined, undefined, { type: 'done' }, { type: 'warn' }, { type: 'skip' }] as const;
const FAILURES = [{ type: 'abandon' }, { type: 'retry' }] as const;

const ACCOUNTED_FOR = 'SELECT count(*) AS value FROM dependency_cancels WHERE NOT dismissed';

/** The scenario of jobs that wait for each other, in a host and in a program that uses the library. */
export class OrderSimulation extends Scenario {
  readonly model = new OrderModel(this.trace);
  alwaysSucceeds = false;
  readonly #observer: Observer;
  #inRequest = false;

  constructor(seed: number, home: string) {
    super(new Random(seed), home);
    this.#observer = new Observer(home);
  }

  launch(role: Role): void {
    if (this.processes[role]?.alive || this.trace.failure) return;
    const process = (this.processes[role] = new EngineProcess(this, role, 'strict'));
    process.runtime.handlers.add(linkTask, ({ signal }) => this.#work(signal));
    process.start();
  }

  /** Makes a one-commit call on any ready process. `call` must update the model once the engine has accepted it. */
  request(what: string, call: (process: EngineProcess) => unknown): void {
    const process = this.anyReady();
    if (!process) return;
    this.trace.note(`${process.name} is asked to ${what}`);
    this.#inRequest = true;
    try {
      call(process);
    } catch (error) {
      this.trace.note('it refuses');
      process.failIfUnexpected(error);
    }
    this.#inRequest = false;
    this.committed();
  }

  close(): void {
    for (const process of this.alive) process.exit();
    this.#observer.close();
  }

  protected committed(): void {
    if (this.#inRequest) return;
    const states = new Map(this.#observer.jobs(0, []).map(({ id, state }) => [id, state]));
    this.model.observe(states, this.#observer.catalog.number(ACCOUNTED_FOR) ?? 0);
  }

  #work(signal: AbortSignal): Promise<Outcome<never> | undefined> {
    const { random, machine } = this;
    const ending =
      !this.alwaysSucceeds && random.chance(0.3) ? random.pick(FAILURES) : SUCCESSES[random.between(0, 4)];
    const lengthMs = random.logUniform(1, 20 * SECOND);
    return new Promise((resolve) => {
      machine.clock.after(lengthMs, () => resolve(ending));
      signal.addEventListener('abort', () => resolve({ type: 'interrupted' }));
    });
  }
}
