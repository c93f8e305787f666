import { openCatalog } from '../../src/catalog/open.ts';
import { describeError, isRefusal, LullError, SECOND, type StopMode } from '../../src/contract/index.ts';
import { CATALOG_FEATURES } from '../../src/engine/catalog-features.ts';
import { compose } from '../../src/engine/compose.ts';
import { createEngine, type Engine } from '../../src/engine/engine.ts';
import { FeatureRuntime } from '../../src/features/feature.ts';
import { serveQueues } from '../../src/features/jobs/serve-queues.ts';
import { SleepMonitor } from '../../src/features/presence/sleep-monitor.ts';
import { startTicking } from '../../src/features/schedules/ticking.ts';
import { startPruning } from '../../src/features/upkeep/pruning.ts';
import { startWorkflowTimers } from '../../src/features/workflows/workflow-timers.ts';
import type { PriorityOrder } from '../../src/queue/priority-picker.ts';
import type { Clock } from '../../src/timers/clock.ts';
import { isInjected, type Faults } from './faults.ts';
import type { SimulatedMachine } from './machine.ts';
import type { Trace } from './trace.ts';

const MAX_TIMEOUTS_AT_ONCE = 1000;

/** A host runs on its own timers. A guest is a program that uses the library, and does only what it is told. */
export type Role = 'host' | 'guest';

interface Surroundings {
  home: string;
  machine: SimulatedMachine;
  faults: Faults;
  trace: Trace;
}

/** One life of a process that has the catalog open. */
export class EngineProcess {
  readonly name: string;
  readonly role: Role;
  readonly clock: Clock;
  readonly runtime: FeatureRuntime;
  readonly engine: Engine;
  readonly sleepMonitor: SleepMonitor;
  state: 'starting' | 'ready' | 'stopping' | 'gone' = 'starting';
  readonly #around: Surroundings;
  #timeouts = { at: 0, count: 0 };

  constructor(around: Surroundings, role: Role, priorities: PriorityOrder) {
    const { home, machine, faults } = around;
    this.#around = around;
    this.role = role;
    this.name = machine.spawn(role);
    this.clock = {
      now: machine.clock.now,
      after: (delayMs, callback) => machine.clock.after(delayMs, () => this.#timeOut(callback)),
    };
    const catalog = openCatalog(home, { synchronous: 'normal' });
    faults.wrap({ name: this.name, catalog, crash: (how) => this.crash(how) });
    const processes = { self: () => this.name, check: machine.check };
    this.runtime = compose(CATALOG_FEATURES, {
      catalog,
      owner: null,
      clock: this.clock,
      processes,
      machine,
      priorities,
    });
    this.engine = createEngine(this.runtime);
    this.sleepMonitor = this.runtime.get(SleepMonitor);
  }

  get alive(): boolean {
    return this.state !== 'gone';
  }

  start(): void {
    this.#around.trace.note(`${this.name} starts`);
    (this.role === 'host' ? this.#serve() : this.engine.recover()).then(
      () => this.state === 'starting' && (this.state = 'ready'),
      (error: unknown) => {
        this.excuse(error);
        this.stop('leave');
      },
    );
  }

  stop(mode: StopMode): void {
    if (!this.alive) return;
    this.#around.trace.note(`${this.name} stops: ${mode}`);
    this.state = 'stopping';
    void this.runtime
      .close(mode)
      .catch((error: unknown) => this.excuse(error))
      .then(() => this.vanish());
  }

  crash(how: string): void {
    if (!this.alive) return;
    this.#around.trace.note(`${this.name} crashes ${how}`);
    this.#around.trace.count('crashes');
    this.vanish();
  }

  /** Its code may run on for some turns, but can reach neither the catalog, the clock nor the model. */
  vanish(): void {
    if (!this.alive) return;
    this.state = 'gone';
    this.runtime.catalog.close();
    this.#around.machine.end(this.name);
  }

  /** Fails the seed unless the error is a refusal, or comes of an injected fault. */
  excuse(error: unknown): void {
    if (!this.alive || !this.runtime.catalog.db.open || isInjected(error)) return;
    if (error instanceof LullError && isRefusal(error)) return;
    this.#around.trace.fail('only injected errors occur', `${this.name}: ${describeError(error)}`);
  }

  /** The order of `Host`'s own start, without its socket, senses, batches, notices and backups. */
  async #serve(): Promise<void> {
    const { runtime, sleepMonitor } = this;
    runtime.owners.register();
    const recovery = await runtime.recoverer.recover('start');
    if (recovery.error) sleepMonitor.recoverUntilDone('start', SECOND);
    await startTicking(runtime);
    serveQueues(runtime, {
      clearedUpTo: (queue, now) => (queue.paused ? null : now),
      noteStart: () => {},
    });
    sleepMonitor.start();
    startWorkflowTimers(runtime);
    startPruning(runtime);
  }

  #timeOut(callback: () => void): void {
    if (!this.alive) return;
    const at = this.clock.now();
    if (at !== this.#timeouts.at) this.#timeouts = { at, count: 0 };
    if (++this.#timeouts.count <= MAX_TIMEOUTS_AT_ONCE) return callback();
    this.#around.trace.fail(
      'the engine never spins',
      `The timers of ${this.name} keep firing while no time passes.`,
    );
  }
}
