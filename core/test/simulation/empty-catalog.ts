import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { openCatalog } from '../../src/catalog/open.ts';

/** Makes `home` a copy of one new data folder, since running the migrations would take much of a seed's time. */
export function copyEmptyCatalog(folder: string, home: string): string {
  const empty = join(folder, `empty-${process.pid}`);
  if (!existsSync(empty)) openCatalog(empty, { synchronous: 'normal' }).close();
  cpSync(empty, home, { recursive: true });
  return home;
}
