import Database from 'better-sqlite3';
import { Catalog } from '../../catalog/catalog.ts';

/** Where the result of a file would go. */
export interface Target {
  key: string;
  rel: string;
  isFiltered: boolean;
}

export const TARGETS_PER_TRANSACTION = 2000;
/** Each has to be checked against the disk. Those that a filter leaves out come last. */
const MAX_CANDIDATES = 20;

// A watched batch may have been removed since its file arrived.
const ADD = `
  INSERT OR IGNORE INTO batch_targets (batch_id, key, is_filtered, rel) SELECT id, ?, ?, ? FROM batches WHERE id = ?`;

const WITH_KEY = `
  SELECT rel FROM batch_targets WHERE batch_id = ? AND key = ? AND rel <> ?
  ORDER BY is_filtered, rel LIMIT ${MAX_CANDIDATES}`;

const REMOVE_SOME = `
  DELETE FROM batch_targets WHERE batch_id = :id AND key <= (
    SELECT max(key) FROM (SELECT key FROM batch_targets WHERE batch_id = :id ORDER BY key LIMIT ${TARGETS_PER_TRANSACTION}))`;

const SCRATCH = `
  PRAGMA journal_mode = OFF;
  PRAGMA cache_size = -2000;
  CREATE TABLE batches AS SELECT 0 AS id;
  CREATE TABLE batch_targets (batch_id, key, is_filtered, rel, PRIMARY KEY (batch_id, key, is_filtered, rel)) WITHOUT ROWID`;

/** Finds files by where their results would go. It is a table, so that memory does not grow with the batch. */
export class ResultTargets {
  readonly #catalog: Catalog;
  readonly #batchId: number;

  constructor(catalog: Catalog, batchId: number) {
    this.#catalog = catalog;
    this.#batchId = batchId;
  }

  /** For settings that are not saved. SQLite keeps it in a file with no name, until `close` is called. */
  static scratch(): { targets: ResultTargets; close: () => void } {
    const db = new Database('').exec(SCRATCH);
    return { targets: new ResultTargets(new Catalog(db, null), 0), close: () => db.close() };
  }

  add(targets: Target[]): void {
    if (targets.length === 0) return;
    const add = this.#catalog.sql(ADD);
    this.#catalog.transact(() => {
      for (const { key, rel, isFiltered } of targets) add.run(key, Number(isFiltered), rel, this.#batchId);
    });
  }

  /** Some of the files, other than `rel`, whose result may have this key. */
  listOthers(key: string, rel: string): string[] {
    return this.#catalog.sql<string>(WITH_KEY).pluck().all(this.#batchId, key, rel);
  }

  /** Returns false once none is left. */
  removeSome(): boolean {
    return this.#catalog.transact(
      () => this.#catalog.sql(REMOVE_SOME).run({ id: this.#batchId }).changes > 0,
    );
  }
}
