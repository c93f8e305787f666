import { readFileSync, writeFileSync } from 'node:fs';
import { catalogFile } from '../src/catalog/backup-files.ts';
import { prepareHome } from '../src/catalog/home.ts';
import { openCatalog } from '../src/catalog/open.ts';

let migrated: Buffer | undefined;

/**
 * Puts a new catalog in `home`. Running the migrations takes longer than most tests, so they run once, and later
 * catalogs are copies. The copies share one catalog id, so do not connect two of them to one Redis.
 */
export function createEmptyCatalog(home: string): void {
  if (migrated) {
    prepareHome(home);
    writeFileSync(catalogFile(home), migrated);
  } else {
    openCatalog(home, { synchronous: 'normal' }).close();
    migrated = readFileSync(catalogFile(home));
  }
}
