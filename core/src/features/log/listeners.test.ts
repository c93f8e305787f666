import { copyFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { startHosted, type Hosted } from '../../../test/hosted.ts';
import { createSandbox, START } from '../../../test/world.ts';
import { catalogFile } from '../../catalog/backup-files.ts';
import { MIGRATIONS } from '../../catalog/migrations/list.ts';
import { DAY, HOUR, MINUTE, SECOND, type LogEntry } from '../../contract/index.ts';
import { Host } from '../../host/host.ts';
import { serveOnce } from '../../host/ownership.ts';
import { createTestClock, type TestClock } from '../../timers/test-clock.ts';
import { readAfter } from './reader.ts';

interface Logged extends Hosted {
  clock: TestClock;
  /** The entries since the previous call. */
  added: () => LogEntry[];
  sql: (source: string) => void;
}

async function start(): Promise<Logged> {
  const clock = createTestClock(START);
  const hosted = await startHosted({ clock });
  await hosted.call('settings.set', { keepBackups: 0, recordWeek: false });
  const db = new Database(catalogFile(hosted.sandbox.home));
  onTestFinished(() => void db.close());
  let last: LogEntry | undefined;
  function added(): LogEntry[] {
    const entries = readAfter(hosted.sandbox.home, last);
    last = entries.at(-1) ?? last;
    return entries;
  }
  return { ...hosted, clock, added, sql: (source) => void db.exec(source) };
}

test('an engine at rest records its start and its stop, and nothing between', async () => {
  const { host, clock, added } = await start();
  await clock.advance(HOUR);
  await host.stop('wait', 'quit');
  expect(added()).toMatchObject([
    { event: 'engine.started', pid: process.pid, fields: { host: 'headless', mode: 'serving' } },
    { message: 'The engine stopped because the app was quit.', fields: { cause: 'quit', running: 'wait' } },
  ]);
});

test('a timer is recorded when it starts to fail and when it works again, and failed commits are counted', async () => {
  const { clock, added, sql, host } = await start();
  await clock.advance(SECOND);
  added();
  sql(`CREATE TRIGGER fault BEFORE UPDATE ON presence BEGIN SELECT RAISE(ABORT, 'bad sector'); END`);
  await clock.advance(5 * MINUTE);
  sql('DROP TRIGGER fault');
  await clock.advance(6 * MINUTE);

  const entries = added();
  expect(entries.map(({ event }) => event)).toEqual([
    'catalog.commit-failed',
    'timer.failed',
    'catalog.commit-failed',
    'catalog.commit-failed',
    'timer.recovered',
    'catalog.commit-failed',
  ]);
  expect(entries[1]?.message).toBe(`The engine's "heartbeat" timer is failing. SqliteError: bad sector`);
  expect(entries[5]?.repeats?.count).toBe(Number(entries[4]?.fields.failures) - 3);
  await host.stop('leave');
});

test('a sleep is recorded with its length, and with the runs that it made a schedule miss', async () => {
  const { host, clock, call, added, sandbox } = await start();
  await call('schedules.add', {
    name: 'poll',
    cron: '30 * * * *',
    catchUp: 'skip',
    tz: 'UTC',
    job: { command: 'true', cwd: sandbox.work },
  });
  await clock.advance(0);
  added();
  host.notePowerEvent('suspend');
  clock.jump(8 * HOUR);
  host.notePowerEvent('resume');
  await clock.advance(SECOND);
  expect(added().map(({ message }) => message)).toEqual([
    'The computer is going to sleep.',
    'The computer woke, or the engine resumed, after 8h.',
    expect.stringMatching(/^Schedule "poll" missed 8 runs\. Late runs are skipped\. .* asleep\.$/),
  ]);
});

test('a schedule that cannot fire is named, and a miss that was rolled back is not recorded', async () => {
  const { clock, call, added, sql, sandbox } = await start();
  await call('schedules.add', {
    name: 'poll',
    cron: '30 * * * *',
    tz: 'UTC',
    job: { command: 'true', cwd: sandbox.work },
  });
  sql(`CREATE TRIGGER fault BEFORE INSERT ON firings BEGIN SELECT RAISE(ABORT, 'bad sector'); END`);
  await clock.advance(0);
  clock.jump(8 * HOUR);
  await clock.advance(16 * SECOND);
  const entries = added();
  expect(entries.find(({ event }) => event === 'schedule.failed')?.message).toBe(
    'Schedule "poll" cannot fire. SqliteError: bad sector',
  );
  expect(entries.map(({ event }) => event)).not.toContain('schedule.missed');
});

test('a refused call is not recorded, and pruning and a restore are, in a log that the restore keeps', async () => {
  const { host, clock, call, add, added, sql, sandbox } = await start();
  await expect(call('jobs.get', { id: 99 })).rejects.toMatchObject({ code: 'not-found' });
  await call('jobs.cancel', { ids: [await add('true', { delayMs: HOUR })] });
  // Pruning must have seen this time, or it doubts a clock that is two days past the latest job.
  await clock.advance(SECOND);
  sql(`UPDATE jobs SET finished_at = ${START - 2 * DAY}`);
  await call('settings.set', { keepForMs: DAY });
  await clock.advance(SECOND);
  await expect
    .poll(async () => (await call('log.list', {})).items[0]?.message)
    .toBe('Pruned 1 finished job.');
  await call('backups.restore', { file: null });
  await host.stopped;
  expect(added().map(({ event }) => event)).toEqual([
    'engine.started',
    'jobs.pruned',
    'catalog.restored',
    'engine.stopped',
  ]);
  expect(readdirSync(sandbox.home)).toContain('engine.log');
});

test('a dry run and a refused apply are not recorded', async () => {
  const { call, added, sandbox } = await start();
  added();
  const file = sandbox.path('lull.yaml');
  const dryRun = await call('config.apply', { file, text: 'queues: { slow: {} }', dryRun: true });
  expect(dryRun).toMatchObject({ applied: false, problems: [], changes: [expect.anything()] });
  const text = 'schedules: { poll: { cron: "@daily", run: "true", queue: missing } }';
  expect(await call('config.apply', { file, text })).toMatchObject({
    applied: false,
    problems: [{ message: expect.stringContaining('no queue named') }],
  });
  expect(added()).toEqual([]);
});

test('a failed workflow is recorded with its step', async () => {
  const { call, clock, added } = await start();
  added();
  await call('workflows.start', {
    text: 'name: release\nsteps: [sleep: 1s, { name: approve, wait: { signal: go, timeout: 1s } }]',
  });
  await clock.advance(3 * SECOND);
  expect(added()).toMatchObject([
    {
      event: 'workflow.failed',
      message: 'Workflow 1, "release", failed at step "approve". For details, run lull workflow show 1.',
      fields: { workflow: 1, step: 'approve' },
    },
  ]);
});

test('a stop that cannot save its last changes is recorded', async () => {
  const { home, env } = createSandbox();
  const clock = createTestClock(START);
  const started = await Host.startOrConnect({ home, env, clock, kind: 'headless' });
  if (!('host' in started)) throw new Error('Another host is up.');
  const db = new Database(catalogFile(home));
  db.exec(`CREATE TRIGGER fault BEFORE UPDATE ON owners BEGIN SELECT RAISE(ABORT, 'bad sector'); END`);
  db.close();
  await expect(started.host.stop('leave')).rejects.toThrow('bad sector');
  expect(readAfter(home, undefined).find(({ event }) => event === 'engine.stop-failed')).toMatchObject({
    level: 'error',
    message: 'The engine did not stop cleanly. SqliteError: bad sector',
  });
});

test('a migration is recorded once, also by a command that runs with no engine', async () => {
  const { home } = createSandbox();
  mkdirSync(home);
  copyFileSync(join(import.meta.dirname, '../../../test/formats/format-1.db'), catalogFile(home));
  await serveOnce({ home }, 'status', {});
  await serveOnce({ home }, 'status', {});
  expect(readAfter(home, undefined)).toMatchObject([
    { event: 'catalog.migrated', fields: { from: 1, to: MIGRATIONS.length } },
  ]);
});

test('the manual lists exactly the events that are written', () => {
  const read = (path: string): string => readFileSync(join(import.meta.dirname, path), 'utf8');
  const sources = readdirSync(import.meta.dirname).filter((name) => !name.includes('.test.'));
  const written = sources.flatMap((name) => read(name).match(/(?<=event: ')[^']+/g) ?? []);
  const listed = read('../../../../docs/your-data.md').match(/(?<=^\| (`\S+`, )*`)[a-z]+\.[a-z-]+(?=`)/gm);
  expect(listed?.sort()).toEqual([...new Set(written)].sort());
});
