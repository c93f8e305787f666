import { accessSync, constants, utimesSync } from 'node:fs';
import Database from 'better-sqlite3';
import { prepareHome } from '../catalog/home.ts';
import { explainStorageError, isDamage } from '../catalog/storage-errors.ts';
import { lockFile } from '../client/home.ts';
import { codeOf, LullError } from '../contract/index.ts';

/**
 * Locks a data folder for this process. Returns the function that unlocks it, or null if another process holds it. The
 * system releases the lock when the process dies, so it cannot go stale.
 */
export function tryLock(home: string): (() => void) | null {
  prepareHome(home);
  const file = lockFile(home);
  let db: Database.Database | undefined;
  try {
    const held = (db = new Database(file, { timeout: 0 }));
    // Without write permission SQLite opens the file read-only, and then grants the lock below to every process.
    accessSync(file, constants.W_OK);
    // With its journal in memory the lock writes nothing, so it can be taken on a full disk.
    held.pragma('journal_mode = MEMORY');
    held.exec('BEGIN EXCLUSIVE');
    utimesSync(file, new Date(), new Date());
    return () => void held.close();
  } catch (error) {
    db?.close();
    if (codeOf(error) === 'SQLITE_BUSY') return null;
    if (isDamage(error))
      throw new LullError(
        'unavailable',
        `${file} should be empty, and is not.`,
        'Remove it. It holds no data.',
      );
    throw explainStorageError(error, file);
  }
}
