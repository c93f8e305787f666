import type { Socket } from 'node:net';
import { explainStorageError } from '../catalog/storage-errors.ts';
import type { ErrorData, Reply, Topic } from '../contract/index.ts';
import { Channel } from '../os/channel.ts';
import { connectTo } from '../os/local-socket.ts';
import { engineSocket } from './home.ts';

export interface Request {
  id: number;
  method: string;
  input: unknown;
}

/** `leaving` promises that no request still unanswered has had any effect. */
export type FromHost = ({ id: number } & Reply) | { topics: Topic[] } | { leaving: true };

const CUT_OFF: ErrorData = {
  code: 'unavailable',
  message: 'The engine ended before it answered.',
  hint: 'Check whether the request took effect before you repeat it.',
};

/** A client's line to the host that owns a data folder. */
export class Connection {
  readonly closed: Promise<void>;
  onTopics: (topics: Topic[]) => void = () => {};
  readonly #channel: Channel<FromHost, Request>;
  readonly #waiting = new Map<number, (reply: Reply | null) => void>();
  #lastId = 0;
  #open = true;

  /** Null when no host is up. */
  static async open(home: string): Promise<Connection | null> {
    const socket = await connectTo(engineSocket(home)).catch((error: unknown) => {
      throw explainStorageError(error, home);
    });
    return socket && new Connection(socket);
  }

  private constructor(socket: Socket) {
    this.#channel = new Channel(socket, (message) => {
      if ('topics' in message) this.onTopics(message.topics);
      else if ('leaving' in message) this.#answerAll(null);
      else {
        const { id, ...reply } = message;
        this.#waiting.get(id)?.(reply);
        this.#waiting.delete(id);
      }
    });
    this.closed = this.#channel.closed.then(() => this.#answerAll({ error: CUT_OFF }));
  }

  get open(): boolean {
    return this.#open;
  }

  /** Null when the host left without acting on it, so that it is safe to ask elsewhere. */
  request(method: string, input: unknown): Promise<Reply | null> {
    if (!this.#open) return Promise.resolve(null);
    const id = ++this.#lastId;
    this.#channel.send({ id, method, input });
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  close(): void {
    this.#channel.close();
  }

  #answerAll(reply: Reply | null): void {
    this.#open = false;
    for (const answer of this.#waiting.values()) answer(reply);
    this.#waiting.clear();
  }
}
