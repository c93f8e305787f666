import type { Socket } from 'node:net';
import { Channel } from '../../platform/ipc/channel.ts';
import type { LiveRun } from '../../queue/live-run.ts';
import type { Clock } from '../../timers/clock.ts';
import type { RunKey } from '../output/run-files.ts';
import type { FromKeeper, ToKeeper } from './protocol.ts';

// A keeper exits once it is idle and unconnected. Staying connected lets a series of short jobs share one keeper.
const LINGER_MS = 2000;

/** `left`: the engine has stopped tracking the run. `unknown` also stands for a keeper that is gone. */
export type KeeperReply = Exclude<FromKeeper, { type: 'output' | 'live' }> | { type: 'left' };

interface LinkListeners {
  onOutput: () => void;
  onLive: (runId: RunKey, live: LiveRun) => void;
}

/** An engine's connection to one keeper. */
export class KeeperLink {
  readonly #channel: Channel<FromKeeper, ToKeeper>;
  readonly #clock: Clock;
  readonly #waiting = new Map<RunKey, (reply: KeeperReply) => void>();
  #cancelLinger: () => void;
  #open = true;

  constructor(socket: Socket, clock: Clock, { onOutput, onLive }: LinkListeners) {
    this.#clock = clock;
    this.#channel = new Channel(socket, (message) => {
      if (message.type === 'output') onOutput();
      else if (message.type !== 'live') this.#waiting.get(message.runId)?.(message);
      else if (this.#waiting.has(message.runId)) onLive(message.runId, message.live);
    });
    this.#cancelLinger = clock.after(LINGER_MS, () => this.close());
    void this.#channel.closed.then(() => this.#resolveAll((runId) => ({ type: 'unknown', runId })));
  }

  get open(): boolean {
    return this.#open;
  }

  /** Sends a `start` or a `watch`, and waits for the run's end. An abort ends the command, unless its reason is `left`. */
  track(message: ToKeeper, signal: AbortSignal): Promise<KeeperReply> {
    const { runId } = message;
    if (!this.#open) return Promise.resolve({ type: 'unknown', runId });
    this.#cancelLinger();
    return new Promise((resolve) => {
      const finish = (value: KeeperReply): void => {
        signal.removeEventListener('abort', onAbort);
        this.#waiting.delete(runId);
        if (this.#waiting.size === 0 && this.#open)
          this.#cancelLinger = this.#clock.after(LINGER_MS, () => this.close());
        resolve(value);
      };
      const onAbort = (): void =>
        signal.reason === 'left' ? finish({ type: 'left' }) : this.#channel.send({ type: 'end', runId });
      this.#waiting.set(runId, finish);
      this.#channel.send(message);
      if (signal.aborted) onAbort();
      else signal.addEventListener('abort', onAbort);
    });
  }

  /** Does nothing unless this connection tracks that run. */
  setPaused(runId: RunKey, paused: boolean, lasts = false): void {
    if (this.#waiting.has(runId))
      this.#channel.send({ type: paused ? 'pause' : 'continue', runId, ...(lasts && { lasts }) });
  }

  close(): void {
    this.#resolveAll(() => ({ type: 'left' }));
    this.#channel.close();
  }

  #resolveAll(replyFor: (runId: RunKey) => KeeperReply): void {
    this.#open = false;
    this.#cancelLinger();
    for (const [runId, finish] of this.#waiting) finish(replyFor(runId));
  }
}
