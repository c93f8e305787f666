import { DAY, type Settings } from '../contract/index.ts';
import type { Catalog } from './catalog.ts';
import { defineEvent } from './events.ts';

/** Returns the parsed value of a setting, or undefined if it is not stored. */
export function readSetting(catalog: Catalog, name: string): unknown {
  const row = catalog.sql<{ value: string }>('SELECT value FROM settings WHERE name = ?').get(name);
  return row && JSON.parse(row.value);
}

export function writeSetting(catalog: Catalog, name: string, value: unknown): void {
  catalog.sql('INSERT OR REPLACE INTO settings VALUES (?, ?)').run(name, JSON.stringify(value));
}

export const DEFAULT_SETTINGS: Settings = {
  keepForMs: 30 * DAY,
  keepJobs: 100_000,
  keepBackups: 7,
  recordWeek: true,
};

export const settingsChanged = defineEvent<{ before: Settings; after: Settings }>('settings changed');

export function readSettings(catalog: Catalog): Settings {
  return { ...DEFAULT_SETTINGS, ...(readSetting(catalog, 'general') as Partial<Settings> | undefined) };
}

export function changeSettings(catalog: Catalog, changes: Partial<Settings>): Settings {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return catalog.transact(() => {
    if (given.length > 0) {
      const before = readSettings(catalog);
      const after = { ...before, ...Object.fromEntries(given) };
      writeSetting(catalog, 'general', after);
      catalog.emit(settingsChanged, { before, after });
      catalog.mark('settings');
    }
    return readSettings(catalog);
  });
}
