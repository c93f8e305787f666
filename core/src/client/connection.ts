import type { Socket } from 'node:net';
import { explainStorageError } from '../catalog/storage-errors.ts';
import type { ErrorData, Reply, Topic } from '../contract/index.ts';
import { Channel } from '../platform/ipc/channel.ts';
import { connectTo } from '../platform/ipc/local-socket.ts';
import { systemClock } from '../platform/system-clock.ts';
import type { Clock } from '../timers/clock.ts';
import { engineSocket } from './home.ts';

export interface HostRequest {
  id: number;
  method: string;
  input: unknown;
  /** The idempotency key. An older engine ignores it. */
  key?: string | undefined;
}

/** `leaving` guarantees that no request without a reply has had any effect. */
export type FromHost = ({ id: number } & Reply) | { topics: Topic[] } | { leaving: true };

const DISCONNECTED: ErrorData = {
  code: 'unavailable',
  message: 'The engine ended before it answered.',
  hint: 'Check whether the request took effect before you repeat it.',
};

const NOT_RESPONDING: ErrorData = {
  code: 'unavailable',
  message: 'The engine has not answered for 20 seconds. It may be stopped or stuck.',
  hint: 'Continue or end its process. If it goes on, it may still act on this request.',
};

/** Whether the engine gave no reply, so that the request may or may not have taken effect. */
export function isUnanswered(reply: Reply): boolean {
  return 'error' in reply && [DISCONNECTED, NOT_RESPONDING].includes(reply.error);
}

const PROBE_MS = 5000;
const PROBES = 4;

/** A client's connection to the host that owns a data folder. */
export class Connection {
  readonly closed: Promise<void>;
  onTopics: (topics: Topic[]) => void = () => {};
  readonly #channel: Channel<FromHost, HostRequest>;
  readonly #waiting = new Map<number, (reply: Reply | null) => void>();
  readonly #clock: Clock;
  #cancelProbe: (() => void) | null = null;
  #missedProbes = 0;
  #lastId = 0;
  #open = true;

  /** Null if no host is running. */
  static async open(home: string, clock = systemClock): Promise<Connection | null> {
    const socket = await connectTo(engineSocket(home)).catch((error: unknown) => {
      throw explainStorageError(error, home);
    });
    return socket && new Connection(socket, clock);
  }

  private constructor(socket: Socket, clock: Clock) {
    this.#clock = clock;
    this.#channel = new Channel(socket, (message) => {
      this.#missedProbes = 0;
      if ('topics' in message) this.onTopics(message.topics);
      else if ('leaving' in message) this.#resolveAll(null);
      else {
        const { id, ...reply } = message;
        this.#waiting.get(id)?.(reply);
        this.#waiting.delete(id);
      }
    });
    this.closed = this.#channel.closed.then(() => this.#resolveAll({ error: DISCONNECTED }));
  }

  get open(): boolean {
    return this.#open;
  }

  /** Null if the host stopped without acting on the request, so it is safe to send it again. */
  request(method: string, input: unknown, key?: string): Promise<Reply | null> {
    if (!this.#open) return Promise.resolve(null);
    const id = ++this.#lastId;
    this.#channel.send({ id, method, input, key });
    this.#cancelProbe ??= this.#clock.after(PROBE_MS, () => this.#probe());
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  close(): void {
    this.#channel.close();
  }

  /** A host that is busy with a long request still replies to a short one, and a stopped one replies to none. */
  #probe(): void {
    this.#cancelProbe = null;
    if (this.#waiting.size === 0) return;
    if (++this.#missedProbes >= PROBES) return this.#resolveAll({ error: NOT_RESPONDING }, true);
    this.#channel.send({ id: 0, method: 'status', input: {} });
    this.#cancelProbe = this.#clock.after(PROBE_MS, () => this.#probe());
  }

  #resolveAll(reply: Reply | null, staysOpen = false): void {
    this.#open &&= staysOpen;
    this.#cancelProbe?.();
    for (const resolve of this.#waiting.values()) resolve(reply);
    this.#waiting.clear();
  }
}
