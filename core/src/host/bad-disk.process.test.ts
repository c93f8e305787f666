import { appendFileSync, chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { isAlive, until, type Result } from '../../test/sandbox.ts';
import { mountSmallDisk } from '../../test/small-disk.ts';
import { createSandbox } from '../../test/world.ts';
import { catalogFile } from '../catalog/backup-files.ts';

const refusal = (words: RegExp): Result => ({ code: 3, stdout: '', stderr: expect.stringMatching(words) });

const FULL = refusal(/^Lull cannot use .*: the disk is full .* Free some space\./);

/** Leaves no room in the last page of a run's record, where its exit would otherwise still fit. */
function padRecord(home: string, runId: number): string {
  const [catalogId = ''] = readdirSync(join(home, 'runs'));
  const record = join(home, 'runs', catalogId, 'live', `${runId}.run`);
  appendFileSync(record, '\n'.repeat(65_536 - statSync(record).size));
  return record;
}

test('on a full disk an engine refuses new work, keeps what it has, and resumes once there is room', async ({
  skip,
}) => {
  const sandbox = createSandbox();
  const disk = await mountSmallDisk(sandbox, skip);
  await sandbox.json('queue', 'set', 'default', '--concurrency', '1');
  await sandbox.json('add', '--', `echo first >> log; ${until('go')}; seq 100000; exit 5`);
  await sandbox.json('add', '--', 'echo second >> log');
  // Started after the jobs were added, since an engine that finds nothing to back up waits for minutes.
  const engine = await sandbox.serve();
  await expect.poll(() => sandbox.read('log')).toBe('first\n');
  // The daily backup would free the space of its temporary files after the disk was filled.
  await expect.poll(() => sandbox.json('backups')).toHaveLength(1);

  disk.fill();
  expect(await sandbox.lull('add', '--', 'echo refused >> log')).toEqual(FULL);
  sandbox.write('go');
  await expect
    .poll(() => sandbox.json('status'))
    .toMatchObject({ engine: { pid: engine.pid }, problem: expect.stringContaining('the disk is full') });

  disk.makeRoom();
  expect(await sandbox.json('wait', '1', '2')).toMatchObject([
    { exitCode: 5, reason: 'Exit code 5. Some output could not be stored: the disk is full' },
    { state: 'succeeded' },
  ]);
  expect(sandbox.read('log')).toBe('first\nsecond\n');
  expect((await sandbox.json('add', '--', 'true')).id).toBe(3);
});

test('an exit code that does not fit on a full disk is recorded later, with no engine running', async ({
  skip,
}) => {
  const sandbox = createSandbox();
  const disk = await mountSmallDisk(sandbox, skip);
  const engine = await sandbox.serve();
  await sandbox.json('add', '--', `echo $$ >> pids; ${until('go')}; exit 5`);
  await expect.poll(() => sandbox.read('pids')).not.toBe('');
  const pids = sandbox.read('pids');
  await sandbox.json('stop');
  await expect.poll(() => engine.exitCode).toBe(0);

  const record = padRecord(disk.home, 1);
  disk.fill();
  sandbox.write('go');
  await expect.poll(() => isAlive(Number(pids))).toBe(false);
  for (const command of [['add', '--', 'true'], ['serve']])
    expect(await sandbox.lull(...command)).toEqual(FULL);
  expect(readFileSync(record, 'utf8')).not.toContain('"exit"');

  disk.makeRoom();
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'failed', exitCode: 5, attempts: 1 }]);
  expect(sandbox.read('pids')).toBe(pids);
  await expect.poll(() => sandbox.keepers()).toEqual([]);
});

test('a first start that fails on a full disk does not block the next start', async ({ skip }) => {
  const sandbox = createSandbox();
  const disk = await mountSmallDisk(sandbox, skip);
  disk.fill();
  expect(await sandbox.lull('add', '--', 'true')).toEqual(FULL);
  disk.makeRoom();
  expect((await sandbox.json('add', '--', 'true')).id).toBe(1);
});

test('a read-only disk is named as the cause, and its jobs run once it can be written to', async ({
  skip,
}) => {
  const sandbox = createSandbox();
  const disk = await mountSmallDisk(sandbox, skip);
  await sandbox.json('add', '--', 'true');
  disk.remount('ro');
  for (const command of [['add', '--', 'true'], ['serve'], ['jobs', '--home', join(sandbox.home, 'new')]])
    expect(await sandbox.lull(...command)).toEqual(refusal(/the disk is read-only .* Mount it for writing/));
  disk.remount('rw');
  expect(await sandbox.json('drain')).toMatchObject({ completed: 1 });
});

test.each([
  ['the data folder', '', 0o500],
  ['the catalog', 'catalog.db', 0o400],
  ['the lock file, which would then exclude no other process', 'owner.lock', 0o400],
])('Lull accepts no work when it may not write to %s', async (_what, name, mode) => {
  const sandbox = createSandbox();
  // Without its capabilities, root obeys file modes like any other user.
  if (process.getuid?.() === 0) sandbox.wrapper = ['setpriv', '--bounding-set=-all', '--inh-caps=-all'];
  await sandbox.json('add', '--', 'true');
  chmodSync(join(sandbox.home, name), mode);
  expect(await sandbox.lull('add', '--', 'true')).toEqual(
    refusal(/cannot be written to .* Check that you own/),
  );
  for (const each of ['', ...readdirSync(sandbox.home)]) chmodSync(join(sandbox.home, each), 0o700);
  expect(await sandbox.json('jobs')).toMatchObject([{ id: 1, state: 'pending' }]);
});

test.each<[string, RegExp, (file: string) => unknown]>([
  ['damaged', /is damaged[^]*lull restore/, (file) => writeFileSync(file, 'garbage '.repeat(1000))],
  [
    'of a newer Lull',
    /written by a newer Lull.* Update Lull/,
    (file) => new Database(file).exec('PRAGMA user_version = 999').close(),
  ],
])('lull serve exits 3 on a catalog that is %s, and leaves it as it is', async (_how, words, spoil) => {
  const sandbox = createSandbox();
  await sandbox.json('add', '--', 'true');
  spoil(catalogFile(sandbox.home));
  const before = readFileSync(catalogFile(sandbox.home));
  expect(await sandbox.lull('serve')).toEqual(refusal(words));
  expect(readFileSync(catalogFile(sandbox.home)).equals(before)).toBe(true);
});
