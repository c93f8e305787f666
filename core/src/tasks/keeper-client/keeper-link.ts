import type { Socket } from 'node:net';
import { Channel } from '../../platform/channel.ts';
import type { Clock } from '../../timers/clock.ts';
import type { FromKeeper, ToKeeper } from './protocol.ts';

// A keeper exits once it is idle and unconnected. Lingering spares a run of short jobs a new keeper each.
const LINGER_MS = 2000;

/** `left`: the engine has stopped attending the run. `unknown` is also the answer of a keeper that is gone. */
export type Answer = Exclude<FromKeeper, { type: 'output' }> | { type: 'left' };

/** An engine's connection to one keeper. */
export class KeeperLink {
  readonly #channel: Channel<FromKeeper, ToKeeper>;
  readonly #clock: Clock;
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #cancelLinger: () => void;
  #open = true;

  constructor(socket: Socket, clock: Clock, onOutput: () => void) {
    this.#clock = clock;
    this.#channel = new Channel(socket, (message) => {
      if (message.type === 'output') onOutput();
      else this.#waiting.get(message.runId)?.(message);
    });
    this.#cancelLinger = clock.after(LINGER_MS, () => this.close());
    void this.#channel.closed.then(() => this.#answerAll((runId) => ({ type: 'unknown', runId })));
  }

  get open(): boolean {
    return this.#open;
  }

  /** Sends a `start` or a `watch`, and waits for the run's end. An abort ends the command, unless it is `left`. */
  attend(message: ToKeeper, signal: AbortSignal): Promise<Answer> {
    const { runId } = message;
    if (!this.#open) return Promise.resolve({ type: 'unknown', runId });
    this.#cancelLinger();
    return new Promise((resolve) => {
      const answer = (value: Answer): void => {
        signal.removeEventListener('abort', onAbort);
        this.#waiting.delete(runId);
        if (this.#waiting.size === 0 && this.#open)
          this.#cancelLinger = this.#clock.after(LINGER_MS, () => this.close());
        resolve(value);
      };
      const onAbort = (): void =>
        signal.reason === 'left' ? answer({ type: 'left' }) : this.#channel.send({ type: 'end', runId });
      this.#waiting.set(runId, answer);
      this.#channel.send(message);
      if (signal.aborted) onAbort();
      else signal.addEventListener('abort', onAbort);
    });
  }

  /** Does nothing unless it attends that run. */
  setPaused(runId: number, paused: boolean): void {
    if (this.#waiting.has(runId)) this.#channel.send({ type: paused ? 'pause' : 'continue', runId });
  }

  close(): void {
    this.#answerAll(() => ({ type: 'left' }));
    this.#channel.close();
  }

  #answerAll(answerFor: (runId: number) => Answer): void {
    this.#open = false;
    this.#cancelLinger();
    for (const [runId, answer] of this.#waiting) answer(answerFor(runId));
  }
}
