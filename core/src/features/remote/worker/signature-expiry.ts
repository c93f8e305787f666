import { MINUTE, SECOND } from '../../../contract/index.ts';
import { delay, startStopwatch, type Clock } from '../../../timers/clock.ts';
import { HEARTBEAT_MS } from '../lease.ts';
import type { Message } from '../messages.ts';
import type { WorkerConnection } from './worker-connection.ts';

/** An engine that is up has compared the clocks by then. */
const WAIT_MS = 5 * SECOND;

/** Tells whether a job's signature has expired by the clock of the engine that signed it. */
export class SignatureExpiry {
  readonly #connection: WorkerConnection;
  readonly #clock: Clock;
  #sinceWaitBegan: (() => number) | null = null;

  constructor(connection: WorkerConnection, clock: Clock) {
    this.#connection = connection;
    this.#clock = clock;
  }

  async hasExpired({ token, expiresAt }: Message<'job'>): Promise<boolean> {
    const clock = this.#clock;
    if (clock.now() < expiresAt) return false;
    // Jobs that really have expired share one wait.
    if (!this.#sinceWaitBegan || this.#sinceWaitBegan() > MINUTE)
      this.#sinceWaitBegan = startStopwatch(clock);
    for (; ; await delay(clock, HEARTBEAT_MS / 4)) {
      const aheadMs = await this.#connection.readSkew(token);
      if (clock.now() - aheadMs < expiresAt) return false;
      if (this.#sinceWaitBegan() > WAIT_MS) return true;
    }
  }
}
