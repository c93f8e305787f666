/** The names of one queue's keys in Redis. Released workers use them, so they cannot change. */
export class RedisKeys {
  /** The start of BullMQ's own keys. */
  static readonly PREFIX = 'lull:jobs';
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

  /** A hash of a run's output by offset. */
  output(token: string): string {
    return `lull:output:${token}`;
  }

  carry(token: string): string {
    return `lull:carry:${token}`;
  }
}
