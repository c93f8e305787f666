import { randomBytes } from 'node:crypto';
import { availableParallelism, loadavg } from 'node:os';
import { join } from 'node:path';
import { Worker as BullWorker } from 'bullmq';
import { Redis } from 'ioredis';
import { describeError, SECOND, type RemoteAddress } from '../../../contract/index.ts';
import type { StoredEnding } from '../../../queue/outcome.ts';
import { delay, type Clock } from '../../../timers/clock.ts';
import { Layout } from '../layout.ts';
import { BEAT_MS } from '../lease.ts';
import type { Message } from '../messages.ts';
import { explainRedisError, redisOptions } from '../redis.ts';
import { Seal } from '../seal.ts';
import { Ledger } from './ledger.ts';
import type { PathMap } from './path-map.ts';
import { keyFits, Post } from './post.ts';
import { RemoteRun } from './remote-run.ts';
import { Workshop } from './workshop.ts';

const LAST_WORDS_MS = 3 * SECOND;
const LONGEST_REST_MS = 10 * SECOND;

export type WorkerEvent =
  | { type: 'connected' }
  | { type: 'disconnected' | 'refused'; message: string }
  | { type: 'started'; jobId: number }
  | { type: 'ended'; jobId: number; ending: StoredEnding };

export interface WorkerOptions {
  address: RemoteAddress;
  key: string;
  queue: string;
  name: string;
  slots: number;
  leaseMs: number;
  map: PathMap;
  home: string;
  env: NodeJS.ProcessEnv;
  clock: Clock;
  onEvent: (event: WorkerEvent) => void;
}

export const workshopsIn = (home: string): string => join(home, 'worker', 'runs');

/** BullMQ asks again at once when Redis refuses to give it a job, as a full or read-only one does. */
class PatientBullWorker extends BullWorker {
  protected override moveToActive(token: string, name?: string): ReturnType<BullWorker['moveToActive']> {
    return super
      .moveToActive(token, name)
      .catch((error: unknown) => this.delay(SECOND).then(() => Promise.reject(error)));
  }
}

/** Takes one queue's jobs from BullMQ, and runs those that are signed, on offer and new to this machine. */
export class Worker {
  readonly #options: WorkerOptions;
  readonly #id = randomBytes(6).toString('hex');
  readonly #seal: Seal;
  readonly #ledger: Ledger;
  readonly #workshop: Workshop;
  readonly #redis: Redis;
  readonly #post: Post;
  readonly #bull: BullWorker;
  readonly #runs = new Map<string, RemoteRun>();
  readonly #tally = { beat: 0, refused: 0, lastRefusal: null as string | null };
  /** How many jobs in a row this machine has lacked something for. */
  #misses = 0;
  #trouble: string | null = null;
  #beating = false;
  #stopping = false;
  #cancelTick: () => void = () => {};

  constructor(options: WorkerOptions) {
    const { address, key, queue, slots, leaseMs, home, clock, onEvent } = options;
    const layout = new Layout(queue);
    this.#options = options;
    this.#seal = new Seal(key, queue);
    this.#ledger = new Ledger(join(home, 'worker', 'seen'));
    this.#workshop = new Workshop({ ...options, folder: workshopsIn(home), id: this.#id });

    const retrying = { maxRetriesPerRequest: null, retryStrategy: () => SECOND, disconnectTimeout: 0 };
    // A connection to a machine that has vanished gives no error, so one that stays silent is made anew.
    this.#redis = new Redis({
      ...redisOptions(address),
      ...retrying,
      socketTimeout: Math.max(leaseMs / 3, 10 * SECOND),
    });
    this.#post = new Post(this.#redis, { layout, seal: this.#seal, id: this.#id, clock });
    let connected: boolean | null = null;
    this.#redis.on('ready', () => {
      connected = true;
      onEvent({ type: 'connected' });
    });
    this.#redis.on('error', (error) => {
      if (connected !== false)
        onEvent({ type: 'disconnected', message: describeError(explainRedisError(error, address.url)) });
      connected = false;
    });

    this.#bull = new PatientBullWorker(layout.name, (job) => this.#process(job.data), {
      connection: this.#redis,
      prefix: Layout.PREFIX,
      concurrency: slots,
      lockDuration: leaseMs,
      stalledInterval: Math.ceil(leaseMs / 2),
      // BullMQ would give a stalled job to another worker. Whether it runs again is for the catalog to say.
      maxStalledCount: 0,
      runRetryDelay: SECOND,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
    });
    this.#bull.on('error', () => {});
    // BullMQ only tells of it, and lets the job run on.
    this.#bull.on('lockRenewalFailed', (tokens) =>
      tokens.forEach((token) => this.#runs.get(token)?.stop('lockLost')),
    );
    this.#tick();
  }

  get running(): number {
    return this.#runs.size;
  }

  /** Takes no more jobs, and resolves when those it has are finished. */
  async finish(): Promise<void> {
    this.#stopping = true;
    // It waits for the jobs too, but for ever if Redis is away.
    const closed = this.#bull.close().catch(() => {});
    while (this.#runs.size > 0) await Promise.all([...this.#runs.values()].map((run) => run.done));
    await this.#briefly(closed.then(() => Promise.all([...this.#runs.values()].map((run) => run.done))));
    this.#cancelTick();
    await this.#briefly(this.#post.leave());
    this.#workshop.close();
  }

  /** Ends the running commands, whose jobs go back at no attempt. */
  handBack(): void {
    for (const run of this.#runs.values()) run.stop('handedBack');
  }

  async #briefly(work: Promise<unknown>): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    await Promise.race([work, promise])
      .catch(() => {})
      .finally(this.#options.clock.after(LAST_WORDS_MS, resolve));
  }

  async #process(data: unknown): Promise<void> {
    const { clock, name, leaseMs, onEvent } = this.#options;
    const job = this.#seal.open('job', data);
    if (!job) {
      this.#refuse('A job with a wrong signature was refused. It is forged, or was signed with another key.');
      return this.#standAside();
    }
    const replayed = 'A job that was not on offer was refused. It was replayed, or had just been taken back.';
    let askedAt: number;
    // An answer that was long on its way may be of a ticket that has been taken back since.
    do {
      askedAt = clock.now();
      if (!(await this.#post.takeTicket(job.token))) return this.#refuse(replayed);
    } while (clock.now() - askedAt > leaseMs / 2);

    const excuse = this.#admit(job);
    if (excuse === 'replayed')
      return this.#refuse('A job that this machine has run before was refused. It was replayed.');
    if (excuse) {
      const now = clock.now();
      await this.#post.sendResult({
        token: job.token,
        worker: name,
        startedAt: now,
        endedAt: now,
        ending: excuse,
      });
      onEvent({ type: 'ended', jobId: job.jobId, ending: excuse });
      return this.#restIf(excuse.type === 'snooze' && now < job.expiresAt);
    }
    const run = new RemoteRun(job, askedAt, {
      workshop: this.#workshop,
      post: this.#post,
      clock,
      worker: name,
    });
    this.#runs.set(job.token, run);
    onEvent({ type: 'started', jobId: job.jobId });
    const ending = await run.done.finally(() => this.#runs.delete(job.token));
    onEvent({ type: 'ended', jobId: job.jobId, ending });
    await this.#restIf(job.kind === 'command' && ending.type === 'abandon');
  }

  /** A worker that lacks a folder or a program is the fastest of all, and would fail a whole batch in a minute. */
  async #restIf(missed: boolean): Promise<void> {
    this.#misses = missed ? this.#misses + 1 : 0;
    const until = this.#options.clock.now() + Math.min((this.#misses - 1) * SECOND, LONGEST_REST_MS);
    while (!this.#stopping && this.#options.clock.now() < until) await delay(this.#options.clock, SECOND);
  }

  /** With a wrong key it would throw away every job, and leave the other workers none while the engine is away. */
  async #standAside(): Promise<void> {
    const { queue, clock, onEvent } = this.#options;
    const fits = (): Promise<boolean> => keyFits(this.#redis, new Layout(queue), this.#seal);
    if ((await fits()) || this.#bull.isPaused()) return;
    await this.#bull.pause(true);
    const message =
      "This worker's key is not the queue's, so it takes no jobs. Copy remote.key again, and restart it.";
    onEvent({ type: 'refused', message });
    void (async () => {
      while (!this.#stopping && !(await fits())) await delay(clock, SECOND);
      if (!this.#stopping) await this.#bull.resume();
    })();
  }

  /** Null when the job may start. Otherwise it goes back with this ending, and is signed afresh. */
  #admit(job: Message<'job'>): StoredEnding | 'replayed' | null {
    const now = this.#options.clock.now();
    const later = (reason: string): StoredEnding => ({ type: 'snooze', until: now + 15 * SECOND, reason });
    if (this.#stopping) return { type: 'unstarted', reason: 'Its worker was stopping' };
    if (now >= job.expiresAt) return later("Its signature had expired by its worker's clock");
    try {
      return this.#ledger.enter(job, now) ? null : 'replayed';
    } catch (error) {
      return later(`Its worker could not write to its data folder: ${describeError(error)}`);
    }
  }

  #refuse(message: string): void {
    this.#tally.refused += 1;
    this.#tally.lastRefusal = message;
    this.#options.onEvent({ type: 'refused', message });
  }

  #tick(): void {
    const { clock, leaseMs } = this.#options;
    // While Redis is away BullMQ's renewal only waits, and tells of nothing.
    for (const run of this.#runs.values())
      if (clock.now() - run.confirmedAt > leaseMs) run.stop('outOfTouch');
    if (!this.#beating) {
      this.#beating = true;
      void this.#beat()
        .then(
          () => this.#noteTrouble(null),
          (error: unknown) =>
            this.#noteTrouble(describeError(explainRedisError(error, this.#options.address.url))),
        )
        .finally(() => (this.#beating = false));
    }
    this.#cancelTick = clock.after(BEAT_MS / 2, () => this.#tick());
  }

  /** A Redis that refuses writes keeps its connection, so only a heartbeat finds out. */
  #noteTrouble(message: string | null): void {
    if (message === this.#trouble) return;
    this.#trouble = message;
    this.#options.onEvent(message === null ? { type: 'connected' } : { type: 'disconnected', message });
  }

  async #beat(): Promise<void> {
    const { clock, name, slots, leaseMs } = this.#options;
    const [at, runs] = [clock.now(), [...this.#runs.values()]];
    this.#tally.beat += 1;
    const held = await this.#post.beat({
      ...this.#tally,
      id: this.#id,
      name,
      at,
      leaseMs,
      slots,
      load: (loadavg()[0] ?? 0) / availableParallelism(),
      stopping: this.#stopping,
      running: runs.map(({ token, startedAt }) => ({ token, startedAt })),
    });
    runs.forEach((run, index) => (held[index] ? (run.confirmedAt = at) : run.stop('lockLost')));
  }
}
