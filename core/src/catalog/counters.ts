import Database from 'better-sqlite3';
import { catalogFile } from './backup-files.ts';
import { Catalog } from './catalog.ts';

/** Returns the highest id that each table has used. The map is empty if the catalog cannot be read. */
export function readIdCounters(home: string): Map<string, number> {
  let db: Database.Database | undefined;
  try {
    db = new Database(catalogFile(home), { readonly: true, fileMustExist: true });
    return new Map(db.prepare<[], [string, number]>('SELECT name, seq FROM sqlite_sequence').raw().all());
  } catch {
    return new Map();
  } finally {
    db?.close();
  }
}

/** Makes each table's next id higher than the one given. */
export function raiseIdCounters(catalog: Catalog, counters: Map<string, number>): void {
  for (const [table, last] of counters) {
    const raise = catalog.sql('UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?');
    if (raise.run(last, table).changes === 0)
      catalog.sql('INSERT INTO sqlite_sequence VALUES (?, ?)').run(table, last);
  }
}
