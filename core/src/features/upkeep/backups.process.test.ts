import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { isAlive, until, type Sandbox } from '../../../test/sandbox.ts';
import { createSandbox, createWorld, note, START } from '../../../test/world.ts';
import { catalogFile, listBackups } from '../../catalog/backup-files.ts';
import { changeSettings } from '../../catalog/settings.ts';
import { DAY, HOUR } from '../../contract/index.ts';
import { startDailyBackup } from './daily-backup.ts';
import { backUpAndRotate, nextBackupAt } from './backups.ts';

function valueIn(file: string, query: string): unknown {
  const db = new Database(file);
  try {
    return db.prepare(query).pluck().get();
  } finally {
    db.close();
  }
}

/** Overwrites the first page of a table, so that the file still opens. */
function damageTable(file: string, table: string): void {
  const page = Number(valueIn(file, `SELECT rootpage FROM sqlite_schema WHERE name = '${table}'`));
  const fd = openSync(file, 'r+');
  const size = Number(valueIn(file, 'PRAGMA page_size'));
  writeSync(fd, Buffer.alloc(size, 0xa5), 0, size, (page - 1) * size);
  closeSync(fd);
}

const names = async (sandbox: Sandbox) =>
  (await sandbox.json('jobs')).map((job: { name: string }) => job.name);

test('a backup made while jobs are added is a single consistent, private file', async () => {
  const { call, add, sandbox } = await startHosted();
  const later = { delayMs: DAY };
  for (let index = 0; index < 20; index += 1) await add('true', later);
  const backup = call('backups.create', { file: sandbox.path('copy.db') });
  for (let index = 0; index < 200; index += 1) await add('true', later).then(() => new Promise(setImmediate));
  const { file } = await backup;

  expect(readdirSync(sandbox.work)).toEqual(['copy.db']);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const jobs = valueIn(file, 'SELECT count(*) FROM jobs');
  expect(jobs).toBeGreaterThanOrEqual(20);
  expect(valueIn(file, 'SELECT sum(total) FROM job_counts')).toBe(jobs);
});

test('a backup replaces only a backup', async () => {
  const { call, sandbox } = await startHosted();
  const backUp = (file: string) => call('backups.create', { file });
  await backUp(sandbox.path('a.db'));
  await backUp(sandbox.path('a.db'));
  await expect(backUp(sandbox.write('thesis.txt', 'years'))).rejects.toThrow('not a backup');
  await expect(backUp(catalogFile(sandbox.home))).rejects.toThrow("Lull's own files");
  await expect(backUp(sandbox.path('absent/a.db'))).rejects.toThrow('does not exist');
  expect(sandbox.read('thesis.txt')).toBe('years');
  expect((await backUp(sandbox.work)).file).toMatch(/work\/catalog-20.*\.db$/);
});

test('one backup is made each day once there is data, and the oldest are removed', async () => {
  const { runtime, clock, engine, sandbox } = createWorld();
  const days = () => listBackups(sandbox.home).map(({ at }) => at.slice(8, 10));
  const pass = async (ms: number) => {
    clock.jump(ms);
    await clock.advance(15_000);
    await expect.poll(() => runtime.timers.list()[0]?.registration).toBe('scheduled');
  };
  changeSettings(runtime.catalog, { keepBackups: 2 });
  startDailyBackup(runtime, sandbox.home);
  await pass(HOUR);
  expect(days()).toEqual([]);

  engine.enqueue(note, 'worth keeping');
  await pass(HOUR);
  await pass(23 * HOUR);
  expect(days()).toEqual(['02']);
  await pass(HOUR);
  await pass(DAY);
  expect(days()).toEqual(['04', '03']);
});

test('a backup that a wrong clock dated in the future is removed first', async () => {
  const { runtime, clock, sandbox } = createWorld();
  changeSettings(runtime.catalog, { keepBackups: 2 });
  for (const jump of [0, 400 * DAY, -399 * DAY]) {
    clock.jump(jump);
    await backUpAndRotate(runtime.context, sandbox.home, 'daily');
  }
  expect(listBackups(sandbox.home).map(({ at }) => Date.parse(at))).toEqual([START + DAY, START]);
});

test('backups made by hand push out only each other, and do not put off the daily one', async () => {
  const { runtime, clock, engine, sandbox } = createWorld();
  engine.enqueue(note, 'worth keeping');
  changeSettings(runtime.catalog, { keepBackups: 2 });
  for (const kind of ['daily', 'daily', 'manual', 'manual', 'manual', 'manual', 'manual'] as const) {
    await backUpAndRotate(runtime.context, sandbox.home, kind);
    clock.jump(HOUR);
  }
  expect(
    listBackups(sandbox.home).map(({ at, manual }) => [(Date.parse(at) - START) / HOUR, manual]),
  ).toEqual([
    [6, true],
    [5, true],
    [1, false],
    [0, false],
  ]);
  expect(nextBackupAt(runtime.context, sandbox.home)).toBe(START + HOUR + DAY);
});

test('a restore names what has run since the backup and would run again, until that is cancelled', async () => {
  const sandbox = createSandbox();
  sandbox.write(
    'flow.yaml',
    'name: release\nsteps: [{ name: build, run: "true" }, { name: announce, run: "true" }]',
  );
  await sandbox.json('add', '--name', 'publish', '--', 'true');
  await sandbox.json('add', '--name', 'not yet', '--in', '1d', '--', 'true');
  await sandbox.json('workflow', 'start', 'flow.yaml');
  await sandbox.json('backup', 'copy.db');
  await sandbox.json('add', '--name', 'came and went', '--', 'true');
  await sandbox.json('drain');
  await sandbox.json('add', '--name', 'dropped', '--', 'true');

  const { stdout } = await sandbox.lull('restore', 'copy.db');
  expect(stdout).toContain(
    '3 jobs have run since the backup, and would run again. 1 unfinished job was added since',
  );
  expect(stdout).toMatch(/Job 1, publish: succeeded .*\n.*workflow 1, .*build.*\n.*workflow 1, .*announce/);
  await sandbox.json('workflow', 'cancel', '1');
  expect(await sandbox.json('attention')).toMatchObject([{ type: 'restore-paused' }]);
  expect((await sandbox.json('status')).restored.sinceBackup).toMatchObject({
    repeated: 1,
    repeats: [{ name: 'publish' }],
  });
});

test('a restore says that it cannot tell what has run when the earlier catalog is damaged', async () => {
  const sandbox = createSandbox();
  await sandbox.json('add', '--', 'true');
  await sandbox.json('backup', 'copy.db');
  writeFileSync(catalogFile(sandbox.home), 'garbage '.repeat(1000));
  expect((await sandbox.lull('restore', 'copy.db')).stdout).toContain(
    'Lull cannot tell what has run since the backup',
  );
});

test('a copy of a damaged catalog never replaces a good backup', async () => {
  const sandbox = createSandbox();
  await sandbox.json('settings', '--keep-backups', '1');
  const good = await sandbox.json('backup');
  damageTable(catalogFile(sandbox.home), 'notices');
  expect(await sandbox.lull('backup')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`lull restore ${good.file}`),
  });
  expect(
    readdirSync(join(sandbox.home, 'backups')).map((name) => join(sandbox.home, 'backups', name)),
  ).toEqual([good.file]);
  const { ok, checks } = await sandbox.json('doctor');
  expect([ok, checks[0]]).toMatchObject([false, { name: 'catalog', status: 'failed', code: 'damaged' }]);
});

test('a restore under a running engine ends its commands, pauses everything, and reuses no id or token', async () => {
  const sandbox = createSandbox();
  const engine = await sandbox.serve();
  await sandbox.json('schedule', 'add', 'nightly', '@daily', '--', 'true');
  await sandbox.json('add', '--name', 'long', '--', `echo $$ >> pids; ${until('go')}`);
  await expect.poll(() => sandbox.read('pids')).not.toBe('');
  await sandbox.json('backup', 'copy.db');
  const later = await sandbox.json('add', '--name', 'later', '--', 'true');
  const [{ runId }] = await sandbox.json('wait', String(later.id));

  const restored = await sandbox.json('restore', 'copy.db');
  expect(restored).toMatchObject({ queues: ['default', 'idle'], schedules: ['nightly'] });
  expect(isAlive(Number(sandbox.read('pids')))).toBe(false);
  expect(valueIn(join(restored.setAside, 'catalog.db'), 'SELECT count(*) FROM jobs')).toBe(2);
  await expect.poll(async () => (await sandbox.json('status')).engine?.pid).toBe(engine.pid);
  expect(await sandbox.json('jobs')).toMatchObject([
    { name: 'long', state: 'pending', waitingFor: 'the queue to be resumed' },
  ]);
  expect((await sandbox.json('recoveries'))[0]).toMatchObject({ reclaimed: 1, afterCrash: false });
  expect((await sandbox.lull('status')).stdout).toContain('lull restore --resume');

  sandbox.write('go');
  await sandbox.json('restore', '--resume');
  const [rerun] = await sandbox.json('wait', '1');
  expect(rerun.runId).toBeGreaterThan(runId);
  expect((await sandbox.json('add', '--', 'true')).id).toBeGreaterThan(later.id);
  expect((await sandbox.json('schedule', 'list'))[0].state).toBe('active');
  await sandbox.json('queue', 'pause', 'default');
  expect((await sandbox.json('status')).restored).toBeNull();
});

test('a restore with no engine ends a command that had outlived one', async () => {
  const sandbox = createSandbox();
  await sandbox.json('backup', 'copy.db');
  const engine = await sandbox.serve();
  await sandbox.json('add', '--', `echo $$ > pid; ${until('never')}`);
  await expect.poll(() => sandbox.read('pid')).not.toBe('');
  engine.kill('SIGKILL');
  await sandbox.json('restore', 'copy.db');
  expect(isAlive(Number(sandbox.read('pid')))).toBe(false);
});

test.each<[string, (file: string) => unknown]>([
  ['does not exist', (file) => rmSync(file)],
  ['is empty', (file) => writeFileSync(file, '')],
  ['not a backup of Lull', (file) => writeFileSync(file, 'text '.repeat(1000))],
  ['not a backup of Lull', (file) => new Database(file).exec('PRAGMA application_id = 7').close()],
  ['a newer Lull', (file) => new Database(file).exec('PRAGMA user_version = 999').close()],
  ['is damaged', (file) => damageTable(file, 'jobs')],
  ['is damaged', (file) => writeFileSync(file, readFileSync(file).subarray(0, 50_000))],
])('a restore is refused, and the engine keeps running, when the file %s', async (cause, corrupt) => {
  const { call, run, sandbox } = await startHosted();
  const { file } = await call('backups.create', { file: sandbox.path('copy.db') });
  corrupt(file);
  await expect(call('backups.restore', { file })).rejects.toMatchObject({
    code: 'invalid',
    message: expect.stringContaining(cause),
  });
  expect((await run('true')).state).toBe('succeeded');
  expect(readdirSync(sandbox.home).filter((name) => /aside|restoring/.test(name))).toEqual([]);
});

test.each<[string, (file: string) => unknown]>([
  ['overwritten', (file) => writeFileSync(file, 'garbage '.repeat(1000))],
  ['damaged within', (file) => damageTable(file, 'jobs')],
  ['emptied', (file) => writeFileSync(file, '')],
])(
  'a catalog that is %s is refused, the last good backup is offered, and restoring it sets the file aside',
  async (_how, corrupt) => {
    const sandbox = createSandbox();
    await sandbox.json('add', '--name', 'kept', '--', 'true');
    const { file } = await sandbox.json('backup');
    corrupt(catalogFile(sandbox.home));
    const damaged = readFileSync(catalogFile(sandbox.home));

    expect(await sandbox.lull('jobs')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining(`lull restore ${file}`),
    });
    const { setAside } = await sandbox.json('restore', file);
    expect(readFileSync(join(setAside, 'catalog.db')).equals(damaged)).toBe(true);
    expect(await names(sandbox)).toEqual(['kept']);
  },
);

test('a missing catalog is not replaced by an empty one until the user asks for that', async () => {
  const sandbox = createSandbox();
  await sandbox.json('backup');
  rmSync(catalogFile(sandbox.home));
  expect(await sandbox.lull('serve')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('is missing'),
  });
  expect(existsSync(catalogFile(sandbox.home))).toBe(false);
  await sandbox.json('restore', '--empty');
  expect(await names(sandbox)).toEqual([]);
});

test.each(['backup', 'restore'])('lull %s refuses a dash as its file', async (command) => {
  const sandbox = createSandbox();
  expect(await sandbox.lull(command, '-')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('standard input or output'),
  });
  expect(sandbox.read('-')).toBe('');
});
