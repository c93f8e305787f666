import { basename, dirname } from 'node:path';
import {
  unwrap,
  type Input,
  type Method,
  type Output,
  type Reply,
  type Restoration,
} from '../../../src/contract/index.ts';
import { createApi, type Api } from '../../../src/engine/api.ts';
import { compose } from '../../../src/engine/compose.ts';
import { OWNER_FEATURES } from '../../../src/engine/owner-features.ts';
import type { FolderOwner } from '../../../src/features/feature.ts';
import { EngineLog } from '../../../src/features/log/engine-log.ts';
import type { Role } from '../common/engine-process.ts';
import { Observer } from '../common/observer.ts';
import { Random } from '../common/random.ts';
import { Scenario, type MoveOf } from '../common/scenario.ts';
import type { Counted } from '../common/trace.ts';
import { Channels } from './channels.ts';
import { Disk } from './disk.ts';
import { FakeKeeper } from './fake-keeper.ts';
import { HaltModel } from './halt-model.ts';
import { simulateOperatingSystem } from './operating-system.ts';
import { ENVIRONMENT, OwnerProcess } from './owner-process.ts';
import type { Records } from './records.ts';
import { Surroundings } from './surroundings.ts';
import { TimeModel } from './time-model.ts';
import { UserModel } from './user-model.ts';

const TURNS_BEFORE_TIME_PASSES = 10;
const MAX_WAITS = 1000;

/** The scenario of a user, who has only the API. Its model holds what they asked for, and what really ran. */
export class UserSimulation extends Scenario {
  declare readonly processes: Partial<Record<Role, OwnerProcess>>;
  /** The folder that holds the data folder and the user's files. */
  readonly root: string;
  readonly disk: Disk;
  readonly surroundings: Surroundings;
  readonly keeper = new FakeKeeper(this);
  readonly channels = new Channels(this);
  readonly model = new UserModel(this);
  readonly time = new TimeModel(this);
  /** The model as it was when each backup of the user's was copied, by file name. */
  readonly backups = new Map<string, Records>();
  observer: Observer;
  /** The wall time less this only goes forward, and only with time that really passed. */
  clockErrorMs = 0;
  /** How often the clock has been set. It is odd while the clock is wrong. */
  clockSettings = 0;
  readonly #halts = new HaltModel(this);
  #reader: Api | undefined;

  constructor(seed: number, home: string) {
    super(new Random(seed), home);
    const root = (this.root = dirname(home));
    this.disk = new Disk(this, root);
    this.surroundings = new Surroundings(this, root);
    simulateOperatingSystem(this);
    this.observer = new Observer(this.home);
  }

  get trueNow(): number {
    return this.now - this.clockErrorMs;
  }

  get readyHost(): OwnerProcess | undefined {
    return this.processes.host?.state === 'ready' ? this.processes.host : undefined;
  }

  launch(): void {
    if (this.alive.length > 0 || this.trace.failure) return;
    this.processes.host = new OwnerProcess(this, 'host');
    this.processes.host.start();
  }

  /** Makes a call that changes something. Undefined means that it was refused or failed, perhaps after it took effect. */
  async call<M extends Method>(
    method: M,
    input: Input<M>,
    counted?: Counted,
  ): Promise<Output<M> | undefined> {
    const { trace } = this;
    await this.#waitFor(() => !this.processes.host?.alive || this.readyHost !== undefined, 'The host');
    if (trace.failure) return undefined;
    const process = this.readyHost ?? (this.processes.cli = new OwnerProcess(this, 'cli'));
    trace.note(`the user asks ${process.name} for ${method} ${JSON.stringify(input)}`);
    trace.count('calls by the user');
    if (process.role === 'cli') trace.count('calls with no engine running');

    let reply = undefined as Reply | undefined;
    this.#halts.noteCall(method);
    void process.api(method, input).then((given) => (reply = given));
    await this.#waitFor(() => reply !== undefined || !process.alive, method);
    this.#halts.noteCall(null);
    if (reply && 'error' in reply) {
      const { code, message } = reply.error;
      trace.note(`it fails: ${message}`);
      if (code === 'internal' || code === 'damaged')
        process.failIfUnexpected(new Error(`${method}: ${message}`));
    }
    if (process.role === 'cli' || process.state === 'stopping') {
      process.stop('wait');
      await this.#waitFor(() => !process.alive, process.name);
    }
    if (!reply || 'error' in reply) return undefined;
    if (counted) trace.count(counted);
    return reply.value as Output<M>;
  }

  /** Reads what the user would be shown. With no host, it reads as the CLI does, but meets no fault. */
  async read<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
    const host = this.readyHost;
    const reply = await host?.api(method, input);
    if (reply && 'value' in reply) return reply.value as Output<M>;
    const value = unwrap<M>(await (this.#reader ??= this.#openReader())(method, input));
    // A read with no host may store what it finds on the disk.
    this.model.observe();
    return value;
  }

  /** Repeats several reads until no commit came between them, so that they agree with each other and the model. */
  async readAtOnce<Value>(read: () => Promise<Value>): Promise<Value> {
    for (;;) {
      await this.runUntilIdle();
      const before = this.faults.commits + this.observer.ownChanges();
      const value = await read();
      if (this.faults.commits + this.observer.ownChanges() === before || this.trace.failure) return value;
    }
  }

  catalogCopied(target: string): void {
    const [name] = /backup-\d+\.db/.exec(basename(target)) ?? [];
    if (name) this.backups.set(name, structuredClone(this.model.records));
  }

  async replaceCatalog(swap: () => Promise<Restoration>): Promise<Restoration> {
    this.observer.close();
    this.#reader = undefined;
    const restoration = await swap().finally(() => (this.observer = new Observer(this.home)));
    this.time.doubtAllSoFar();
    const records = this.backups.get(basename(restoration.file ?? ''));
    if (records) this.model.restored(structuredClone(records));
    return restoration;
  }

  close(): void {
    for (const process of this.alive) process.exit();
    this.observer.close();
  }

  protected committed(): void {
    this.#halts.observe();
    this.model.observe();
  }

  async #waitFor(isOver: () => boolean, what: string): Promise<void> {
    for (let waits = 0; !isOver() && !this.trace.failure; waits += 1) {
      // A reply that is ready at once is taken before the engine's next turn.
      for (let tick = 0; tick < 5; tick += 1) await Promise.resolve();
      if (!isOver()) await this.machine.clock.advance(waits < TURNS_BEFORE_TIME_PASSES ? 0 : 200);
      if (waits === MAX_WAITS) this.trace.fail('all work ends', `${what} keeps the user waiting.`);
    }
  }

  #openReader(): Api {
    const { home, machine, observer, surroundings } = this;
    const { clock } = machine;
    const owner: FolderOwner = {
      home,
      env: ENVIRONMENT,
      sensors: surroundings.sensors,
      host: null,
      replaceCatalog: () => Promise.reject(new Error('The reader only reads.')),
    };
    const processes = { self: () => 'reader', check: machine.check };
    const runtime = compose<FolderOwner>(OWNER_FEATURES, {
      catalog: observer.catalog,
      clock,
      processes,
      machine,
      owner,
    });
    return createApi(runtime, new EngineLog(home, clock, ENVIRONMENT));
  }
}

export type UserMove = MoveOf<UserSimulation>;
