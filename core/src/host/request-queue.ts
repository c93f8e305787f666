import type { Socket } from 'node:net';
import type { HostRequest } from '../client/connection.ts';

const MAX_IN_FLIGHT = 64;

/**
 * Handles one client's requests, one per turn of the event loop, and none while the client is not reading its replies.
 * So a stalled client holds only a reply or two in memory, and a flooding client does not delay the others.
 */
export class RequestQueue {
  readonly #socket: Socket;
  readonly #handle: (request: HostRequest) => Promise<void>;
  readonly #waiting: HostRequest[] = [];
  #inFlight = 0;
  #yielding = false;

  constructor(socket: Socket, handle: (request: HostRequest) => Promise<void>) {
    this.#socket = socket;
    this.#handle = handle;
    // A client that has closed its end after its last request must still get the replies.
    socket.allowHalfOpen = true;
    socket.on('drain', () => this.#next()).once('end', () => this.#next());
  }

  add(request: HostRequest): void {
    this.#waiting.push(request);
    this.#next();
    if (this.#waiting.length > 0) this.#socket.pause();
  }

  #next(): void {
    const socket = this.#socket;
    if (this.#yielding || this.#inFlight >= MAX_IN_FLIGHT || socket.writableNeedDrain || socket.destroyed)
      return;
    const request = this.#waiting.shift();
    if (request === undefined) {
      if (socket.readableEnded && this.#inFlight === 0) socket.end();
      else socket.resume();
      return;
    }

    this.#inFlight += 1;
    this.#yielding = true;
    setImmediate(() => {
      this.#yielding = false;
      this.#next();
    });
    void this.#handle(request).then(() => {
      this.#inFlight -= 1;
      this.#next();
    });
  }
}
