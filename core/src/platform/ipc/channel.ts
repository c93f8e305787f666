import type { Socket } from 'node:net';
import { tryOr } from '../../contract/index.ts';
import { LineSplitter, type SplitLine } from './line-splitter.ts';

const CLOSE_TIMEOUT_MS = 2000;

/** Checks each line before it is parsed, for a side whose peer can be any program. */
interface LineFilter {
  maxBytes: number;
  accepts: (line: SplitLine) => boolean;
}

/** Messages over a socket, as one line of JSON each. A peer that sends anything else is disconnected. */
export class Channel<In, Out> {
  readonly closed: Promise<void>;
  readonly #socket: Socket;

  constructor(socket: Socket, onMessage: (message: In) => void, filter?: LineFilter) {
    this.#socket = socket;
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    // An error is followed by `close`, which is all that either side needs to know.
    socket.on('error', () => {});

    const splitter = new LineSplitter(filter?.maxBytes);
    socket.on('data', (chunk: Buffer) => {
      for (const line of splitter.push(chunk)) {
        if (filter && !filter.accepts(line)) continue;
        const message = tryOr((): unknown => JSON.parse(line.text), null);
        if (!message || typeof message !== 'object') return void socket.destroy();
        onMessage(message as In);
      }
    });
  }

  /** The peer is not keeping up, so optional messages should be dropped. */
  get congested(): boolean {
    return this.#socket.writableNeedDrain;
  }

  send(message: Out): void {
    if (this.#socket.writable) this.#socket.write(`${JSON.stringify(message)}\n`);
  }

  /** Closes once what was sent has been handed to the system, or after 2 s if the peer has stopped reading. */
  close(): void {
    this.#socket.destroySoon();
    setTimeout(() => this.#socket.destroy(), CLOSE_TIMEOUT_MS).unref();
  }
}
