import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { countRows } from '../../test/full-catalog.ts';
import { startHosted } from '../../test/hosted.ts';
import { createSandbox, START } from '../../test/world.ts';
import { DAY } from '../contract/index.ts';
import { createTestClock } from '../timers/test-clock.ts';
import { catalogFile } from './backup-files.ts';
import { MIGRATIONS } from './migrations/list.ts';
import { openCatalog } from './open.ts';

const FORMATS = MIGRATIONS.map((_, index) => index + 1);
const fixture = (format: number) => join(import.meta.dirname, `../../test/formats/format-${format}.db`);

function open(format: number) {
  const db = new Database(fixture(format), { readonly: true });
  onTestFinished(() => void db.close());
  return db;
}

function install(format: number) {
  const sandbox = createSandbox();
  mkdirSync(sandbox.home);
  copyFileSync(fixture(format), catalogFile(sandbox.home));
  return sandbox;
}

const schemaOf = (db: Database.Database) =>
  db.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all();

test.each(FORMATS)(
  'the fixture of format %i has every table filled, and its migrations are unchanged',
  (format) => {
    const fresh = openCatalog(createSandbox().home, {}, MIGRATIONS.slice(0, format));
    onTestFinished(() => fresh.close());
    expect(schemaOf(open(format))).toEqual(schemaOf(fresh.db));
    expect(Object.entries(countRows(open(format))).filter(([, rows]) => rows === 0)).toEqual([]);
  },
);

test.each(FORMATS)('a catalog of format %i opens with every row', (format) => {
  const catalog = openCatalog(install(format).home);
  onTestFinished(() => catalog.close());
  const { sqlite_sequence: _counters, untold, ...stored } = countRows(open(format));
  expect(countRows(catalog.db)).toMatchObject({ pending_notices: untold, ...stored });
  expect(catalog.db.pragma('integrity_check', { simple: true })).toBe('ok');
  expect(catalog.db.pragma('foreign_key_check')).toEqual([]);
});

test.each(FORMATS)('an engine resumes the work in a catalog of format %i', async (format) => {
  const { call } = await startHosted({ clock: createTestClock(START + DAY), serves: false }, install(format));
  const job = async (search: string) =>
    call('jobs.get', { id: (await call('jobs.list', { search })).items[0]?.id ?? 0 });
  expect(await job('succeeded')).toMatchObject({ state: 'succeeded', carry: '1\n' });
  expect(await job('failed')).toMatchObject({ state: 'failed', exitCode: 3 });
  expect(await job('pending')).toMatchObject({ key: 'ping', needs: ['mains power'] });
  expect(await job('running')).toMatchObject({ state: 'pending' });
  const { fired, missed } = await call('schedules.get', { name: 'hourly' });
  expect(fired + missed).toBe(24);
  expect((await call('batches.get', { name: 'sums' })).total).toBe(2);
  expect((await call('workflows.signal', { id: 1, name: 'go' })).state).toBe('succeeded');
  expect(await job('handed over')).toMatchObject({ state: 'running', worker: null });
  expect((await call('settings.get', {})).keepBackups).toBe(0);
});
