import type { Catalog } from '../../catalog/catalog.ts';

/** For each channel, the config file that declares it, or null. */
export function readChannelSources(catalog: Catalog): Map<string, string | null> {
  return new Map(
    catalog.sql<[string, string | null]>('SELECT name, source FROM notice_channels').raw().all(),
  );
}

export function setChannelSource(catalog: Catalog, name: string, source: string | null): void {
  catalog.sql('UPDATE notice_channels SET source = ? WHERE name = ?').run(source, name);
}
