import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { countRows, writeFullCatalog } from '../../test/full-catalog.ts';
import { createSandbox } from '../../test/world.ts';
import { MIGRATIONS } from './migrations/list.ts';

// A new format gets its fixture with: WRITE_FORMAT=1 npx vitest run formats.process
// The fixture of a released format is never written again.
test('the catalog that a fixture is made from has rows in every table', async () => {
  const file = createSandbox().path('full.db');
  await writeFullCatalog(file);
  const db = new Database(file, { readonly: true });
  onTestFinished(() => void db.close());

  expect(Object.entries(countRows(db)).filter(([, rows]) => rows === 0)).toEqual([]);
  if (process.env.WRITE_FORMAT)
    copyFileSync(file, join(import.meta.dirname, `../../test/formats/format-${MIGRATIONS.length}.db`));
});
