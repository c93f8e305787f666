// Checks the checkout against the rules of docs/development.md. It reads the core's source, so it needs no build.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { openCatalog } from '../../../core/src/catalog/open.ts';
import { ROOT } from '../../launcher/checkout.js';
import { filesUnder } from '../../launcher/stamps.js';
import { checkRules } from './rules.js';

/** @import { SchemaRow } from './tables.js' */

const FOLDERS = ['core/src', 'core/test', 'renderer/src', 'electron', 'scripts', 'e2e', 'bench'];

const reports = checkRules(readFiles(), readSchema());
for (const report of reports) console.error(`${report}\n`);
console.log(`Violations of the rules: ${reports.length}`);
if (reports.length > 0) process.exitCode = 1;

function readFiles() {
  const files = FOLDERS.flatMap((folder) => filesUnder(join(ROOT, folder))).filter((file) =>
    /\.(tsx?|js)$/.test(file),
  );
  return Object.fromEntries(
    files.map((file) => [relative(ROOT, file).replaceAll('\\', '/'), readFileSync(file, 'utf8')]),
  );
}

/** Makes a new catalog, since a later migration may have dropped what an earlier one created. */
function readSchema() {
  const home = mkdtempSync(join(tmpdir(), 'lull-rules-'));
  const catalog = openCatalog(home);
  try {
    return /** @type {SchemaRow[]} */ (catalog.db.prepare('SELECT * FROM sqlite_schema').all());
  } finally {
    catalog.close();
    rmSync(home, { recursive: true });
  }
}
