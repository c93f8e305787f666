/** Where one queue keeps its things in Redis. BullMQ's own keys all begin with `lull:jobs:`. */
export class Layout {
  static readonly PREFIX = 'lull:jobs';
  /** BullMQ refuses a name with a colon. */
  readonly name: string;
  /** A random name for what Redis holds now. */
  readonly epoch = 'lull:epoch';

  constructor(queue: string) {
    this.name = encodeURIComponent(queue);
  }

  /** A hash by token: empty while the job is on offer, and then the id of the worker that took it. */
  get tickets(): string {
    return `lull:tickets:${this.name}`;
  }

  /** Signed by the engine, so that a worker can tell a forged job from a wrong key of its own. */
  get sample(): string {
    return `lull:sample:${this.name}`;
  }

  /** A hash by worker's id. */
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
