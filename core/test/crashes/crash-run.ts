import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { catalogFile } from '../../src/catalog/backup-files.ts';
import { Session } from '../../src/cli/session/session.ts';
import type { Sandbox } from '../sandbox.ts';
import { Random } from '../simulation/common/random.ts';
import { auditCatalog, auditJob, emptyTrace, readLog, type ReportedJob, type TimeSpan } from './audit.ts';
import { EngineProcess, type Phase } from './engine-process.ts';
import { Load } from './load.ts';
import { kill, system } from './processes.ts';

export const VICTIMS = ['engine', 'keeper', 'both'] as const;
export type Victim = (typeof VICTIMS)[number];

const WORK_MS = 800;
const KILLS_PER_ROUND = 10;
const TIMEOUT_MS = 60_000;

export interface Findings {
  /** The guarantees that were broken. */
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
  timeoutMs: number,
  everyMs = 50,
): Promise<boolean> {
  for (const since = performance.now(); !(await holds()); await sleep(everyMs))
    if (performance.now() - since > timeoutMs) return false;
  return true;
}

/** Kills a sandbox's engine and keepers under load, and then checks the guarantees. */
export class CrashRun {
  readonly load: Load;
  readonly #sandbox: Sandbox;
  readonly #random: Random;
  readonly #kills: Findings['kills'] = [];
  readonly #faults: string[] = [];
  readonly #keeperKills: TimeSpan[] = [];
  /** How long each phase took the last time that it ran to its end. */
  readonly #lengthsMs: Record<Phase, number> = { 'start-up': 0, recovery: 0, work: WORK_MS };
  #engine: EngineProcess | null = null;

  constructor(sandbox: Sandbox, seed: number) {
    this.#sandbox = sandbox;
    // The load has its own generator, since the number of jobs between two kills depends on the machine's speed.
    this.#random = new Random(2 * seed);
    this.load = new Load(sandbox, new Random(2 * seed + 1));
  }

  async begin(): Promise<void> {
    await this.load.makeQueues();
    await this.#engineIn('work');
    this.load.start();
  }

  /** Kills at a random moment of a random phase. The findings record what was really killed, and in which phase. */
  async killOnce(victims = this.#usualVictims()): Promise<void> {
    const random = this.#random;
    const victim = random.pick(victims);
    const targetPhase = random.pick<Phase>(['start-up', 'recovery', 'recovery', 'work', 'work']);
    const moment = random.fraction();
    const awaitsCommand = random.chance(0.75) && targetPhase === 'work';
    const sparesOlder = random.chance(0.3);

    const engine = await this.#engineIn(targetPhase);
    if (awaitsCommand) await this.#nextCommand();
    await sleep(moment * this.#lengthsMs[targetPhase]);
    const hasKeeper = (): boolean => system.findKeepers(this.#sandbox).length > 0;
    if (victim === 'keeper' && !(await waitUntil(hasKeeper, TIMEOUT_MS, 5)))
      throw new Error('The engine starts no keeper, though jobs wait.');
    const keepers = victim === 'engine' ? [] : system.findKeepers(this.#sandbox);

    const phase = engine.phase();
    const ended = victim === 'keeper' ? null : engine.kill();
    const hit = keepers.slice(sparesOlder ? -1 : 0).filter((pid) => this.#killKeeper(pid));
    if (ended) {
      await ended;
      this.#engine = null;
      appendFileSync(this.#sandbox.path('log'), 'engine-killed\n');
    } else if (hit.length === 0) return this.killOnce(victims);

    const count = this.#kills.push({ victim: hit.length > 0 ? victim : 'engine', phase });
    for (const fault of auditCatalog(catalogFile(this.#sandbox.home)))
      this.#faults.push(`After kill ${count}: ${fault}`);
  }

  /** Lets an engine finish the work, and stops it. */
  async finishWork(): Promise<void> {
    const engine = await this.#engineIn('work');
    await this.load.stop();
    const session = new Session(this.#sandbox.home);
    await waitUntil(async () => {
      const { pending, running } = await session.call('jobs.count', {});
      return pending + running === 0;
    }, TIMEOUT_MS);
    session.close();
    await engine.stop();
    this.#engine = null;
  }

  /** A keeper that no engine ever reached waits 10 s for one, so `patienceMs` must outlast that. */
  async audit(timeoutMs = TIMEOUT_MS): Promise<Findings> {
    const sandbox = this.#sandbox;
    await waitUntil(() => sandbox.processes().length === 0, timeoutMs);
    const strays = sandbox
      .processes()
      .map(({ pid, command }) => `Process ${pid} was left running: ${command}`);

    const reported = Map.groupBy(await this.#readJobs(), ({ name }) => name);
    const traces = readLog(sandbox.read('log'), system.reapers());
    const { requests } = this.load;
    const faults = requests.flatMap((request) =>
      auditJob(
        request,
        reported.get(request.tag) ?? [],
        traces.get(request.tag) ?? emptyTrace(),
        this.#keeperKills,
      ),
    );

    const starts = [...traces.values()].flatMap((trace) => trace.starts);
    const accepted = requests.filter((request) => request.accepted).length;
    return {
      faults: [...this.#faults, ...faults, ...strays],
      kills: this.#kills,
      jobs: {
        accepted,
        unanswered: requests.length - accepted,
        starts: starts.length,
        outlivedEngine: starts.filter((start) => start.outlivedEngine).length,
        repeated: starts.length - traces.size,
        givenUp: [...reported.values()].flat().filter(({ runs }) => runs.at(-1)?.outcome === 'lost').length,
      },
    };
  }

  /**
   * A keeper's death allows a job to repeat, which could hide a needless repeat. So every third round kills no keeper.
   */
  #usualVictims(): Victim[] {
    return Math.floor(this.#kills.length / KILLS_PER_ROUND) % 3 === 0
      ? ['engine']
      : ['engine', 'keeper', 'both', 'both'];
  }

  /** Waits for a command to start. On a slow machine the engine would otherwise usually be killed before that. */
  async #nextCommand(): Promise<void> {
    const { length } = this.#sandbox.read('log');
    if (!(await waitUntil(() => this.#sandbox.read('log').includes('start ', length), TIMEOUT_MS, 20)))
      throw new Error('The engine starts no command, though jobs wait.');
  }

  #killKeeper(pid: number): boolean {
    // Logged before the kill, or the job could start again before the log shows the reason.
    appendFileSync(this.#sandbox.path('log'), `keeper-killed ${pid}\n`);
    const from = Date.now();
    const hit = kill(pid);
    this.#keeperKills.push({ from, to: Date.now() });
    return hit;
  }

  async #engineIn(phase: Phase): Promise<EngineProcess> {
    if (this.#engine) {
      await this.#engine.waitForPhase(phase);
      return this.#engine;
    }
    const engine = (this.#engine = new EngineProcess(this.#sandbox, () => this.load.noteRecovery()));
    if (phase !== 'start-up') this.#lengthsMs['start-up'] = await engine.waitForPhase('recovery');
    if (phase === 'work') this.#lengthsMs.recovery = await engine.waitForPhase('work');
    return engine;
  }

  async #readJobs(): Promise<ReportedJob[]> {
    const engine = await this.#engineIn('work');
    const session = new Session(this.#sandbox.home);
    const reported: ReportedJob[] = [];
    for (let cursor: number | null | undefined; cursor !== null;) {
      const page = await session.call('jobs.list', { cursor, limit: 1000 });
      for (const { id } of page.items) {
        const { text } = await session.call('jobs.output', { id });
        const job = await session.call('jobs.get', { id });
        reported.push({ ...job, outputIsWhole: text.endsWith(`done with ${job.name}\n`) });
      }
      cursor = page.next;
    }
    session.close();
    await engine.stop();
    this.#engine = null;
    return reported;
  }
}
