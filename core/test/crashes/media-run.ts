import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Session } from '../../src/cli/session/session.ts';
import { LullError, tryOr, type Call, type Job } from '../../src/contract/index.ts';
import { makeMedia, type MediaSizes } from '../media/media-folder.ts';
import { BATCHES, MediaWork } from '../media/media-work.ts';
import { makeReferences } from '../media/references.ts';
import type { Sandbox } from '../sandbox.ts';
import { Random } from '../simulation/common/random.ts';
import { EngineProcess } from './engine-process.ts';
import { kill, system } from './processes.ts';

export const KILLS = ['kill engine', 'kill keeper', 'kill command', 'kill all', 'kill while paused'] as const;
export const REQUESTS = ['cancel job', 'cancel batch', 'pause job', 'pause batch', 'pause queue'] as const;
export type Disturbance = (typeof KILLS | typeof REQUESTS)[number];

const LOOK_EVERY_MS = 50;
const TIMEOUT_MS = 180_000;
const CONVERTER = /^\S*(convert|magick|ffmpeg) /;

export interface MediaFindings {
  faults: string[];
  /** `metConversion`: a program that it was aimed at was converting just before it. `metWrite`: and had written. */
  disturbances: { what: Disturbance; metConversion: boolean; metWrite: boolean }[];
  files: { sound: number; corrupt: number };
  looks: number;
  resultsChecked: number;
  rests: number;
}

interface Converter {
  pid: number;
  jobId: number;
  hasWritten: boolean;
}

/** Kills, cancels and pauses the starters' real conversions, and checks that every result is whole or absent. */
export class MediaRun {
  readonly #sandbox: Sandbox;
  readonly #random: Random;
  readonly #isStaged: boolean;
  readonly #disturbances: MediaFindings['disturbances'] = [];
  readonly #call: Call = (method, input) => this.#connection.session.call(method, input);
  #connection!: { engine: EngineProcess; session: Session };
  #work!: MediaWork;
  #files = { sound: 0, corrupt: 0 };
  #looking: NodeJS.Timeout | undefined;
  #rests = 0;

  /** Without `isStaged` the same commands write straight to their results, which the audit must find fault with. */
  constructor(sandbox: Sandbox, seed: number, isStaged = true) {
    this.#sandbox = sandbox;
    this.#random = new Random(seed);
    this.#isStaged = isStaged;
  }

  async begin(sizes: MediaSizes): Promise<void> {
    const [folder = '', temporary = '', scratch = ''] = ['media', 'temporary', 'scratch'].map((name) => {
      mkdirSync(this.#sandbox.path(name));
      return this.#sandbox.path(name);
    });
    const files = makeMedia(folder, scratch, sizes);
    const corrupt = files.filter(({ isCorrupt }) => isCorrupt).length;
    this.#files = { sound: files.length - corrupt, corrupt };
    await this.#startEngine();
    const references = makeReferences(folder, files, await this.#call('batches.starters', {}), scratch);
    this.#work = new MediaWork({ folder, temporary, scratch, references }, this.#call);
    for (const name of BATCHES) await this.#call('queues.set', { name, when: 'always', concurrency: 2 });
    await this.#work.startPasses({ isStaged: this.#isStaged });
    this.#looking = setInterval(() => this.#work.look('during the run'), LOOK_EVERY_MS);
  }

  /** Kills, and as often as not first cancels or pauses. */
  async killOnce(): Promise<void> {
    const [request, victim] = [this.#random.pick(REQUESTS), this.#random.pick(KILLS)];
    if (this.#random.chance(0.5)) await this.disturb(request);
    await this.disturb(victim);
  }

  async disturb(what: Disturbance): Promise<void> {
    const [delayMs, holdMs] = [this.#random.logUniform(5, 600), this.#random.logUniform(20, 600)];
    const { target, job, all } = await this.#findConversion(delayMs, this.#random.fraction());
    const met = what === 'kill engine' || what === 'kill keeper' || what === 'kill all' ? all : [target];
    const record = {
      what,
      metConversion: met.some(({ pid }) => isConverting(pid)),
      metWrite: met.some(({ pid, hasWritten }) => hasWritten && isConverting(pid)),
    };
    this.#disturbances.push(record);
    const killsKeeper = this.#random.chance(0.5);
    const [ids, name] = [[job.id], job.queue];
    const call = this.#call;
    const hold = async (pause: Promise<unknown>, resume: () => Promise<unknown>): Promise<void> => {
      await pause;
      await sleep(holdMs);
      await resume();
    };
    // The job may have ended since it was found.
    const ask = (method: 'jobs.cancel' | 'jobs.pause' | 'jobs.resume'): Promise<unknown> =>
      call(method, { ids }).catch((error: unknown) => {
        if (!(error instanceof LullError && error.code === 'conflict')) throw error;
        if (method !== 'jobs.resume') Object.assign(record, { metConversion: false, metWrite: false });
      });
    const actions: Record<Disturbance, () => unknown> = {
      'kill engine': () => this.#crash([]),
      'kill keeper': () => system.findKeepers(this.#sandbox).forEach(kill),
      'kill command': () => kill(target.pid) && this.#work.killedJobs.add(job.id),
      'kill all': () =>
        // The keepers go first, or one could record that its command failed.
        this.#crash([
          ...system.findKeepers(this.#sandbox),
          ...this.#sandbox.processes().map(({ pid }) => pid),
        ]),
      'kill while paused': () =>
        hold(ask('jobs.pause'), async () => {
          await this.#crash(killsKeeper ? system.findKeepers(this.#sandbox) : []);
          await ask('jobs.resume');
        }),
      'cancel job': () => ask('jobs.cancel'),
      'cancel batch': () => call('batches.cancel', { name }),
      'pause job': () => hold(ask('jobs.pause'), () => ask('jobs.resume')),
      'pause batch': () => hold(call('batches.pause', { name }), () => call('batches.resume', { name })),
      'pause queue': () => hold(call('queues.pause', { name }), () => call('queues.resume', { name })),
    };
    await actions[what]();
  }

  /** Lets the work end, and gives what was disturbed one more pass. Every file must then be as it should. */
  async finish(): Promise<MediaFindings> {
    const work = this.#work;
    await this.#waitFor('the batches to end', () => work.isAtRest());
    await work.auditAtRest();
    await work.startPasses({ isStaged: this.#isStaged });
    await this.#waitFor('the last pass to end', () => work.isAtRest());
    const undone = await work.auditAtRest();
    this.stop();
    await this.#connection.engine.stop();
    const { faults, looks, resultsChecked } = work;
    const [disturbances, files, rests] = [this.#disturbances, this.#files, this.#rests + 2];
    return { faults: [...faults, ...undone], disturbances, files, looks, resultsChecked, rests };
  }

  stop(): void {
    clearInterval(this.#looking);
    this.#connection?.session.close();
  }

  async #startEngine(): Promise<void> {
    const engine = new EngineProcess(this.#sandbox, () => {});
    await engine.waitForPhase('work');
    this.#connection = { engine, session: new Session(this.#sandbox.home) };
  }

  async #crash(others: number[]): Promise<void> {
    const { engine, session } = this.#connection;
    const ended = engine.kill();
    others.forEach(kill);
    await ended;
    session.close();
    await this.#startEngine();
  }

  #listConverters(): Converter[] {
    return this.#sandbox.processes().flatMap(({ pid, command }) => {
      if (!CONVERTER.test(command)) return [];
      const variables = tryOr(() => readFileSync(`/proc/${pid}/environ`, 'utf8'), '');
      const jobId = Number(/(?:^|\0)LULL_JOB_ID=(\d+)/.exec(variables)?.[1]);
      const out = /(?:^|\0)LULL_OUT=([^\0]+)/.exec(variables)?.[1] ?? '';
      return jobId ? [{ pid, jobId, hasWritten: tryOr(() => statSync(out).size > 0, false) }] : [];
    });
  }

  /** Waits for a conversion that is under way after `delayMs`, and finds more work whenever none is left. */
  async #findConversion(
    delayMs: number,
    choice: number,
  ): Promise<{ target: Converter; job: Job; all: Converter[] }> {
    return this.#waitFor('a conversion', async () => {
      if (await this.#work.isAtRest()) await this.#renewWork();
      await sleep(delayMs);
      const { items } = await this.#call('jobs.list', { states: ['running'] });
      const all = this.#listConverters();
      const target = all[Math.floor(choice * all.length)];
      const job = items.find(({ id, cancelling }) => id === target?.jobId && !cancelling);
      return target && job && { target, job, all };
    });
  }

  /** Once every file is done, half of the results are deleted, and the rest are made again over the earlier ones. */
  async #renewWork(): Promise<void> {
    this.#rests += 1;
    const again = (await this.#work.auditAtRest()).length === 0 || this.#rests % 3 === 0;
    const random = new Random(this.#rests);
    if (again) this.#work.removeResults(() => random.chance(0.5));
    await this.#work.startPasses({ again, isStaged: this.#isStaged });
  }

  async #waitFor<Value>(what: string, look: () => Promise<Value | undefined | false>): Promise<Value> {
    for (const since = performance.now(); performance.now() - since < TIMEOUT_MS; await sleep(50)) {
      const value = await look();
      if (value) return value;
    }
    throw new Error(`Gave up waiting for ${what}.`);
  }
}

/** A process that has ended has no command line. */
function isConverting(pid: number): boolean {
  return tryOr(() => readFileSync(`/proc/${pid}/cmdline`).length > 0, false);
}
