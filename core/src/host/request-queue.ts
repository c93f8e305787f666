import type { Socket } from 'node:net';

const MAX_UNANSWERED = 64;

/**
 * Takes a client's requests one to a turn of the event loop, and none while it does not read its answers. One that
 * stalls so holds an answer or two in the engine's memory, and one that floods keeps nobody else waiting.
 */
export class Intake<Request> {
  readonly #socket: Socket;
  readonly #answer: (request: Request) => Promise<void>;
  readonly #waiting: Request[] = [];
  #unanswered = 0;
  #resting = false;

  constructor(socket: Socket, answer: (request: Request) => Promise<void>) {
    this.#socket = socket;
    this.#answer = answer;
    // A client that has sent its last request is still owed the answers.
    socket.allowHalfOpen = true;
    socket.on('drain', () => this.#next()).once('end', () => this.#next());
  }

  add(request: Request): void {
    this.#waiting.push(request);
    this.#next();
    if (this.#waiting.length > 0) this.#socket.pause();
  }

  #next(): void {
    const socket = this.#socket;
    if (this.#resting || this.#unanswered >= MAX_UNANSWERED || socket.writableNeedDrain || socket.destroyed)
      return;
    const request = this.#waiting.shift();
    if (request === undefined) {
      if (socket.readableEnded && this.#unanswered === 0) socket.end();
      else socket.resume();
      return;
    }

    this.#unanswered += 1;
    this.#resting = true;
    setImmediate(() => {
      this.#resting = false;
      this.#next();
    });
    void this.#answer(request).then(() => {
      this.#unanswered -= 1;
      this.#next();
    });
  }
}
