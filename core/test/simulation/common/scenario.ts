import { DAY } from '../../../src/contract/index.ts';
import type { EngineProcess, Role } from './engine-process.ts';
import { Faults } from './faults.ts';
import { SimulatedMachine } from './machine.ts';
import { ZONES } from './occurrences.ts';
import type { Random } from './random.ts';
import { Trace } from './trace.ts';

const START = Date.parse('2027-01-01T00:00:00Z');
const QUIET_TURNS = 3;
const MAX_TURNS = 1000;

/** What one seed plays on: a machine with a data folder, its processes, and the faults that they meet. */
export abstract class Scenario {
  readonly home: string;
  readonly random: Random;
  readonly machine: SimulatedMachine;
  readonly trace: Trace;
  readonly faults: Faults;
  readonly processes: Partial<Record<Role, EngineProcess>> = {};
  #serial = 0;

  constructor(random: Random, home: string) {
    this.home = home;
    this.random = random;
    this.machine = new SimulatedMachine(START + random.between(0, 365 * DAY), random.pick(ZONES));
    this.trace = new Trace(this.machine.clock);
    this.faults = new Faults(this.trace, () => this.committed());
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

  /** Starts asynchronous work, which runs concurrently with the following moves. */
  startAsync(
    what: string,
    work: (process: EngineProcess) => Promise<unknown>,
    process = this.anyReady(),
  ): void {
    if (process?.state !== 'ready') return;
    this.trace.note(`${process.name} begins to ${what}`);
    work(process).catch((error: unknown) => process.failIfUnexpected(error));
  }

  /** Does nothing while the last process in that role is alive. */
  abstract launch(role: Role): void;

  abstract close(): void;

  protected abstract committed(): void;

  protected anyReady(): EngineProcess | undefined {
    return this.random.pickAny(this.alive.filter(({ state }) => state === 'ready'));
  }
}

/** A random action of a scenario, with its weight relative to the others. */
export type MoveOf<On> = [weight: number, make: (scenario: On) => void | Promise<void>];
