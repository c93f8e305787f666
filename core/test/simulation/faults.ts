import type { Catalog } from '../../src/catalog/catalog.ts';
import type { Trace } from './trace.ts';

/** Something that happens at a commit still to come, in whichever process makes it. */
export type Trap =
  | { type: 'crash before' | 'crash after' | 'failed write' }
  /** Only the innermost part fails, and its caller may go on and commit. */
  | { type: 'failed part' }
  | { type: 'call after'; call: () => void };

interface Writer {
  name: string;
  catalog: Catalog;
  crash: (how: string) => void;
}

const FULL = 'The simulated disk is full';

export function isInjected(error: unknown): boolean {
  return error instanceof Error && (error.message === FULL || isInjected(error.cause));
}

/** Crashes and failed writes. Every write goes through `Catalog.transact`, which is all that is wrapped. */
export class Faults {
  diskFull = false;
  #commits = 0;
  #partsToFail = 0;
  readonly #traps = new Map<number, Trap>();
  readonly #trace: Trace;
  readonly #onCommit: () => void;

  constructor(trace: Trace, onCommit: () => void) {
    this.#trace = trace;
    this.#onCommit = onCommit;
  }

  /** Whether or not they went through. */
  get commits(): number {
    return this.#commits;
  }

  /** 1 is the very next commit. */
  set(inCommits: number, trap: Trap): void {
    if (trap.type === 'failed part') this.#partsToFail = inCommits;
    else this.#traps.set(this.#commits + inCommits, trap);
  }

  clear(): void {
    this.#traps.clear();
    [this.diskFull, this.#partsToFail] = [false, 0];
  }

  wrap(writer: Writer): void {
    const { catalog } = writer;
    const transact = catalog.transact.bind(catalog);
    // The work is done and then rolled back, so whatever it changed in memory is left to do harm.
    const fail = (work: () => unknown, what: string): never =>
      transact(() => {
        work();
        this.#trace.count('failed writes');
        this.#trace.note(`${writer.name}: ${what} fails`);
        throw Object.assign(new Error(FULL), { code: 'SQLITE_FULL' });
      });

    catalog.transact = (work) => {
      if (!catalog.db.open) return transact(work);
      if (catalog.db.inTransaction) {
        if (this.#partsToFail === 0) return transact(work);
        this.#partsToFail -= 1;
        return fail(work, 'a part of a transaction');
      }

      const trap = this.#traps.get(++this.#commits);
      if (trap?.type === 'crash before') {
        writer.crash(`before commit ${this.#commits}`);
        return transact(work);
      }
      if (this.diskFull || trap?.type === 'failed write') return fail(work, `commit ${this.#commits}`);

      const result = transact(work);
      this.#trace.count('commits');
      this.#onCommit();
      // The caller still gets its answer, so the model knows of all that was stored.
      if (trap?.type === 'crash after') writer.crash(`after commit ${this.#commits}`);
      if (trap?.type === 'call after') queueMicrotask(trap.call);
      return result;
    };
  }
}
