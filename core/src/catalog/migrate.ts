import { renameSync, rmSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { LullError } from '../contract/index.ts';
import { APPLICATION_ID, type Migration } from './migrations/list.ts';

export class NewerFormatError extends LullError {}

/** Reads the format version, and refuses a file that this Lull must not write to. */
export function checkFormat(db: Database, migrations: readonly Migration[]): number {
  const header = db
    .prepare<[], { version: number; application: number; tables: number }>(
      `SELECT user_version AS version, application_id AS application, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_user_version, pragma_application_id`,
    )
    .get();
  if (!header || (header.tables > 0 && header.application !== APPLICATION_ID)) {
    const hint = 'Move it aside, or pick another data folder with --home.';
    throw new LullError('unavailable', `${db.name} is another program's database.`, hint);
  }
  if (header.version > migrations.length) {
    throw new NewerFormatError(
      'unavailable',
      `${db.name} was written by a newer Lull: its format is ${header.version}, and this one reads up to ${migrations.length}.`,
      'Update Lull. The catalog has not been changed.',
    );
  }
  return header.version;
}

/** Migrates a catalog in one transaction, after copying it to `<file>.format-<version>`. */
export function migrate(db: Database, migrations: readonly Migration[]): void {
  const version = checkFormat(db, migrations);
  if (version === migrations.length) return;

  if (version > 0) {
    const partial = `${db.name}.partial-${process.pid}`;
    try {
      db.prepare('VACUUM INTO ?').run(partial);
      renameSync(partial, `${db.name}.format-${version}`);
    } finally {
      rmSync(partial, { force: true });
    }
  }
  db.transaction(() => {
    // Another process may have migrated while this one waited for the lock.
    for (const migration of migrations.slice(checkFormat(db, migrations))) {
      if (typeof migration === 'string') db.exec(migration);
      else migration(db);
    }
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}
