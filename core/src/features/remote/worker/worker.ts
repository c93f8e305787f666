import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Redis } from 'ioredis';
import { describeError, SECOND } from '../../../contract/index.ts';
import type { StoredEnding } from '../../../queue/outcome.ts';
import { PROGRAM_NOT_FOUND } from '../../../tasks/command/start-failure.ts';
import { delay, withTimeout } from '../../../timers/clock.ts';
import type { Message } from '../messages.ts';
import { openRedisClient } from './clients.ts';
import { HeartbeatSender, type WorkerStatus } from './heartbeat-sender.ts';
import { JobExecutor } from './job-executor.ts';
import { JobIntake } from './job-intake.ts';
import type { WorkerOptions } from './options.ts';
import { RemoteRun } from './remote-run.ts';
import { createRunFolder } from './run-folders.ts';
import { SignatureExpiry } from './signature-expiry.ts';
import { StartedJobs } from './started-jobs.ts';
import { keyMatches, WorkerConnection } from './worker-connection.ts';

const SHUTDOWN_STEP_MS = 3 * SECOND;
const MAX_BACKOFF_MS = 10 * SECOND;

/** Takes one queue's jobs from BullMQ, and runs those that are signed, on offer and new to this machine. */
export class Worker {
  readonly #options: WorkerOptions;

  readonly #startedJobs: StartedJobs;
  readonly #executor: JobExecutor;
  readonly #redis: Redis;
  readonly #connection: WorkerConnection;
  readonly #intake: JobIntake;
  readonly #expiry: SignatureExpiry;
  readonly #heartbeats: HeartbeatSender;
  readonly #runs = new Map<string, RemoteRun>();
  readonly #status: WorkerStatus;
  /** How many jobs in a row this machine could not run. */
  #failureStreak = 0;

  constructor(options: WorkerOptions) {
    const id = randomBytes(6).toString('hex');
    this.#options = options;
    this.#status = { id, runs: this.#runs, stopping: false, refused: 0, lastRefusal: null };

    this.#startedJobs = new StartedJobs(join(options.home, 'worker', 'seen'));
    this.#executor = new JobExecutor(options, createRunFolder(options.home, id));
    void this.#executor.sweep();
    this.#redis = openRedisClient(options);
    this.#connection = new WorkerConnection(this.#redis, options, id);
    this.#expiry = new SignatureExpiry(this.#connection, options.clock);
    this.#intake = new JobIntake(
      this.#redis,
      options,
      (data) => this.#process(data),
      (tokens) => tokens.forEach((token) => this.#runs.get(token)?.stop('lockLost')),
    );
    this.#heartbeats = new HeartbeatSender(options, this.#connection, this.#status);
  }

  get running(): number {
    return this.#runs.size;
  }

  /** Stops taking jobs, and resolves when the running ones have finished. */
  async finish(): Promise<void> {
    this.#status.stopping = true;
    const closed = this.#intake.close().catch(() => {});
    while (this.#runs.size > 0) await Promise.all([...this.#runs.values()].map((run) => run.done));
    await this.#withTimeout(closed.then(() => Promise.all([...this.#runs.values()].map((run) => run.done))));
    this.#heartbeats.stop();
    await this.#withTimeout(this.#connection.removeHeartbeat());
    this.#executor.close();
  }

  /** Stops the running commands. Their jobs return to the queue without using an attempt. */
  handBack(): void {
    for (const run of this.#runs.values()) run.stop('handedBack');
  }

  async #withTimeout(work: Promise<unknown>): Promise<void> {
    await withTimeout(this.#options.clock, SHUTDOWN_STEP_MS, work).catch(() => {});
  }

  async #process(data: unknown): Promise<void> {
    const { clock, name, leaseMs, onEvent } = this.#options;
    const job = this.#connection.signer.verify('job', data);
    if (!job) {
      this.#refuse('A job with a wrong signature was refused. It is forged, or was signed with another key.');
      return this.#pauseIfKeyIsWrong();
    }
    const notOnOffer =
      'A job that was not on offer was refused. It was replayed, or had just been taken back.';
    const hasExpired = await this.#expiry.hasExpired(job);
    let askedAt: number;
    // After a slow reply, the engine may already have withdrawn the ticket.
    do {
      askedAt = clock.now();
      if (!(await this.#connection.takeTicket(job.token))) return this.#refuse(notOnOffer);
    } while (clock.now() - askedAt > leaseMs / 2);

    const declined = this.#admit(job, hasExpired);
    if (declined === 'replayed')
      return this.#refuse('A job that this machine has run before was refused. It was replayed.');
    if (declined) {
      const now = clock.now();
      await this.#connection.sendResult({
        token: job.token,
        worker: name,
        startedAt: now,
        endedAt: now,
        ending: declined,
      });
      onEvent({ type: 'ended', jobId: job.jobId, ending: declined });
      return this.#backOffIf(declined.type === 'snooze' && !hasExpired);
    }
    const run = new RemoteRun(job, askedAt, {
      executor: this.#executor,
      connection: this.#connection,
      clock,
      worker: name,
    });
    this.#runs.set(job.token, run);
    onEvent({ type: 'started', jobId: job.jobId });
    const done = run.done.finally(() => this.#runs.delete(job.token));
    const reported = done.then((ending) => (onEvent({ type: 'ended', jobId: job.jobId, ending }), ending));
    // Returning frees the slot. The run stays this worker's by its ticket and the heartbeats, not by BullMQ's lock.
    const ending = await Promise.race([reported, run.flushing]);
    // A failure that is final only because its exit code is not one to retry says nothing about this worker.
    const hasRun = typeof ending?.exitCode === 'number' && ending.exitCode !== PROGRAM_NOT_FOUND;
    await this.#backOffIf(job.kind === 'command' && ending?.type === 'abandon' && !hasRun);
  }

  /** A worker that lacks a folder or a program fails jobs at once, and without a pause would fail a whole batch. */
  async #backOffIf(failed: boolean): Promise<void> {
    this.#failureStreak = failed ? this.#failureStreak + 1 : 0;
    const pauseMs = Math.min((this.#failureStreak - 1) * SECOND, MAX_BACKOFF_MS);
    for (let waitedMs = 0; !this.#status.stopping && waitedMs < pauseMs; waitedMs += SECOND)
      await delay(this.#options.clock, SECOND);
  }

  /** A worker with a wrong key would discard every job, and leave the others none while the engine is stopped. */
  async #pauseIfKeyIsWrong(): Promise<void> {
    const { clock, onEvent } = this.#options;
    const matches = (): Promise<boolean> => keyMatches(this.#redis, this.#options);
    if ((await matches()) || this.#intake.isPaused()) return;
    await this.#intake.pause();
    const message =
      "This worker's key is not the queue's, so it takes no jobs. Copy remote.key again, and restart it.";
    onEvent({ type: 'refused', message });
    void (async () => {
      while (!this.#status.stopping && !(await matches())) await delay(clock, SECOND);
      if (!this.#status.stopping) await this.#intake.resume();
    })();
  }

  /** Returns null if the job may start. With an ending, the job goes back to the engine, which signs it again. */
  #admit(job: Message<'job'>, hasExpired: boolean): StoredEnding | 'replayed' | null {
    const now = this.#options.clock.now();
    const later = (reason: string): StoredEnding => ({ type: 'snooze', until: now + 15 * SECOND, reason });
    if (this.#status.stopping) return { type: 'unstarted', reason: 'Its worker was stopping' };
    if (hasExpired) return later("Its signature had expired by its worker's clock");
    try {
      return this.#startedJobs.record(job, now) ? null : 'replayed';
    } catch (error) {
      return later(`Its worker could not write to its data folder: ${describeError(error)}`);
    }
  }

  #refuse(message: string): void {
    this.#status.refused += 1;
    this.#status.lastRefusal = message;
    this.#options.onEvent({ type: 'refused', message });
  }
}
