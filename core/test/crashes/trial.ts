import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { catalogFile } from '../../src/catalog/backup-files.ts';
import { Session } from '../../src/cli/session/session.ts';
import type { Sandbox } from '../sandbox.ts';
import { Dice } from '../simulation/dice.ts';
import { auditCatalog, auditJob, emptyTrace, readLog, type Account, type Moment } from './audit.ts';
import { EngineProcess, type Phase } from './engine-process.ts';
import { Load } from './load.ts';
import { ancestors, findKeepers, kill } from './processes.ts';

export const VICTIMS = ['engine', 'keeper', 'both'] as const;
export type Victim = (typeof VICTIMS)[number];

const WORK_MS = 800;
const SPELL = 10;
const PATIENCE_MS = 60_000;

export interface Findings {
  /** Broken promises. */
  faults: string[];
  kills: { victim: Victim; phase: Phase }[];
  jobs: {
    accepted: number;
    unanswered: number;
    starts: number;
    outlivedEngine: number;
    repeated: number;
    givenUp: number;
  };
}

async function waitUntil(
  holds: () => boolean | Promise<boolean>,
  patienceMs: number,
  everyMs = 50,
): Promise<boolean> {
  for (const since = performance.now(); !(await holds()); await sleep(everyMs))
    if (performance.now() - since > patienceMs) return false;
  return true;
}

/** Kills a sandbox's engine and keepers under load, and then checks the promises. */
export class Trial {
  readonly load: Load;
  readonly #sandbox: Sandbox;
  readonly #dice: Dice;
  readonly #kills: Findings['kills'] = [];
  readonly #faults: string[] = [];
  readonly #keeperKills: Moment[] = [];
  /** How long each phase took the last time that it was seen whole. */
  readonly #lengthsMs: Record<Phase, number> = { 'start-up': 0, recovery: 0, work: WORK_MS };
  #engine: EngineProcess | null = null;

  constructor(sandbox: Sandbox, seed: number) {
    this.#sandbox = sandbox;
    // Dice of its own, since how many jobs are drawn between two kills depends on the machine's pace.
    this.#dice = new Dice(2 * seed);
    this.load = new Load(sandbox, new Dice(2 * seed + 1));
  }

  async begin(): Promise<void> {
    await this.load.makeQueues();
    await this.#engineIn('work');
    this.load.start();
  }

  /** Aims at a random moment of a random phase. The findings count what was really hit, and when. */
  async strike(victims = this.#usualVictims()): Promise<void> {
    const dice = this.#dice;
    const victim = dice.pick(victims);
    const aim = dice.pick<Phase>(['start-up', 'recovery', 'recovery', 'work', 'work']);
    const moment = dice.fraction();
    const awaitsCommand = dice.chance(0.75) && aim === 'work';
    const sparesOlder = dice.chance(0.3);

    const engine = await this.#engineIn(aim);
    if (awaitsCommand) await this.#nextCommand();
    await sleep(moment * this.#lengthsMs[aim]);
    const hasKeeper = (): boolean => findKeepers(this.#sandbox).length > 0;
    if (victim === 'keeper' && !(await waitUntil(hasKeeper, PATIENCE_MS, 5)))
      throw new Error('The engine starts no keeper, though jobs wait.');
    const keepers = victim === 'engine' ? [] : findKeepers(this.#sandbox);

    const phase = engine.phase();
    const ended = victim === 'keeper' ? null : engine.end('SIGKILL');
    const hit = keepers.slice(sparesOlder ? -1 : 0).filter((pid) => this.#killKeeper(pid));
    if (ended) {
      await ended;
      this.#engine = null;
      appendFileSync(this.#sandbox.path('log'), 'engine-killed\n');
    } else if (hit.length === 0) return this.strike(victims);

    const count = this.#kills.push({ victim: hit.length > 0 ? victim : 'engine', phase });
    for (const fault of auditCatalog(catalogFile(this.#sandbox.home)))
      this.#faults.push(`After kill ${count}: ${fault}`);
  }

  /** Lets an engine finish the work, and stops it. */
  async settle(): Promise<void> {
    const engine = await this.#engineIn('work');
    await this.load.stop();
    const session = new Session(this.#sandbox.home);
    await waitUntil(async () => {
      const { pending, running } = await session.call('jobs.count', {});
      return pending + running === 0;
    }, PATIENCE_MS);
    session.close();
    await engine.end('SIGTERM');
    this.#engine = null;
  }

  /** A keeper that no engine ever reached waits 10 s for one, so `patienceMs` must outlast that. */
  async examine(patienceMs = PATIENCE_MS): Promise<Findings> {
    const sandbox = this.#sandbox;
    await waitUntil(() => sandbox.processes().length === 0, patienceMs);
    const strays = sandbox.processes().map(({ pid, command }) => `Process ${pid} is a stray: ${command}`);

    const accounts = Map.groupBy(await this.#readAccounts(), ({ name }) => name);
    const traces = readLog(sandbox.read('log'), ancestors());
    const { orders } = this.load;
    const faults = orders.flatMap((order) =>
      auditJob(
        order,
        accounts.get(order.tag) ?? [],
        traces.get(order.tag) ?? emptyTrace(),
        this.#keeperKills,
      ),
    );

    const starts = [...traces.values()].flatMap((trace) => trace.starts);
    const accepted = orders.filter((order) => order.accepted).length;
    return {
      faults: [...this.#faults, ...faults, ...strays],
      kills: this.#kills,
      jobs: {
        accepted,
        unanswered: orders.length - accepted,
        starts: starts.length,
        outlivedEngine: starts.filter((start) => start.outlivedEngine).length,
        repeated: starts.length - traces.size,
        givenUp: [...accounts.values()].flat().filter(({ runs }) => runs.at(-1)?.outcome === 'lost').length,
      },
    };
  }

  /** A keeper's death excuses a repeat, so every third spell has none. */
  #usualVictims(): Victim[] {
    return Math.floor(this.#kills.length / SPELL) % 3 === 0
      ? ['engine']
      : ['engine', 'keeper', 'both', 'both'];
  }

  /** On a slow machine an engine would otherwise seldom live to start one. */
  async #nextCommand(): Promise<void> {
    const { length } = this.#sandbox.read('log');
    if (!(await waitUntil(() => this.#sandbox.read('log').includes('start ', length), PATIENCE_MS, 20)))
      throw new Error('The engine starts no command, though jobs wait.');
  }

  #killKeeper(pid: number): boolean {
    // Logged first, as a job could otherwise start again before its reason to is in the log.
    appendFileSync(this.#sandbox.path('log'), `keeper-killed ${pid}\n`);
    const from = Date.now();
    const hit = kill(pid);
    this.#keeperKills.push({ from, to: Date.now() });
    return hit;
  }

  async #engineIn(phase: Phase): Promise<EngineProcess> {
    if (this.#engine) {
      await this.#engine.reach(phase);
      return this.#engine;
    }
    const engine = (this.#engine = new EngineProcess(this.#sandbox, () => this.load.noteRecovery()));
    if (phase !== 'start-up') this.#lengthsMs['start-up'] = await engine.reach('recovery');
    if (phase === 'work') this.#lengthsMs.recovery = await engine.reach('work');
    return engine;
  }

  async #readAccounts(): Promise<Account[]> {
    const engine = await this.#engineIn('work');
    const session = new Session(this.#sandbox.home);
    const accounts: Account[] = [];
    for (let cursor: number | null | undefined; cursor !== null;) {
      const page = await session.call('jobs.list', { cursor, limit: 1000 });
      for (const { id } of page.items) {
        const { text } = await session.call('jobs.output', { id });
        const job = await session.call('jobs.get', { id });
        accounts.push({ ...job, outputIsWhole: text.endsWith(`done with ${job.name}\n`) });
      }
      cursor = page.next;
    }
    session.close();
    await engine.end('SIGTERM');
    this.#engine = null;
    return accounts;
  }
}
