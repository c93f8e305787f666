import type { Redis } from 'ioredis';
import { DAY, SECOND } from '../../../contract/index.ts';
import { delay, type Clock } from '../../../timers/clock.ts';
import type { Layout } from '../layout.ts';
import { catalogOf, type Message } from '../messages.ts';
import type { Seal } from '../seal.ts';

// The engine removes them. This is for one that never comes back.
const KEPT_MS = 90 * DAY;

// A connection that breaks sends its unanswered commands again, so this must agree with itself.
const TAKE_TICKET = `
  local held = redis.call('HGET', KEYS[1], ARGV[1])
  if held == '' then redis.call('HSET', KEYS[1], ARGV[1], ARGV[2]) end
  return (held == '' or held == ARGV[2]) and 1 or 0`;

/** False only when the engine is known to sign with another key. */
export async function keyFits(redis: Redis, layout: Layout, seal: Seal): Promise<boolean> {
  const sample = await redis.get(layout.sample).catch(() => null);
  return sample === null || seal.open('sample', sample) !== null;
}

/** What a worker writes to Redis and reads from it, besides what BullMQ does. Each call waits out a lost connection. */
export class Post {
  readonly #redis: Redis;
  readonly #layout: Layout;
  readonly #seal: Seal;
  readonly #id: string;
  readonly #clock: Clock;

  constructor(redis: Redis, parts: { layout: Layout; seal: Seal; id: string; clock: Clock }) {
    this.#redis = redis;
    this.#layout = parts.layout;
    this.#seal = parts.seal;
    this.#id = parts.id;
    this.#clock = parts.clock;
  }

  /** Of all the workers that are given a job, one gets true. An error would have BullMQ drop the job and try the next. */
  async takeTicket(token: string): Promise<boolean> {
    return (
      (await this.#insist(() => this.#redis.eval(TAKE_TICKET, 1, this.#layout.tickets, token, this.#id))) ===
      1
    );
  }

  /** Answers, for each of its runs, whether this worker still has the ticket. */
  async beat(heartbeat: Message<'heartbeat'>): Promise<boolean[]> {
    const tokens = heartbeat.running.map(({ token }) => token);
    await this.#redis.hset(this.#layout.heartbeats, this.#id, this.#seal.close('heartbeat', heartbeat));
    if (tokens.length === 0) return [];
    return (await this.#redis.hmget(this.#layout.tickets, ...tokens)).map((holder) => holder === this.#id);
  }

  async sendOutput(chunk: Message<'output'>, droppedOffsets: number[]): Promise<void> {
    const key = this.#layout.output(chunk.token);
    await Promise.all([
      this.#redis.hset(key, chunk.offset, this.#seal.close('output', chunk)),
      this.#redis.pexpire(key, KEPT_MS),
      droppedOffsets.length > 0 && this.#redis.hdel(key, ...droppedOffsets.map(String)),
    ]);
  }

  async sendCarry(message: Message<'carry'>): Promise<void> {
    await this.#redis.set(
      this.#layout.carry(message.token),
      this.#seal.close('carry', message),
      'PX',
      KEPT_MS,
    );
  }

  async sendResult(result: Message<'result'>): Promise<void> {
    const [key, sealed] = [this.#layout.results(catalogOf(result.token)), this.#seal.close('result', result)];
    await this.#insist(() => this.#redis.hset(key, result.token, sealed));
  }

  async leave(): Promise<void> {
    await this.#redis.hdel(this.#layout.heartbeats, this.#id);
  }

  /** Tries until Redis takes it, as when it is out of memory or still loading. */
  async #insist(write: () => Promise<unknown>): Promise<unknown> {
    for (; this.#redis.status !== 'end'; await delay(this.#clock, SECOND)) {
      const answer = await write().catch(() => null);
      if (answer !== null) return answer;
    }
    return null;
  }
}
