import assert from 'node:assert/strict';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Session } from '../../src/cli/session/session.ts';
import { tryOr, type JobDetail } from '../../src/contract/index.ts';
import { listProcesses } from '../../src/platform/windows/processes.ts';
import { declare } from '../../src/platform/windows/win32.ts';
import { kill } from '../crashes/processes.ts';
import { WindowsSandbox } from '../windows-sandbox.ts';

const PATIENCE_MS = 60_000;
/** Ten beats of a process that is not paused. */
const STILL_FOR_MS = 1000;

const isWine = tryOr(() => declare<[]>('ntdll', 'intptr wine_get_version()')() !== 0, false);
/** Wine's cmd.exe expands a line twice, so there no way of passing it a % works. */
export const WITH_PERCENT = isWine ? [] : ['100%', '%PATH%'];

/** Waits for a value other than false, null or undefined. */
export async function until<T>(
  what: string,
  read: () => T | Promise<T>,
): Promise<Exclude<T, false | null | undefined>> {
  for (const since = performance.now(); performance.now() - since < PATIENCE_MS; await sleep(100)) {
    const value = await read();
    if (value) return value as Exclude<T, false | null | undefined>;
  }
  return assert.fail(`It never happened that ${what}.`);
}

export function isAlive(pid: number | undefined): boolean {
  return listProcesses().some((entry) => entry.pid === pid && !entry.zombie);
}

/** A user at the command line, with an engine. It acts through the CLI, and watches through the socket. */
export class Journey {
  readonly sandbox = new WindowsSandbox();
  readonly session = new Session(this.sandbox.home);
  #engine: ChildProcess | null = null;

  constructor() {
    cpSync(join(import.meta.dirname, 'programs'), this.sandbox.work, { recursive: true });
  }

  get enginePid(): number | undefined {
    return this.#engine?.pid;
  }

  async serve(): Promise<void> {
    this.#engine = await this.sandbox.serve();
  }

  async killEngine(): Promise<void> {
    const engine = this.#engine;
    if (engine?.kill('SIGKILL')) await once(engine, 'exit');
    this.#engine = null;
  }

  killKeeper(): void {
    const [keeper, ...others] = this.sandbox.keepers();
    assert.ok(keeper !== undefined && others.length === 0, 'There is one keeper');
    process.kill(keeper, 'SIGKILL');
  }

  /** Fails unless the CLI exits 0. */
  async lull(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.sandbox.lull(...args);
    assert.equal(code, 0, `lull ${args.join(' ')}: ${stdout}${stderr}`);
    return stdout;
  }

  /** Returns the job's id. */
  async add(...args: string[]): Promise<number> {
    return JSON.parse(await this.lull('--json', 'add', ...args)).id;
  }

  /** A shell line that runs one of programs/. By the full path the sandbox knows the process as its own. */
  line(program: string, args = ''): string {
    return `node "${this.sandbox.path(`${program}.cjs`)}" ${args}`;
  }

  /** A shell line whose `a` runs under cmd.exe, and whose `b` is a detached process that has lost its parent. */
  tree(): string {
    return `${this.line('detach', `"${this.sandbox.path('beat.cjs')}" b`)}& ${this.line('beat', 'a')}`;
  }

  /** Waits for that start of `tree`, and returns both process ids. */
  async treeStarted(count = 1): Promise<number[]> {
    return [await this.started('a', count), await this.started('b', count)];
  }

  /** Adds a `tree`, and pauses it by a need that holds again once the file `free` is written. */
  async addPausedTree(): Promise<{ id: number; pids: number[] }> {
    const free = this.sandbox.write('free');
    const id = await this.add('--while', 'check:if not exist free exit 1', '--', this.tree());
    const pids = await this.treeStarted();
    rmSync(free);
    await until('it was paused', async () => (await this.job(id)).pausedFor);
    await Promise.all([this.standsStill('a'), this.standsStill('b')]);
    return { id, pids };
  }

  job(id: number): Promise<JobDetail> {
    return this.session.call('jobs.get', { id });
  }

  ended(id: number): Promise<JobDetail> {
    return until(`job ${id} ended`, async () => {
      const job = await this.job(id);
      return job.state !== 'pending' && job.state !== 'running' && job;
    });
  }

  async output(id: number): Promise<string> {
    return (await this.session.call('jobs.output', { id })).text;
  }

  /** Returns the job's output. */
  async succeeded(id: number): Promise<string> {
    const { state, reason } = await this.ended(id);
    const output = await this.output(id);
    assert.equal(state, 'succeeded', `${reason}\n${output}`);
    return output;
  }

  starts(name: string): number[] {
    return this.sandbox.read(`${name}.starts`).split('\n').filter(Boolean).map(Number);
  }

  /** Waits for that start of beat.cjs, and returns its process id. */
  started(name: string, count = 1): Promise<number> {
    return until(`${name} started ${count} times`, () => this.starts(name)[count - 1]);
  }

  async beats(name: string): Promise<void> {
    const before = this.sandbox.read(`${name}.beats`);
    await until(`${name} made a beat`, () => this.sandbox.read(`${name}.beats`) !== before);
  }

  async standsStill(name: string): Promise<void> {
    await until(`${name} stood still`, async () => {
      const before = this.sandbox.read(`${name}.beats`);
      await sleep(STILL_FOR_MS);
      return this.sandbox.read(`${name}.beats`) === before;
    });
  }

  finish(name: string): void {
    this.sandbox.write(`${name}.go`);
  }

  async end(): Promise<void> {
    this.session.close();
    await this.killEngine();
    await until('its processes ended', () => {
      const left = this.sandbox.processes();
      for (const { pid } of left) kill(pid);
      return left.length === 0;
    });
    this.sandbox.remove();
  }
}

export function journey(name: string, steps: (user: Journey) => Promise<void>): void {
  void test(name, async (context) => {
    const user = new Journey();
    context.after(() => user.end());
    await user.serve();
    await steps(user);
  });
}
