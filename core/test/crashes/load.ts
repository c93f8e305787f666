import { copyFileSync, mkdirSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '../../src/client/connection.ts';
import { unwrap, type OnCrash } from '../../src/contract/index.ts';
import type { Sandbox } from '../sandbox.ts';
import type { Random } from '../simulation/common/random.ts';
import { system } from './processes.ts';

const QUEUES = [
  { queue: 'default', slots: 8, backlog: 24 },
  { queue: 'long', slots: 2, backlog: 1 },
];
const CLI_EVERY_MS = 3000;

/** A request to add a job. It is `accepted` once Lull has replied with success. */
export interface JobRequest {
  tag: string;
  command: string | string[];
  exitCode: number;
  onCrash: OnCrash;
  accepted: boolean;
}

/** Keeps the queues full: over the socket while an engine runs, and with `lull add` at all times. */
export class Load {
  readonly requests: JobRequest[] = [];
  readonly #sandbox: Sandbox;
  readonly #random: Random;
  readonly #stopping = new AbortController();
  #feeders: Promise<unknown> = Promise.resolve();
  #engines = 0;

  constructor(sandbox: Sandbox, random: Random) {
    this.#sandbox = sandbox;
    this.#random = random;
    mkdirSync(sandbox.path('locks'));
    copyFileSync(system.jobFile, sandbox.path(basename(system.jobFile)));
  }

  async makeQueues(): Promise<void> {
    for (const { queue, slots } of QUEUES)
      await this.#sandbox.json('queue', 'set', queue, '--concurrency', String(slots));
  }

  /** Lets the long jobs that were started before this engine end. */
  noteRecovery(): void {
    this.#sandbox.write('engines', `${++this.#engines}\n`);
  }

  start(): void {
    this.#feeders = Promise.all([
      this.#repeat(20, () => this.#feedSocket()),
      this.#repeat(CLI_EVERY_MS, () => this.#feedCli()),
    ]);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#sandbox.write('finish');
    await this.#feeders;
  }

  async #repeat(everyMs: number, feed: () => Promise<void>): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      await feed();
      await sleep(everyMs, null, { signal }).catch(() => {});
    }
  }

  #newRequest(queue: string): JobRequest {
    const random = this.#random;
    const tag = `job-${this.requests.length + 1}`;
    const seconds = random.pick([0, 0, 0, 0.01, 0.03, 0.1, 0.3]);
    const exitCode = random.pick([0, 0, 0, 0, 7]);
    const shape = queue === 'long' ? 'long' : random.pick(['plain', 'plain', 'chatty', 'slow', 'detached']);
    const args = [tag, String(seconds), String(exitCode), shape];
    const command = system.jobCommand(this.#sandbox, args, this.requests.length % 2 === 0);
    const onCrash = random.pick<OnCrash>(['rerun', 'rerun', 'rerun', 'fail']);
    const request = { tag, command, exitCode, onCrash, accepted: false };
    this.requests.push(request);
    return request;
  }

  async #feedSocket(): Promise<void> {
    const connection = await Connection.open(this.#sandbox.home);
    while (connection?.open && !this.#stopping.signal.aborted) {
      for (const target of QUEUES) await this.#topUp(connection, target);
      await sleep(20);
    }
    connection?.close();
  }

  async #topUp(connection: Connection, { queue, slots, backlog }: (typeof QUEUES)[number]): Promise<void> {
    const counts = await connection.request('jobs.count', { queue });
    if (!counts || 'error' in counts) return;
    const { pending, running } = unwrap<'jobs.count'>(counts);
    // Jobs that a dying keeper refused are delayed by 15 s, so they fill the backlog without filling a slot.
    for (let wanted = Math.max(backlog - pending, slots - running); wanted > 0; wanted -= 1) {
      const request = this.#newRequest(queue);
      const { tag: name, command, onCrash } = request;
      const reply = await connection.request('jobs.add', {
        name,
        command,
        onCrash,
        queue,
        cwd: this.#sandbox.work,
      });
      request.accepted = reply !== null && 'value' in reply;
      if (!request.accepted) return;
    }
  }

  async #feedCli(): Promise<void> {
    const request = this.#newRequest('default');
    const { tag, onCrash, command } = request;
    const { code } = await this.#sandbox.lull(
      'add',
      '--name',
      tag,
      '--on-crash',
      onCrash,
      '--',
      ...[command].flat(),
    );
    request.accepted = code === 0;
  }
}
