import { Worker as BullWorker, type Job, type WorkerOptions as BullOptions } from 'bullmq';
import type { Redis } from 'ioredis';
import { SECOND } from '../../../contract/index.ts';
import { delay, type Clock } from '../../../timers/clock.ts';
import { LEVELS } from '../levels.ts';
import { RedisKeys } from '../redis-keys.ts';
import type { WorkerOptions } from './options.ts';

const YIELD_MS = 50;
/** BullMQ scores a waiting job with its priority times this, plus a counter. */
const PRIORITY_UNIT = 2 ** 32;

/** Reads one level's queue. It takes a job from Redis only with a slot in hand, so it keeps none from other workers. */
class LevelReader extends BullWorker {
  readonly #intake: JobIntake;
  #holdsUnstartedJob = false;

  constructor(
    intake: JobIntake,
    name: string,
    onJob: (data: unknown) => Promise<void>,
    options: BullOptions,
  ) {
    super(name, (job) => onJob(job.data), options);
    this.#intake = intake;
  }

  protected override async moveToActive(token: string, name?: string): Promise<Job> {
    // BullMQ starts what it has fetched only once a fetch comes back empty, so waiting here would never end.
    let job = undefined as Job | undefined;
    if (this.#holdsUnstartedJob) return job as Job;
    await this.#takeTurn();
    try {
      if (!this.closing && !this.isPaused()) job = await super.moveToActive(token, name);
    } catch (error) {
      this.#intake.releaseSlot();
      // Without the delay, BullMQ retries in a busy loop while a full or read-only Redis refuses to give it a job.
      await this.delay(SECOND);
      throw error;
    }
    if (job) this.#holdsUnstartedJob = true;
    else this.#intake.releaseSlot();
    return job as Job;
  }

  override processJob(job: Job, token: string): Promise<void | Job> {
    this.#holdsUnstartedJob = false;
    // BullMQ would fetch the next job as it completes this one, past the other levels' turn.
    return super.processJob(job, token, () => false).finally(() => this.#intake.releaseSlot());
  }

  async #takeTurn(): Promise<void> {
    await this.#intake.takeSlot();
    while (!this.closing && !this.isPaused() && (await this.#intake.isOutranked(this))) {
      this.#intake.releaseSlot();
      await delay(this.#intake.clock, YIELD_MS);
      await this.#intake.takeSlot();
    }
  }
}

/** Takes the jobs of every level from BullMQ, by priority, into one set of slots. */
export class JobIntake {
  readonly clock: Clock;
  readonly #redis: Redis;
  readonly #readers: LevelReader[];
  readonly #waiting: (() => void)[] = [];
  #freeSlots: number;

  /** `onJob` gets each job's data, which is not yet verified. */
  constructor(
    redis: Redis,
    { queue, slots, leaseMs, clock }: WorkerOptions,
    onJob: (data: unknown) => Promise<void>,
    onLocksLost: (tokens: string[]) => void,
  ) {
    this.clock = clock;
    this.#redis = redis;
    this.#freeSlots = slots;
    this.#readers = LEVELS.map((level) => {
      const reader = new LevelReader(this, new RedisKeys(queue).name, onJob, {
        connection: redis,
        prefix: RedisKeys.prefix(level),
        concurrency: slots,
        lockDuration: leaseMs,
        stalledInterval: Math.ceil(leaseMs / 2),
        // BullMQ would give a stalled job to another worker, but only the engine may decide that a job runs again.
        maxStalledCount: 0,
        runRetryDelay: SECOND,
        // In seconds. A new job wakes one worker, which may have no free slot, so the others also look by themselves.
        drainDelay: 1,
        removeOnComplete: { count: 0 },
        removeOnFail: { count: 0 },
      });
      // BullMQ only reports a lost lock, and lets the job continue.
      return reader.on('error', () => {}).on('lockRenewalFailed', onLocksLost);
    });
  }

  async takeSlot(): Promise<void> {
    if (this.#freeSlots > 0) this.#freeSlots -= 1;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  releaseSlot(): void {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#freeSlots += 1;
  }

  /** Whether this reader has a job waiting, and another level has one of a higher priority. */
  async isOutranked(reader: LevelReader): Promise<boolean> {
    const priorities = await Promise.all(
      this.#readers.map(async (each) => {
        const [, score] = await this.#redis
          .zrange(each.toKey('prioritized'), '0', '0', 'WITHSCORES')
          .catch(() => []);
        return score === undefined ? Infinity : Math.floor(Number(score) / PRIORITY_UNIT);
      }),
    );
    const own = priorities[this.#readers.indexOf(reader)] ?? Infinity;
    return own < Infinity && own > Math.min(...priorities);
  }

  isPaused(): boolean {
    return this.#readers.some((reader) => reader.isPaused());
  }

  async pause(): Promise<void> {
    await Promise.all(this.#readers.map((reader) => reader.pause(true)));
  }

  async resume(): Promise<void> {
    for (const reader of this.#readers) await reader.resume();
  }

  /** It also waits for the running jobs, and never resolves while Redis is unreachable. */
  async close(): Promise<void> {
    await Promise.all(this.#readers.map((reader) => reader.close()));
  }
}
