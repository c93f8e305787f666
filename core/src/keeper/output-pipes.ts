import { execFileSync } from 'node:child_process';
import { constants, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';

const MADE_AT_ONCE = 4;

export interface Pipe {
  /** For the command's standard output and standard error, which so keep their order. */
  writeFd: number;
  reader: Socket;
}

/**
 * Real pipes. Node gives its children sockets instead, on which Linux fails `echo oops > /dev/stderr`.
 * Making a FIFO takes a process, so each is used again once every writer has closed it.
 */
export class OutputPipes {
  readonly #prefix: string;
  readonly #free: string[] = [];
  readonly #all: string[] = [];
  #usable = process.platform === 'linux';

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  /** Null where Node's own pipes must do. */
  open(): Pipe | null {
    if (this.#usable && this.#free.length === 0) this.#make();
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
    const paths = Array.from(
      { length: MADE_AT_ONCE },
      (_, index) => `${this.#prefix}.${this.#all.length + index}.pipe`,
    );
    this.#all.push(...paths);
    try {
      execFileSync('mkfifo', ['-m', '600', ...paths], { stdio: 'ignore' });
      this.#free.push(...paths);
    } catch {
      this.#usable = false;
    }
  }
}
