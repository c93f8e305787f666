import { EngineProcess, type Role } from '../common/engine-process.ts';
import { Observer } from '../common/observer.ts';
import { Random } from '../common/random.ts';
import { Scenario, type MoveOf } from '../common/scenario.ts';
import { FakeHandlers } from './fake-handlers.ts';
import { Model } from './model.ts';

/** The scenario of a program that uses the library. Its model predicts the state of every job after every commit. */
export class Simulation extends Scenario {
  readonly observer: Observer;
  readonly model: Model;
  readonly fakeHandlers: FakeHandlers;
  /** An app has had the catalog open since the host started. A host is not notified of an app's changes. */
  hadApp = false;
  #inRequest = false;

  constructor(seed: number, home: string) {
    super(new Random(seed), home);
    this.observer = new Observer(home);
    this.model = new Model(this.machine, this.observer, this.trace);
    this.fakeHandlers = new FakeHandlers(this.random, this.machine, this.model.jobs, this.trace);
  }

  /** Does nothing while the last process in that role is alive. */
  launch(role: Role): void {
    if (this.processes[role]?.alive || this.trace.failure) return;
    const process = new EngineProcess(this, role, this.random.pick(['weighted', 'strict']));
    this.processes[role] = process;
    this.hadApp = this.processes.app?.alive ?? false;
    this.fakeHandlers.register(process);
    process.start();
  }

  /** Makes a one-commit call on any ready process. `call` must update the model once the engine has accepted it. */
  request(what: string, call: (process: EngineProcess) => unknown): void {
    const process = this.anyReady();
    if (!process) return;
    this.trace.note(`${process.name} is asked to ${what}`);
    this.#inRequest = true;
    try {
      const result = call(process);
      if (result !== undefined) this.trace.note(`it returns ${JSON.stringify(result)}`);
    } catch (error) {
      this.trace.note('it refuses');
      process.failIfUnexpected(error);
    }
    this.#inRequest = false;
    this.model.observe(true);
  }

  close(): void {
    for (const process of this.alive) process.exit();
    this.observer.close();
  }

  protected committed(): void {
    if (!this.#inRequest) this.model.observe();
  }
}

export type Move = MoveOf<Simulation>;
