import { DAY } from '../../src/contract/index.ts';
import { Random } from './random.ts';
import { EngineProcess, type Role } from './engine-process.ts';
import { Faults } from './faults.ts';
import { SimulatedMachine } from './machine.ts';
import { Model } from './model.ts';
import { Observer } from './observer.ts';
import { ZONES } from './occurrences.ts';
import { Trace } from './trace.ts';
import { FakeHandlers } from './fake-handlers.ts';

const START = Date.parse('2027-01-01T00:00:00Z');
const QUIET_TURNS = 3;
const MAX_TURNS = 1000;

/** One seed's machine, its processes, and the model that checks them. */
export class Simulation {
  readonly home: string;
  readonly random: Random;
  readonly machine: SimulatedMachine;
  readonly trace: Trace;
  readonly observer: Observer;
  readonly model: Model;
  readonly faults: Faults;
  readonly fakeHandlers: FakeHandlers;
  readonly processes: Partial<Record<Role, EngineProcess>> = {};
  /** An app has had the catalog open since the host started. A host is not notified of an app's changes. */
  hadApp = false;
  #inRequest = false;
  #serial = 0;

  constructor(seed: number, home: string) {
    this.home = home;
    this.random = new Random(seed);
    this.machine = new SimulatedMachine(START + this.random.between(0, 365 * DAY), this.random.pick(ZONES));
    this.trace = new Trace(this.machine.clock);
    this.observer = new Observer(home);
    this.model = new Model(this.machine, this.observer, this.trace);
    this.faults = new Faults(this.trace, () => this.#inRequest || this.model.observe());
    this.fakeHandlers = new FakeHandlers(this.random, this.machine, this.model.jobs, this.trace);
  }

  get now(): number {
    return this.machine.clock.now();
  }

  get alive(): EngineProcess[] {
    return Object.values(this.processes).filter((process) => process.alive);
  }

  /** Runs the event loop, without advancing the clock, until the engine stops committing. */
  async runUntilIdle(): Promise<void> {
    for (let turn = 0, quiet = 0; quiet < QUIET_TURNS && !this.trace.failure; turn += 1) {
      const before = this.faults.commits;
      await this.machine.clock.advance(0);
      quiet = this.faults.commits === before ? quiet + 1 : 0;
      if (turn === MAX_TURNS)
        this.trace.fail('the engine never spins', 'The engine keeps writing while no time passes.');
    }
  }

  /** Returns a number that is unique within the seed. */
  serial(): number {
    return ++this.#serial;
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
    const process = this.#anyReady();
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

  /** Starts asynchronous work, which runs concurrently with the following moves. */
  startAsync(
    what: string,
    work: (process: EngineProcess) => Promise<unknown>,
    process = this.#anyReady(),
  ): void {
    if (process?.state !== 'ready') return;
    this.trace.note(`${process.name} begins to ${what}`);
    work(process).catch((error: unknown) => process.failIfUnexpected(error));
  }

  close(): void {
    for (const process of this.alive) process.exit();
    this.observer.close();
  }

  #anyReady(): EngineProcess | undefined {
    return this.random.pickAny(this.alive.filter(({ state }) => state === 'ready'));
  }
}

/** A random action of the simulation, with its weight relative to the others. */
export type Move = [weight: number, make: (simulation: Simulation) => void | Promise<void>];
