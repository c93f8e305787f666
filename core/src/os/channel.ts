import type { Socket } from 'node:net';

const MAX_MESSAGE_LENGTH = 32 * 1024 * 1024;

/** Messages over a socket, as one line of JSON each. A peer that sends anything else is cut off. */
export class Channel<In, Out> {
  readonly closed: Promise<void>;
  readonly #socket: Socket;

  constructor(socket: Socket, onMessage: (message: In) => void) {
    this.#socket = socket;
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    // An error is followed by `close`, which is all that either side needs to know.
    socket.on('error', () => {});

    let partial = '';
    socket.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = chunk.split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? '';
      if (partial.length > MAX_MESSAGE_LENGTH) socket.destroy();
      for (const line of lines) {
        const message = parse(line);
        if (message) onMessage(message as In);
        else socket.destroy();
      }
    });
  }

  /** The peer is not keeping up, so news that can be dropped should be. */
  get congested(): boolean {
    return this.#socket.writableNeedDrain;
  }

  send(message: Out): void {
    if (this.#socket.writable) this.#socket.write(`${JSON.stringify(message)}\n`);
  }

  /** Closes once what was sent has been handed to the system, or at once if the peer has stopped reading. */
  close(): void {
    if (this.congested) this.#socket.destroy();
    else this.#socket.destroySoon();
  }
}

function parse(line: string): object | null {
  try {
    const value: unknown = JSON.parse(line);
    return typeof value === 'object' ? value : null;
  } catch {
    return null;
  }
}
