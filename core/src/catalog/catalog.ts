import { dirname } from 'node:path';
import type { Database, Statement, Transaction } from 'better-sqlite3';
import { isRefusal, LullError, type Topic } from '../contract/index.ts';
import { damagedCatalog } from './damage.ts';
import { commitFailed, committing, type EventType } from './events.ts';
import { explainStorageError } from './storage-errors.ts';

/** An open catalog: its statements, its transactions, and the events and topics that they produce. */
export class Catalog {
  readonly db: Database;
  /** The format that the file had, if opening it migrated it. */
  readonly migratedFrom: number | null;
  readonly #transaction: Transaction<(work: () => unknown) => unknown>;
  readonly #statements = new Map<string, Statement>();
  readonly #marked = new Set<Topic>();
  readonly #beforeCommit = new Map<string, () => void>();
  readonly #afterCommit: (() => void)[] = [];
  readonly #listeners = new Set<(topic: Topic) => void>();

  readonly #eventListeners = new Map<EventType<unknown>, Set<(data: never) => void>>();

  constructor(db: Database, migratedFrom: number | null) {
    this.db = db;
    this.migratedFrom = migratedFrom;
    this.#transaction = db.transaction((work: () => unknown) => work());
  }

  /** Prepares a statement on first use and keeps it. */
  sql<Row = never>(source: string): Statement<unknown[], Row> {
    let statement = this.#statements.get(source);
    if (!statement) {
      statement = this.db.prepare(source);
      // These two change a statement for good, and so for every other caller with the same text.
      for (const mode of ['pluck', 'raw'] as const) {
        let own: Statement | undefined;
        statement[mode] = () => (own ??= this.db.prepare(source)[mode]());
      }
      this.#statements.set(source, statement);
    }
    return statement as Statement<unknown[], Row>;
  }

  /** Returns the number that a query selects as `value`, such as a count, or null if there is none. */
  number(source: string, ...parameters: unknown[]): number | null {
    return this.sql<{ value: number | null }>(source).get(...parameters)?.value ?? null;
  }

  /** Runs `work` atomically. Inside another transaction, it shares that commit. */
  transact<Result>(work: () => Result): Result {
    if (!this.db.open) throw new LullError('unavailable', 'The engine is closed.', 'Open it again.');
    const outermost = !this.db.inTransaction;
    const callbacksBefore = this.#afterCommit.length;
    let result: Result;
    try {
      result = this.#transaction.immediate(outermost ? () => this.#withLastSteps(work) : work) as Result;
    } catch (error) {
      if (outermost) this.#marked.clear();
      if (outermost) this.#beforeCommit.clear();
      this.#afterCommit.length = callbacksBefore;
      const explained = explainStorageError(error, this.db.name);
      if (outermost && !isRefusal(error)) this.emit(commitFailed, { error: explained });
      throw explained;
    }
    if (outermost) this.#publish();
    return result;
  }

  /** Publishes a changed topic: after the commit if inside a transaction, and otherwise at once. */
  mark(topic: Topic): void {
    this.#marked.add(topic);
    if (!this.db.inTransaction) this.#publish();
  }

  /**
   * Runs `step` last in the present transaction, or else in one of its own. A key that is given twice runs once. The
   * step also runs if only a nested transaction was rolled back, so it must look at what is stored.
   */
  beforeCommit(key: string, step: () => void): void {
    if (this.db.inTransaction) this.#beforeCommit.set(key, step);
    else this.transact(step);
  }

  /** Call inside a transaction. If that is rolled back, the callback is never called. */
  afterCommit(callback: () => void): void {
    this.#afterCommit.push(callback);
  }

  onChange(listener: (topic: Topic) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Returns the function that stops listening. */
  on<Data>(type: EventType<Data>, listener: (data: Data) => void): () => void {
    const listeners = this.#eventListeners.get(type) ?? new Set();
    this.#eventListeners.set(type, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** Calls the listeners at once, unlike `mark`. */
  emit<Data>(type: EventType<Data>, data: Data): void {
    for (const listener of this.#eventListeners.get(type) ?? []) listener(data as never);
  }

  id(): string {
    const row = this.sql<{ id: string }>('SELECT id FROM identity').get();
    if (!row) throw damagedCatalog(dirname(this.db.name), 'is damaged: it has no identity');
    return row.id;
  }

  bytes(): number {
    return (
      this.number('SELECT page_count * page_size AS value FROM pragma_page_count, pragma_page_size') ?? 0
    );
  }

  close(): void {
    this.db.close();
  }

  #withLastSteps(work: () => unknown): unknown {
    const result = work();
    for (const [key, step] of this.#beforeCommit) {
      this.#beforeCommit.delete(key);
      step();
    }
    this.emit(committing, undefined);
    return result;
  }

  #publish(): void {
    // Queued, so that a callback's throw is not mistaken for a failed commit.
    for (const callback of this.#afterCommit.splice(0)) queueMicrotask(callback);
    for (const topic of this.#marked) {
      this.#marked.delete(topic);
      for (const listener of this.#listeners) listener(topic);
    }
  }
}
