import type { Catalog } from './catalog.ts';

/** The stored JSON value of that name, if there is one. */
export function readSetting(catalog: Catalog, name: string): unknown {
  const row = catalog.sql<{ value: string }>('SELECT value FROM settings WHERE name = ?').get(name);
  return row && JSON.parse(row.value);
}

export function writeSetting(catalog: Catalog, name: string, value: unknown): void {
  catalog.sql('INSERT OR REPLACE INTO settings VALUES (?, ?)').run(name, JSON.stringify(value));
}
