import { constants, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { platform } from '../platform/current.ts';

const BATCH_SIZE = 4;

export interface Pipe {
  /** Standard output and standard error share it, which keeps their order. */
  writeFd: number;
  reader: Socket;
}

/** Named pipes for the output of commands. Creating one takes a process, so each is reused once its writers have closed it. */
export class OutputPipes {
  readonly #prefix: string;
  readonly #free: string[] = [];
  readonly #all: string[] = [];
  #makeFifos = platform.makeFifos;

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  /** Null if there is none, and the command must use Node's own pipes. */
  open(): Pipe | null {
    if (this.#free.length === 0) this.#make();
    const path = this.#free.pop();
    if (!path) return null;
    try {
      const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      const writeFd = openSync(path, constants.O_WRONLY);
      const reader = new Socket({ fd, readable: true, writable: false });
      reader.once('close', () => reader.readableEnded && this.#free.push(path));
      return { writeFd, reader };
    } catch {
      return null;
    }
  }

  remove(): void {
    for (const path of this.#all) rmSync(path, { force: true });
  }

  #make(): void {
    if (!this.#makeFifos) return;
    const paths = Array.from(
      { length: BATCH_SIZE },
      (_, index) => `${this.#prefix}.${this.#all.length + index}.pipe`,
    );
    this.#all.push(...paths);
    try {
      this.#makeFifos(paths);
      this.#free.push(...paths);
    } catch {
      this.#makeFifos = undefined;
    }
  }
}
