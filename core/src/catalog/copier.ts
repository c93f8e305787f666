// Runs in a worker thread, since checking a large catalog takes seconds.
import { closeSync, fsyncSync, openSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';

/** With no `target`, the source is only checked. */
export interface CopyRequest {
  source: string;
  target: string | null;
}

export type CopyFailure = null | { code: string | undefined; message: string };

function check(db: Database.Database): void {
  const result = String(db.pragma('integrity_check(1)', { simple: true }));
  if (result !== 'ok') throw new Database.SqliteError(result.replace(/^\*.*\n/, ''), 'SQLITE_CORRUPT');
}

async function copy(source: Database.Database, target: string): Promise<void> {
  // The file is created here to make it private: a catalog holds commands and their variables.
  const fd = openSync(target, 'w', 0o600);
  try {
    // Copies in one step, since a write to the source between two steps restarts the copy.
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

async function copyOrCheck({ source, target }: CopyRequest): Promise<CopyFailure> {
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

parentPort?.postMessage(await copyOrCheck(workerData as CopyRequest));
