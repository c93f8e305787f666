import type { Redis } from 'ioredis';
import { DAY, SECOND } from '../../../contract/index.ts';
import { delay, type Clock } from '../../../timers/clock.ts';
import { catalogOf, type Message } from '../messages.ts';
import { RedisKeys } from '../redis-keys.ts';
import { Signer } from '../signer.ts';
import type { WorkerOptions } from './options.ts';

// The engine deletes output and carry. They expire in case it never reconnects.
const EXPIRY_MS = 90 * DAY;

// After a reconnect, ioredis resends commands that had no reply, so this script must be idempotent.
const TAKE_TICKET = `
  local held = redis.call('HGET', KEYS[1], ARGV[1])
  if held == '' then redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) end
  return (held == '' or held == ARGV[2]) and 1 or 0`;

/** Returns false only if the engine is known to sign with another key. */
export async function keyMatches(redis: Redis, { key, queue }: WorkerOptions): Promise<boolean> {
  const keySample = await redis.get(new RedisKeys(queue).keySample).catch(() => null);
  return keySample === null || new Signer(key, queue).verify('sample', keySample) !== null;
}

/** A worker's own reads and writes in Redis, apart from BullMQ's. While disconnected, each call waits. */
export class WorkerConnection {
  readonly signer: Signer;
  readonly #redis: Redis;
  readonly #keys: RedisKeys;
  readonly #id: string;
  readonly #clock: Clock;

  constructor(redis: Redis, { key, queue, clock }: WorkerOptions, id: string) {
    this.signer = new Signer(key, queue);
    this.#redis = redis;
    this.#keys = new RedisKeys(queue);
    this.#id = id;
    this.#clock = clock;
  }

  /** Returns true for only one worker. It retries, because after an error BullMQ would drop the job and take the next. */
  async takeTicket(token: string): Promise<boolean> {
    const taken = await this.#retry(() =>
      this.#redis.eval(TAKE_TICKET, 1, this.#keys.tickets, token, this.#id),
    );
    return taken === 1;
  }

  /** Sends a heartbeat. Returns, for each run in it, whether this worker still holds the ticket. */
  async sendHeartbeat(heartbeat: Message<'heartbeat'>): Promise<boolean[]> {
    const tokens = heartbeat.running.map(({ token }) => token);
    await this.#redis.hset(this.#keys.heartbeats, this.#id, this.signer.sign('heartbeat', heartbeat));
    if (tokens.length === 0) return [];
    return (await this.#redis.hmget(this.#keys.tickets, ...tokens)).map((holder) => holder === this.#id);
  }

  /** How far this machine's clock is ahead of that of the job's engine, if that engine has said. Otherwise 0. */
  async readSkew(token: string): Promise<number> {
    const signed = await this.#redis.get(this.#keys.skew(catalogOf(token), this.#id)).catch(() => null);
    const skew = this.signer.verify('skew', signed);
    return skew?.workerId === this.#id ? skew.aheadMs : 0;
  }

  async sendOutput(chunk: Message<'output'>, droppedOffsets: number[]): Promise<void> {
    const key = this.#keys.output(chunk.token);
    await Promise.all([
      this.#redis.hset(key, chunk.offset, this.signer.sign('output', chunk)),
      this.#redis.pexpire(key, EXPIRY_MS),
      droppedOffsets.length > 0 && this.#redis.hdel(key, ...droppedOffsets.map(String)),
    ]);
  }

  async sendCarry(message: Message<'carry'>): Promise<void> {
    const signed = this.signer.sign('carry', message);
    await this.#redis.set(this.#keys.carry(message.token), signed, 'PX', EXPIRY_MS);
  }

  async sendResult(result: Message<'result'>): Promise<void> {
    const [key, signed] = [this.#keys.results(catalogOf(result.token)), this.signer.sign('result', result)];
    await this.#retry(() => this.#redis.hset(key, result.token, signed));
  }

  async removeHeartbeat(): Promise<void> {
    await this.#redis.hdel(this.#keys.heartbeats, this.#id);
  }

  /** Retries each second until Redis accepts the write. It refuses while out of memory or still loading. */
  async #retry(write: () => Promise<unknown>): Promise<unknown> {
    for (; this.#redis.status !== 'end'; await delay(this.#clock, SECOND)) {
      const reply = await write().catch(() => null);
      if (reply !== null) return reply;
    }
    return null;
  }
}
