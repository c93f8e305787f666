import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '../../src/client/connection.ts';
import { unwrap, type OnCrash } from '../../src/contract/index.ts';
import type { Sandbox } from '../sandbox.ts';
import type { Dice } from '../simulation/dice.ts';

export const SLOTS = 8;

const BACKLOG = 3 * SLOTS;
const CLI_EVERY_MS = 3000;

/** A job that was asked for. It is `accepted` once Lull has answered. */
export interface Order {
  tag: string;
  command: string[];
  exitCode: number;
  onCrash: OnCrash;
  accepted: boolean;
}

/** Keeps the queue full, over the socket while there is an engine, and with `lull add` whether or not there is. */
export class Load {
  readonly orders: Order[] = [];
  readonly #sandbox: Sandbox;
  readonly #dice: Dice;
  readonly #stopping = new AbortController();
  #feeders: Promise<unknown> = Promise.resolve();

  constructor(sandbox: Sandbox, dice: Dice) {
    this.#sandbox = sandbox;
    this.#dice = dice;
    mkdirSync(sandbox.path('locks'));
    copyFileSync(join(import.meta.dirname, 'job.sh'), sandbox.path('job.sh'));
  }

  start(): void {
    this.#feeders = Promise.all([
      this.#repeat(20, () => this.#feedSocket()),
      this.#repeat(CLI_EVERY_MS, () => this.#feedCli()),
    ]);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#feeders;
  }

  async #repeat(everyMs: number, feed: () => Promise<void>): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      await feed();
      await sleep(everyMs, null, { signal }).catch(() => {});
    }
  }

  #order(): Order {
    const dice = this.#dice;
    const tag = `job-${this.orders.length + 1}`;
    const seconds = dice.chance(0.03) ? 2 : dice.pick([0, 0, 0, 0.01, 0.03, 0.1, 0.3]);
    const exitCode = dice.pick([0, 0, 0, 0, 7]);
    const shape = dice.pick(['plain', 'plain', 'chatty', 'slow', 'detached']);
    const command = ['sh', 'job.sh', tag, String(seconds), String(exitCode), shape];
    const onCrash = dice.pick<OnCrash>(['rerun', 'rerun', 'rerun', 'fail']);
    const order = { tag, command, exitCode, onCrash, accepted: false };
    this.orders.push(order);
    return order;
  }

  async #feedSocket(): Promise<void> {
    const connection = await Connection.open(this.#sandbox.home);
    while (connection?.open && !this.#stopping.signal.aborted) {
      const counts = await connection.request('jobs.count', {});
      if (!counts || 'error' in counts) break;
      const { pending, running } = unwrap<'jobs.count'>(counts);
      // Jobs that a dying keeper refused are put off for 15 s, and fill the backlog without filling a slot.
      for (let wanted = Math.max(BACKLOG - pending, SLOTS - running); wanted > 0; wanted -= 1) {
        const order = this.#order();
        const { tag: name, command, onCrash } = order;
        const reply = await connection.request('jobs.add', {
          name,
          command,
          onCrash,
          cwd: this.#sandbox.work,
        });
        order.accepted = reply !== null && 'value' in reply;
        if (!order.accepted) break;
      }
      await sleep(10);
    }
    connection?.close();
  }

  async #feedCli(): Promise<void> {
    const order = this.#order();
    const { tag, onCrash, command } = order;
    const { code } = await this.#sandbox.lull('add', '--name', tag, '--on-crash', onCrash, '--', ...command);
    order.accepted = code === 0;
  }
}
