import Database from 'better-sqlite3';
import { codeOf } from '../contract/index.ts';
import { catalogFile } from './backup-files.ts';
import { Catalog } from './catalog.ts';
import { refuseIfLost } from './damage.ts';
import { prepareHome } from './home.ts';
import { checkFormat, migrate } from './migrate.ts';
import { MIGRATIONS } from './migrations/list.ts';
import { explainStorageError } from './storage-errors.ts';

const BUSY_TIMEOUT_MS = 10_000;
const WAL_RETRY_MS = 10;
// A commit writes a dozen whole pages to change a few bytes of each, so small pages halve its cost.
const PAGE_BYTES = 1024;
const CHECKPOINT_PAGES = 4000;

export interface CatalogOptions {
  /** `normal` is faster, and a power cut may then undo the latest commits. */
  synchronous?: 'full' | 'normal';
}

export function openCatalog(home: string, options: CatalogOptions = {}, migrations = MIGRATIONS): Catalog {
  prepareHome(home);
  const file = catalogFile(home);
  refuseIfLost(home);
  let db: Database.Database | undefined;
  try {
    db = new Database(file, { timeout: BUSY_TIMEOUT_MS });
    // On macOS a plain fsync leaves a commit in the drive's cache. Other systems ignore these.
    db.pragma('fullfsync = ON');
    db.pragma('checkpoint_fullfsync = ON');
    const format = checkFormat(db, migrations);
    if (format === 0) db.pragma(`page_size = ${PAGE_BYTES}`);
    enterWalMode(db);
    db.pragma(`wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    db.pragma(`synchronous = ${options.synchronous === 'normal' ? 'NORMAL' : 'FULL'}`);
    db.pragma('foreign_keys = ON');
    // Statement journals would otherwise go to temporary files.
    db.pragma('temp_store = MEMORY');
    migrate(db, migrations);
    return new Catalog(db, format > 0 && format < migrations.length ? format : null);
  } catch (error) {
    db?.close();
    throw explainStorageError(error, file);
  }
}

/** SQLite skips its busy handler when two processes switch a new file to WAL together. */
function enterWalMode(db: Database.Database): void {
  for (let waitedMs = 0; ; waitedMs += WAL_RETRY_MS) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || waitedMs >= 1000) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WAL_RETRY_MS);
    }
  }
}
