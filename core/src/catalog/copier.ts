// A worker thread, since checking a large catalog takes seconds.
import { closeSync, fsyncSync, openSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';

/** With no `target`, the source is only checked. */
export interface CopyOrder {
  source: string;
  target: string | null;
}

export type CopyAnswer = null | { code: string | undefined; message: string };

function check(db: Database.Database): void {
  const verdict = String(db.pragma('integrity_check(1)', { simple: true }));
  if (verdict !== 'ok') throw new Database.SqliteError(verdict.replace(/^\*.*\n/, ''), 'SQLITE_CORRUPT');
}

async function copy(source: Database.Database, target: string): Promise<void> {
  // The file is made here for the sake of its mode: a catalog holds commands and their variables.
  const fd = openSync(target, 'w', 0o600);
  try {
    // In one step, since a write to the source between two steps starts the copy again.
    await source.backup(target, { progress: () => 2 ** 31 - 1 });
    const copied = new Database(target);
    try {
      copied.pragma('journal_mode = DELETE');
      check(copied);
    } finally {
      copied.close();
    }
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

async function carryOut({ source, target }: CopyOrder): Promise<CopyAnswer> {
  let db: Database.Database | undefined;
  try {
    db = new Database(source, { readonly: true, fileMustExist: true });
    if (target === null) check(db);
    else await copy(db, target);
    return null;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { code, message };
  } finally {
    db?.close();
  }
}

parentPort?.postMessage(await carryOut(workerData as CopyOrder));
