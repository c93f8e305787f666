import { openCatalog } from '../../../src/catalog/open.ts';
import { describeError, isRefusal, LullError, SECOND, type StopMode } from '../../../src/contract/index.ts';
import { CATALOG_FEATURES } from '../../../src/engine/catalog-features.ts';
import { compose } from '../../../src/engine/compose.ts';
import { createEngine, type Engine } from '../../../src/engine/engine.ts';
import type { Feature, FeatureRuntime } from '../../../src/features/feature.ts';
import { serveQueues } from '../../../src/features/jobs/serve-queues.ts';
import { SleepMonitor } from '../../../src/features/presence/sleep-monitor.ts';
import { startTicking } from '../../../src/features/schedules/ticking.ts';
import { startPruning } from '../../../src/features/upkeep/pruning.ts';
import { startWorkflowTimers } from '../../../src/features/workflows/workflow-timers.ts';
import type { PriorityOrder } from '../../../src/queue/priority-picker.ts';
import type { Clock } from '../../../src/timers/clock.ts';
import { isInjected, type Faults } from './faults.ts';
import type { SimulatedMachine } from './machine.ts';
import type { Trace } from './trace.ts';

const MAX_TIMEOUTS_AT_ONCE = 1000;

/**
 * A host runs on its own timers. An `app` is a program that uses the library, and acts only when it is called. A `cli`
 * holds the data folder for one call.
 */
export type Role = 'host' | 'app' | 'cli';

export interface Environment {
  home: string;
  machine: SimulatedMachine;
  faults: Faults;
  trace: Trace;
}

/** A simulated process that has the catalog open, from its start to its exit or crash. */
export class EngineProcess {
  readonly name: string;
  readonly role: Role;
  readonly clock: Clock;
  readonly runtime: FeatureRuntime;
  readonly engine: Engine;
  readonly sleepMonitor: SleepMonitor;
  state: 'starting' | 'ready' | 'stopping' | 'gone' = 'starting';
  readonly #environment: Environment;
  #timeouts = { at: 0, count: 0 };

  constructor(
    environment: Environment,
    role: Role,
    priorities: PriorityOrder,
    features: readonly Feature<unknown>[] = CATALOG_FEATURES,
    owner: unknown = null,
  ) {
    const { home, machine, faults } = environment;
    this.#environment = environment;
    this.role = role;
    this.name = machine.spawn(role);
    this.clock = {
      now: machine.clock.now,
      monotonic: machine.clock.monotonic,
      sinceBoot: machine.sinceBoot,
      after: (delayMs, callback) => machine.clock.after(delayMs, () => this.#timeOut(callback)),
    };
    const catalog = openCatalog(home, { synchronous: 'normal' });
    faults.wrap({ name: this.name, catalog, crash: (how) => this.crash(how) });
    const processes = { self: () => this.name, check: machine.check };
    this.runtime = compose(features, {
      catalog,
      owner,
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
    this.#environment.trace.note(`${this.name} starts`);
    (this.role === 'host' ? this.serve() : this.engine.recover()).then(
      () => this.state === 'starting' && (this.state = 'ready'),
      (error: unknown) => {
        this.failIfUnexpected(error);
        this.stop('leave');
      },
    );
  }

  stop(mode: StopMode): void {
    if (!this.alive) return;
    this.#environment.trace.note(`${this.name} stops: ${mode}`);
    this.state = 'stopping';
    void this.runtime
      .close(mode)
      .catch((error: unknown) => this.failIfUnexpected(error))
      .then(() => this.exit());
  }

  crash(how: string): void {
    if (!this.alive) return;
    this.#environment.trace.note(`${this.name} crashes ${how}`);
    this.#environment.trace.count('crashes');
    const { machine } = this.#environment;
    machine.crashedAt = machine.clock.monotonic();
    this.exit();
  }

  /** Its code may run for a few more turns, but can no longer reach the catalog, the clock or the model. */
  exit(): void {
    if (!this.alive) return;
    this.state = 'gone';
    this.runtime.catalog.close();
    this.#environment.machine.end(this.name);
  }

  /** Fails the seed unless the error is a refusal or was caused by an injected fault. */
  failIfUnexpected(error: unknown): void {
    if (!this.alive || !this.runtime.catalog.db.open || isInjected(error)) return;
    if (error instanceof LullError && isRefusal(error)) return;
    this.#environment.trace.fail('only injected errors occur', `${this.name}: ${describeError(error)}`);
  }

  /** Follows the order of `Host`'s start, without its socket, sensors, batches, notices and backups. */
  protected async serve(): Promise<void> {
    const { runtime, sleepMonitor } = this;
    runtime.owners.register();
    const recovery = await runtime.recoverer.recover('start');
    if (recovery.error) sleepMonitor.recoverUntilDone('start', SECOND);
    await startTicking(runtime);
    serveQueues(runtime, {
      claimableUpTo: (queue, now) => (queue.paused ? null : now),
      recordJobStart: () => {},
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
    this.#environment.trace.fail(
      'the engine never spins',
      `The timers of ${this.name} keep firing while no time passes.`,
    );
  }
}
