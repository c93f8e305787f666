import type { Catalog } from '../../../src/catalog/catalog.ts';
import type { Trace } from './trace.ts';

/** A fault or a call that is set for a future commit, whichever process makes it. */
export type CommitFault =
  | { type: 'crash before' | 'crash after' | 'failed write' }
  /** Only a nested transaction fails, and its caller may continue and commit. */
  | { type: 'failed part' }
  | { type: 'call after'; call: () => void };

interface Writer {
  name: string;
  catalog: Catalog;
  crash: (how: string) => void;
}

/** A disk stays full for 40 s at most, and each of the engine's timers waits a second or more after a failure. */
const MAX_FAILURES_IN_A_ROW = 2000;
const FULL = 'The simulated disk is full';
/** A recovery passes an error on as text, with its code. */
const FULL_WORDS = new RegExp(`${FULL}|SQLITE_FULL`);

export function isInjected(error: unknown): boolean {
  return error instanceof Error && (FULL_WORDS.test(error.message) || isInjected(error.cause));
}

/** Injects crashes and failed writes by wrapping `Catalog.transact`, through which every write goes. */
export class Faults {
  diskFull = false;
  failedWrites = 0;
  #commits = 0;
  #failuresInARow = 0;
  #partsToFail = 0;
  readonly #faults = new Map<number, CommitFault>();
  readonly #trace: Trace;
  readonly #onCommit: () => void;

  constructor(trace: Trace, onCommit: () => void) {
    this.#trace = trace;
    this.#onCommit = onCommit;
  }

  /** The number of commits attempted, including those that failed. */
  get commits(): number {
    return this.#commits;
  }

  /** 1 is the very next commit. */
  set(inCommits: number, fault: CommitFault): void {
    if (fault.type === 'failed part') this.#partsToFail = inCommits;
    else this.#faults.set(this.#commits + inCommits, fault);
  }

  clear(): void {
    this.#faults.clear();
    [this.diskFull, this.#partsToFail] = [false, 0];
  }

  wrap(writer: Writer): void {
    const { catalog } = writer;
    const transact = catalog.transact.bind(catalog);
    // The work runs and is then rolled back, so that any change it left in memory can show up as a bug.
    const fail = (work: () => unknown, what: string): never =>
      transact(() => {
        work();
        this.failedWrites += 1;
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

      const fault = this.#faults.get(++this.#commits);
      if (fault?.type === 'crash before') {
        writer.crash(`before commit ${this.#commits}`);
        return transact(work);
      }
      if (this.diskFull || fault?.type === 'failed write') {
        if (++this.#failuresInARow === MAX_FAILURES_IN_A_ROW)
          this.#trace.fail('the engine never spins', `${writer.name} repeats a failed write with no pause.`);
        return fail(work, `commit ${this.#commits}`);
      }

      const result = transact(work);
      this.#failuresInARow = 0;
      this.#trace.count('commits');
      this.#onCommit();
      // The caller still gets its result, so the model learns of everything that was stored.
      if (fault?.type === 'crash after') writer.crash(`after commit ${this.#commits}`);
      if (fault?.type === 'call after') queueMicrotask(fault.call);
      return result;
    };
  }
}
