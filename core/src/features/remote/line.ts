import { randomUUID } from 'node:crypto';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { RemoteAddress } from '../../contract/index.ts';
import { Layout } from './layout.ts';
import type { Message } from './messages.ts';
import { connect } from './redis.ts';
import { Seal } from './seal.ts';

const TAKE_TICKET_AWAY = `
  local held = redis.call('HGET', KEYS[1], ARGV[1])
  if held == '' or ARGV[2] == 'even if taken' then redis.call('HDEL', KEYS[1], ARGV[1]) end
  return held`;

/** `offered`: it has a ticket that no worker has taken. `unqueued`: the same, but BullMQ does not have the job. */
export type Whereabouts = 'offered' | 'unqueued' | 'taken' | 'missing';

const pairs = (flat: string[]): [string, string][] =>
  flat.flatMap((field, index) => (index % 2 === 0 ? [[field, flat[index + 1] ?? '']] : []));

export interface LineTerms {
  address: RemoteAddress;
  key: string;
  queue: string;
  catalogId: string;
}

/** The engine's connection to one queue in Redis. After any failure it is of no more use. */
export class Line {
  readonly seal: Seal;
  readonly #redis: Redis;
  readonly #layout: Layout;
  readonly #results: string;
  readonly #jobs: Queue;
  readonly #catalogId: string;
  #serverId: string | undefined;

  static async open(terms: LineTerms, signal: AbortSignal): Promise<Line> {
    return new Line(await connect(terms.address, signal), terms);
  }

  private constructor(redis: Redis, { key, queue, catalogId }: LineTerms) {
    this.seal = new Seal(key, queue);
    this.#redis = redis;
    this.#catalogId = catalogId;
    this.#layout = new Layout(queue);
    this.#results = this.#layout.results(catalogId);
    this.#jobs = new Queue(this.#layout.name, {
      connection: redis,
      prefix: Layout.PREFIX,
      // The catalog keeps the history and decides on retries.
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true, attempts: 1 },
      streams: { events: { maxLen: 100 } },
    });
    this.#jobs.on('error', () => {});
  }

  /** Changes when Redis is emptied, and when it restarts, since it may come back without its latest writes. */
  async epoch(): Promise<string> {
    this.#serverId ??= /^run_id:(\w+)/m.exec(await this.#redis.info('server'))?.[1] ?? '';
    const contents = await this.#redis.get(this.#layout.epoch);
    if (contents !== null) return `${this.#serverId} ${contents}`;
    await this.#redis.set(this.#layout.epoch, randomUUID(), 'NX');
    return this.epoch();
  }

  /** A Redis that is full refuses it, and results must be collected all the same. */
  async leaveSample(): Promise<void> {
    await this.#redis.set(this.#layout.sample, this.seal.close('sample', {})).catch(() => {});
  }

  /** This catalog's tickets, some at a time. */
  async *tickets(): AsyncGenerator<[token: string, holder: string][]> {
    const [key, mine] = [this.#layout.tickets, `${this.#catalogId}-*`];
    let cursor = '0';
    do {
      const [next, flat] = await this.#redis.hscan(key, cursor, 'MATCH', mine, 'COUNT', 500);
      yield pairs(flat);
      cursor = next;
    } while (cursor !== '0');
  }

  heartbeats(): Promise<Record<string, string>> {
    return this.#redis.hgetall(this.#layout.heartbeats);
  }

  async dropHeartbeats(ids: string[]): Promise<void> {
    if (ids.length > 0) await this.#redis.hdel(this.#layout.heartbeats, ...ids);
  }

  /** BullMQ ignores a job whose id it has, so a job can be offered again. */
  async offer(jobs: { job: Message<'job'>; priority: number }[]): Promise<void> {
    if (jobs.length === 0) return;
    await Promise.all([
      this.leaveSample(),
      ...jobs.map(({ job }) => this.#redis.hsetnx(this.#layout.tickets, job.token, '')),
    ]);
    await this.#jobs.addBulk(
      jobs.map(({ job, priority }) => ({
        name: job.kind,
        data: this.seal.close('job', job),
        // To BullMQ, 1 is the highest and 0 is none.
        opts: { jobId: job.token, priority: priority + 1 },
      })),
    );
  }

  async locate(tokens: string[]): Promise<Whereabouts[]> {
    if (tokens.length === 0) return [];
    // In this order, or a job that was taken and done in between would seem to be unqueued.
    const queued = await Promise.all(tokens.map((token) => this.#redis.exists(this.#jobs.toKey(token))));
    const tickets = await this.#redis.hmget(this.#layout.tickets, ...tokens);
    return tickets.map((held, index) =>
      held === null ? 'missing' : held ? 'taken' : queued[index] ? 'offered' : 'unqueued',
    );
  }

  /** True when no worker had taken the job, and so none will. One whose ticket goes ends its command. */
  async withdraw(token: string, when: 'if on offer' | 'even if taken'): Promise<boolean> {
    await this.#jobs.remove(token);
    return (await this.#redis.eval(TAKE_TICKET_AWAY, 1, this.#layout.tickets, token, when)) === '';
  }

  /** Some of the results that wait, by token. None only when there are none. */
  async results(): Promise<[token: string, sealed: string][]> {
    for (let cursor = '0'; ;) {
      const [next, flat] = await this.#redis.hscan(this.#results, cursor, 'COUNT', 200);
      if (flat.length > 0 || next === '0') return pairs(flat);
      cursor = next;
    }
  }

  async hasResult(token: string): Promise<boolean> {
    return (await this.#redis.hexists(this.#results, token)) === 1;
  }

  async dropResults(tokens: string[]): Promise<void> {
    if (tokens.length > 0) await this.#redis.hdel(this.#results, ...tokens);
  }

  /** Passes on the output that waits, oldest first, and drops each chunk once it is stored. */
  async takeOutput(token: string, store: (sealed: string) => void): Promise<void> {
    const key = this.#layout.output(token);
    for (const offset of (await this.#redis.hkeys(key)).sort((a, b) => Number(a) - Number(b))) {
      const sealed = await this.#redis.hget(key, offset);
      if (sealed !== null) store(sealed);
      await this.#redis.hdel(key, offset);
    }
  }

  carry(token: string): Promise<string | null> {
    return this.#redis.get(this.#layout.carry(token));
  }

  /** Removes all that is left of runs that have ended. */
  async forget(tokens: string[]): Promise<void> {
    if (tokens.length === 0) return;
    await Promise.all([
      this.#redis.hdel(this.#layout.tickets, ...tokens),
      this.#redis.del(tokens.flatMap((token) => [this.#layout.output(token), this.#layout.carry(token)])),
      this.dropResults(tokens),
    ]);
  }

  close(): void {
    this.#redis.disconnect();
  }
}
