import { DAY } from '../../src/contract/index.ts';
import { Dice } from './dice.ts';
import { EngineProcess, type Role } from './engine-process.ts';
import { Faults } from './faults.ts';
import { SimulatedMachine } from './machine.ts';
import { Model } from './model.ts';
import { Observer } from './observer.ts';
import { ZONES } from './occurrences.ts';
import { Trace } from './trace.ts';
import { Workers } from './workers.ts';

const START = Date.parse('2027-01-01T00:00:00Z');
const QUIET_TURNS = 3;
const MAX_TURNS = 1000;

/** One seed's machine, the processes on it, and the model that watches them. */
export class Simulation {
  readonly home: string;
  readonly dice: Dice;
  readonly machine: SimulatedMachine;
  readonly trace: Trace;
  readonly observer: Observer;
  readonly model: Model;
  readonly faults: Faults;
  readonly workers: Workers;
  readonly processes: Partial<Record<Role, EngineProcess>> = {};
  /** A guest has had the catalog open since the host started. Nothing tells a host of what a guest does. */
  hadGuest = false;
  #asking = false;
  #serial = 0;

  constructor(seed: number, home: string) {
    this.home = home;
    this.dice = new Dice(seed);
    this.machine = new SimulatedMachine(START + this.dice.between(0, 365 * DAY), this.dice.pick(ZONES));
    this.trace = new Trace(this.machine.clock);
    this.observer = new Observer(home);
    this.model = new Model(this.machine, this.observer, this.trace);
    this.faults = new Faults(this.trace, () => this.#asking || this.model.observe());
    this.workers = new Workers(this.dice, this.machine, this.model.jobs, this.trace);
  }

  get now(): number {
    return this.machine.clock.now();
  }

  get alive(): EngineProcess[] {
    return Object.values(this.processes).filter((process) => process.alive);
  }

  /** Lets all that needs no time happen. */
  async rest(): Promise<void> {
    for (let turn = 0, quiet = 0; quiet < QUIET_TURNS && !this.trace.failure; turn += 1) {
      const before = this.faults.commits;
      await this.machine.clock.advance(0);
      quiet = this.faults.commits === before ? quiet + 1 : 0;
      if (turn === MAX_TURNS)
        this.trace.fail('the engine never spins', 'It goes on writing while no time passes.');
    }
  }

  /** A number that has not been given out before. */
  serial(): number {
    return ++this.#serial;
  }

  /** Does nothing while the last process in that role is alive. */
  launch(role: Role): void {
    if (this.processes[role]?.alive || this.trace.failure) return;
    const process = new EngineProcess(this, role, this.dice.pick(['weighted', 'strict']));
    this.processes[role] = process;
    this.hadGuest = this.processes.guest?.alive ?? false;
    this.workers.register(process);
    process.start();
  }

  /** Makes a request of one commit, if a process is there to take it. `request` tells the model once it is accepted. */
  ask(what: string, request: (process: EngineProcess) => unknown): void {
    const process = this.#anyReady();
    if (!process) return;
    this.trace.note(`${process.name} is asked to ${what}`);
    this.#asking = true;
    try {
      const answer = request(process);
      if (answer !== undefined) this.trace.note(`it answers ${JSON.stringify(answer)}`);
    } catch (error) {
      this.trace.note('it refuses');
      process.excuse(error);
    }
    this.#asking = false;
    this.model.observe(true);
  }

  /** Sets off work that goes on beside whatever happens next. */
  begin(what: string, work: (process: EngineProcess) => Promise<unknown>, process = this.#anyReady()): void {
    if (process?.state !== 'ready') return;
    this.trace.note(`${process.name} begins to ${what}`);
    work(process).catch((error: unknown) => process.excuse(error));
  }

  close(): void {
    for (const process of this.alive) process.vanish();
    this.observer.close();
  }

  #anyReady(): EngineProcess | undefined {
    return this.dice.pickAny(this.alive.filter(({ state }) => state === 'ready'));
  }
}

/** Something that can happen, and how often beside the others. */
export type Move = [weight: number, make: (simulation: Simulation) => void | Promise<void>];
