import type { Socket } from 'node:net';
import { endianness } from 'node:os';
import { answerOf } from './socket.ts';

const DISPLAY = 1;
const HEADER_BYTES = 8;
const IS_LITTLE = endianness() === 'LE';

export type EventHandler = (opcode: number, body: Buffer) => void;

const word = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const padded = (bytes: number): number => Math.ceil(bytes / 4) * 4;

export function wordAt(bytes: Buffer, offset: number): number {
  return IS_LITTLE ? bytes.readUInt32LE(offset) : bytes.readUInt32BE(offset);
}

/** A string argument, and the offset of what follows it. */
export function textAt(bytes: Buffer, offset: number): [text: string, next: number] {
  const length = wordAt(bytes, offset);
  return [bytes.toString('utf8', offset + 4, offset + 3 + length), offset + 4 + padded(length)];
}

export function encodeMessage(object: number, opcode: number, args: (number | string)[]): Buffer {
  const body = Buffer.concat(
    args.map((value) => {
      if (typeof value === 'number') return word(value);
      const text = Buffer.from(`${value}\0`);
      return Buffer.concat([word(text.length), text], 4 + padded(text.length));
    }),
  );
  return Buffer.concat([word(object), word(((HEADER_BYTES + body.length) << 16) | opcode), body]);
}

/** Calls back with each whole message. Anything that is not Wayland ends the connection. */
export function readMessages(
  socket: Socket,
  listener: (object: number, opcode: number, body: Buffer) => void,
): void {
  let bytes = Buffer.alloc(0);
  socket.on('data', (chunk: Buffer) => {
    bytes = Buffer.concat([bytes, chunk]);
    try {
      while (bytes.length >= HEADER_BYTES) {
        const [size, opcode] = [wordAt(bytes, 4) >>> 16, wordAt(bytes, 4) & 0xffff];
        if (size < HEADER_BYTES) throw new RangeError('The message is shorter than its header.');
        if (bytes.length < size) return;
        listener(wordAt(bytes, 0), opcode, bytes.subarray(HEADER_BYTES, size));
        bytes = bytes.subarray(size);
      }
    } catch {
      socket.destroy();
    }
  });
}

/** The client's side of Wayland's wire protocol, for requests whose arguments are numbers and strings. */
export class WaylandWire {
  readonly #socket: Socket;
  readonly #handlers = new Map<number, EventHandler>();
  readonly #freeIds: number[] = [];
  #nextId = DISPLAY + 1;

  constructor(socket: Socket) {
    this.#socket = socket;
    this.#handlers.set(DISPLAY, (opcode, body) => {
      // wl_display has two events: a fatal error, and that an id may be used again.
      if (opcode === 0) return void socket.destroy();
      this.#handlers.delete(wordAt(body, 0));
      this.#freeIds.push(wordAt(body, 0));
    });
    readMessages(socket, (object, opcode, body) => this.#handlers.get(object)?.(opcode, body));
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  /** An id for the object that the next request makes. */
  newObject(handler: EventHandler = () => {}): number {
    const id = this.#freeIds.pop() ?? this.#nextId++;
    this.#handlers.set(id, handler);
    return id;
  }

  send(object: number, opcode: number, ...args: (number | string)[]): void {
    if (this.isOpen) this.#socket.write(encodeMessage(object, opcode, args));
  }

  getRegistry(handler: EventHandler): number {
    const registry = this.newObject(handler);
    this.send(DISPLAY, 1, registry);
    return registry;
  }

  /** Resolves once every event that the compositor has sent so far is handled. */
  async sync(): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const hungUp = (): void => reject(new Error('the Wayland compositor closed the connection'));
    if (!this.isOpen) hungUp();
    this.#socket.once('close', hungUp);
    this.send(
      DISPLAY,
      0,
      this.newObject(() => resolve()),
    );
    await answerOf('the Wayland compositor', promise).finally(() => this.#socket.off('close', hungUp));
  }

  close(): void {
    this.#socket.destroy();
  }
}
