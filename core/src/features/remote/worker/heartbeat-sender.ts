import { availableParallelism, loadavg } from 'node:os';
import { describeError } from '../../../contract/index.ts';
import { startStopwatch } from '../../../timers/clock.ts';
import { HEARTBEAT_MS } from '../lease.ts';
import { WORKER_LEVEL } from '../levels.ts';
import type { Message } from '../messages.ts';
import { explainRedisError, redisErrorCode } from '../redis-errors.ts';
import type { WorkerOptions } from './options.ts';
import type { RemoteRun } from './remote-run.ts';
import type { WorkerConnection } from './worker-connection.ts';

export interface WorkerStatus extends Pick<
  Message<'heartbeat'>,
  'id' | 'stopping' | 'refused' | 'lastRefusal'
> {
  runs: Map<string, RemoteRun>;
}

/** Sends a worker's heartbeats, and stops each run whose ticket is gone or whose lease has expired. */
export class HeartbeatSender {
  readonly #options: WorkerOptions;
  readonly #connection: WorkerConnection;
  readonly #status: Readonly<WorkerStatus>;
  #beat = 0;
  #sending = false;
  #errorCode: string | null = null;
  #cancelTick: () => void = () => {};

  constructor(options: WorkerOptions, connection: WorkerConnection, status: WorkerStatus) {
    this.#options = options;
    this.#connection = connection;
    this.#status = status;
    this.#tick();
  }

  stop(): void {
    this.#cancelTick();
  }

  #tick(): void {
    const { clock, leaseMs } = this.#options;
    // While Redis is unreachable, BullMQ's lock renewal waits and reports no failure.
    for (const run of this.#status.runs.values())
      // The wall clock counts a sleep, and the stopwatch goes on when that clock is set back.
      if (Math.max(clock.now() - run.confirmedAt, run.sinceConfirmed()) > leaseMs) run.stop('disconnected');
    if (!this.#sending) void this.#sendAndReport();
    this.#cancelTick = clock.after(HEARTBEAT_MS / 2, () => this.#tick());
  }

  /** A Redis that refuses writes stays connected, so only a failed heartbeat reveals it. */
  async #sendAndReport(): Promise<void> {
    const { address, onEvent } = this.#options;
    this.#sending = true;
    try {
      await this.#send();
      if (this.#errorCode !== null) onEvent({ type: 'connected' });
      this.#errorCode = null;
    } catch (error) {
      if (this.#errorCode !== redisErrorCode(error))
        onEvent({ type: 'disconnected', message: describeError(explainRedisError(error, address.url)) });
      this.#errorCode = redisErrorCode(error);
    }
    this.#sending = false;
  }

  async #send(): Promise<void> {
    const { clock, name, slots, leaseMs } = this.#options;
    const { runs: byToken, ...status } = this.#status;
    const [at, runs] = [clock.now(), [...byToken.values()]];
    const sinceConfirmed = startStopwatch(clock);
    const held = await this.#connection.sendHeartbeat({
      ...status,
      beat: ++this.#beat,
      name,
      at,
      leaseMs,
      level: WORKER_LEVEL,
      slots,
      load: (loadavg()[0] ?? 0) / availableParallelism(),
      running: runs.map(({ token, startedAt, progress }) => ({ token, startedAt, progress })),
    });
    runs.forEach((run, index) =>
      held[index] ? Object.assign(run, { confirmedAt: at, sinceConfirmed }) : run.stop('lockLost'),
    );
  }
}
