import { randomUUID } from 'node:crypto';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { RemoteAddress } from '../../contract/index.ts';
import { RedisKeys } from './redis-keys.ts';
import { VALID_FOR_MS, type Message } from './messages.ts';
import { connect } from './connect.ts';
import { FIRST_LEVEL, levelOfJob, LEVELS } from './levels.ts';
import { Signer } from './signer.ts';

const REMOVE_TICKET = `
  local held = redis.call('HGET', KEYS[1], ARGV[1])
  if held == '' or ARGV[2] == 'even if taken' then redis.call('HDEL', KEYS[1], ARGV[1]) end
  return held`;

/** `offered`: no worker has taken its ticket. `unqueued`: the same, but BullMQ does not have the job. */
export type JobLocation = 'offered' | 'unqueued' | 'taken' | 'missing';

const pairs = (flat: string[]): [string, string][] =>
  flat.flatMap((field, index) => (index % 2 === 0 ? [[field, flat[index + 1] ?? '']] : []));

export interface RedisConnectionOptions {
  address: RemoteAddress;
  key: string;
  queue: string;
  catalogId: string;
}

/** The engine's connection to one queue in Redis. It cannot be used again after a failure. */
export class RedisConnection {
  readonly signer: Signer;
  readonly #redis: Redis;
  readonly #keys: RedisKeys;
  readonly #results: string;
  /** By level, from the first. */
  readonly #queues: Queue[];
  readonly #catalogId: string;
  #serverId: string | undefined;

  static async open(options: RedisConnectionOptions, signal: AbortSignal): Promise<RedisConnection> {
    return new RedisConnection(await connect(options.address, signal), options);
  }

  private constructor(redis: Redis, { key, queue, catalogId }: RedisConnectionOptions) {
    this.signer = new Signer(key, queue);
    this.#redis = redis;
    this.#catalogId = catalogId;
    this.#keys = new RedisKeys(queue);
    this.#results = this.#keys.results(catalogId);
    this.#queues = LEVELS.map((level) =>
      new Queue(this.#keys.name, {
        connection: redis,
        prefix: RedisKeys.prefix(level),
        // The catalog keeps the history and decides on retries.
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true, attempts: 1 },
        streams: { events: { maxLen: 100 } },
      }).on('error', () => {}),
    );
  }

  /** Changes when Redis is flushed, and when it restarts, because it may have lost its latest writes. */
  async epoch(): Promise<string> {
    this.#serverId ??= /^run_id:(\w+)/m.exec(await this.#redis.info('server'))?.[1] ?? '';
    const contents = await this.#redis.get(this.#keys.epoch);
    if (contents !== null) return `${this.#serverId} ${contents}`;
    await this.#redis.set(this.#keys.epoch, randomUUID(), 'NX');
    return this.epoch();
  }

  /** Ignores a failure: a full Redis refuses the write, and results must still be collected. */
  async writeKeySample(): Promise<void> {
    await this.#redis.set(this.#keys.keySample, this.signer.sign('sample', {})).catch(() => {});
  }

  /** Yields this catalog's tickets, a page at a time. */
  async *tickets(): AsyncGenerator<[token: string, holder: string][]> {
    const [key, mine] = [this.#keys.tickets, `${this.#catalogId}-*`];
    let cursor = '0';
    do {
      const [next, flat] = await this.#redis.hscan(key, cursor, 'MATCH', mine, 'COUNT', 500);
      yield pairs(flat);
      cursor = next;
    } while (cursor !== '0');
  }

  heartbeats(): Promise<Record<string, string>> {
    return this.#redis.hgetall(this.#keys.heartbeats);
  }

  /** Ignores a failure, as `writeKeySample` does. */
  async writeSkew(skew: Message<'skew'>): Promise<void> {
    const key = this.#keys.skew(this.#catalogId, skew.workerId);
    await this.#redis.set(key, this.signer.sign('skew', skew), 'PX', VALID_FOR_MS).catch(() => {});
  }

  async dropHeartbeats(ids: string[]): Promise<void> {
    if (ids.length > 0) await this.#redis.hdel(this.#keys.heartbeats, ...ids);
  }

  /** BullMQ ignores a job whose id it already has, so offering a job twice is safe. */
  async offer(jobs: { job: Message<'job'>; priority: number }[]): Promise<void> {
    if (jobs.length === 0) return;
    await Promise.all([
      this.writeKeySample(),
      ...jobs.map(({ job }) => this.#redis.hsetnx(this.#keys.tickets, job.token, '')),
    ]);
    for (const [level, ofLevel] of Map.groupBy(jobs, ({ job }) => levelOfJob(job.payload)))
      await this.#queues[level - FIRST_LEVEL]?.addBulk(
        ofLevel.map(({ job, priority }) => ({
          name: job.kind,
          data: this.signer.sign('job', job),
          // To BullMQ, 1 is the highest and 0 is none.
          opts: { jobId: job.token, priority: priority + 1 },
        })),
      );
  }

  async locate(tokens: string[]): Promise<JobLocation[]> {
    if (tokens.length === 0) return [];
    // Read in this order, or a job that was taken and finished between the two reads would look unqueued.
    const queued = await Promise.all(
      tokens.map((token) => this.#redis.exists(this.#queues.map((queue) => queue.toKey(token)))),
    );
    const tickets = await this.#redis.hmget(this.#keys.tickets, ...tokens);
    return tickets.map((held, index) =>
      held === null ? 'missing' : held ? 'taken' : queued[index] ? 'offered' : 'unqueued',
    );
  }

  /** Returns true if no worker had taken the job, so none will run it. A worker that loses a ticket stops its command. */
  async withdraw(token: string, when: 'if on offer' | 'even if taken'): Promise<boolean> {
    await Promise.all(this.#queues.map((queue) => queue.remove(token)));
    return (await this.#redis.eval(REMOVE_TICKET, 1, this.#keys.tickets, token, when)) === '';
  }

  /** Returns a page of results. It is empty only if Redis has none. */
  async results(): Promise<[token: string, signed: string][]> {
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

  /** Calls `store` with each chunk of output, oldest first, and then deletes the chunk. */
  async takeOutput(token: string, store: (signed: string) => void): Promise<void> {
    const key = this.#keys.output(token);
    for (const offset of (await this.#redis.hkeys(key)).sort((a, b) => Number(a) - Number(b))) {
      const signed = await this.#redis.hget(key, offset);
      if (signed !== null) store(signed);
      await this.#redis.hdel(key, offset);
    }
  }

  carry(token: string): Promise<string | null> {
    return this.#redis.get(this.#keys.carry(token));
  }

  /** Deletes the tickets, output, carry and results of runs that have ended. */
  async forget(tokens: string[]): Promise<void> {
    if (tokens.length === 0) return;
    await Promise.all([
      this.#redis.hdel(this.#keys.tickets, ...tokens),
      this.#redis.del(tokens.flatMap((token) => [this.#keys.output(token), this.#keys.carry(token)])),
      this.dropResults(tokens),
    ]);
  }

  close(): void {
    this.#redis.disconnect();
  }
}
