import { FIRST_LEVEL } from './levels.ts';

/** The names of one queue's keys in Redis. Released workers use them, so they cannot change. */
export class RedisKeys {
  /** The start of BullMQ's own keys, for the jobs of one level. */
  static prefix(level: number): string {
    return level === FIRST_LEVEL ? 'lull:jobs' : `lull:jobs-${level}`;
  }

  /** BullMQ refuses a name with a colon. */
  readonly name: string;
  /** Holds a random id, which a flush of Redis removes. */
  readonly epoch = 'lull:epoch';

  constructor(queue: string) {
    this.name = encodeURIComponent(queue);
  }

  /** A hash of tickets by token. A ticket is the right to run a job: empty while on offer, then its worker's id. */
  get tickets(): string {
    return `lull:tickets:${this.name}`;
  }

  /** An empty message signed by the engine, so that a worker can tell a forged job from having the wrong key. */
  get keySample(): string {
    return `lull:sample:${this.name}`;
  }

  /** A hash by worker id. */
  get heartbeats(): string {
    return `lull:workers:${this.name}`;
  }

  /** A hash by token. BullMQ would drop the result of a job whose lock was lost, so they are kept here. */
  results(catalogId: string): string {
    return `lull:results:${this.name}:${catalogId}`;
  }

  /** How far one worker's clock is from one engine's. */
  skew(catalogId: string, workerId: string): string {
    return `lull:skew:${catalogId}:${workerId}`;
  }

  /** A hash of a run's output by offset. */
  output(token: string): string {
    return `lull:output:${token}`;
  }

  carry(token: string): string {
    return `lull:carry:${token}`;
  }
}
