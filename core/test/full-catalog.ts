import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect } from 'vitest';
import { HOUR } from '../src/contract/index.ts';
import { createTestClock } from '../src/timers/test-clock.ts';
import { startHosted } from './hosted.ts';
import { RedisServer } from './redis.ts';
import { until } from './sandbox.ts';
import { START } from './world.ts';

const NOWHERE = 'redis://127.0.0.1:1';

/** Uses every feature a little, and backs the catalog up while every table has rows. */
export async function writeFullCatalog(file: string): Promise<void> {
  const clock = createTestClock(START);
  const sensors = { idle: () => ({ source: 'input' as const, idleMs: HOUR, locked: false }) };
  const { call, add, sandbox, host } = await startHosted({ clock, sensors });
  const reach = (id: number, state: string) =>
    expect
      .poll(() => clock.advance(100).then(async () => (await call('jobs.get', { id })).state))
      .toBe(state);

  await host.api('settings.set', { keepBackups: 0 }, 'an-idempotency-key');
  await call('notices.configure', { command: 'true' });
  await call('config.apply', {
    file: sandbox.path('lull.yaml'),
    text: 'queues: { later: { when: manual } }\nschedules: { hourly: { cron: "0 * * * *", tz: UTC, run: date, queue: later } }',
  });
  await reach(await add('echo 1 > "$LULL_CARRY"', { name: 'succeeded', queue: 'idle' }), 'succeeded');
  const failed = await add('exit 3', { name: 'failed' });
  await reach(failed, 'failed');
  await call('schedules.add', { name: 'yearly', cron: '@yearly', job: { command: 'true', cwd: '/' } });
  await reach((await call('schedules.run', { name: 'yearly' })).id, 'succeeded');
  await call('schedules.add', {
    name: 'after',
    cron: '@on failure:yearly',
    job: { command: 'true', cwd: '/' },
  });
  await call('schedules.pause', { name: 'after' });
  await call('jobs.cancel', { ids: [await add('true', { name: 'cancelled', queue: 'later' })] });
  await add({
    http: { url: 'http://localhost/' },
    name: 'pending',
    queue: 'later',
    key: 'ping',
    needs: ['ac'],
    while: ['battery:40', 'unmetered', 'free:1G:/', 'no-process:steam'],
  });
  await call('workflows.start', {
    text: 'name: report\nsteps: [{ sleep: 1h }, { wait: { signal: go, timeout: 9d } }]',
    cwd: '/',
  });

  for (const name of ['a.txt', 'b.txt']) sandbox.write(`files/${name}`);
  writeFileSync(Buffer.concat([Buffer.from(sandbox.path('files/')), Buffer.from([0xff])]), '');
  const job = { command: ['cksum', '{}'], queue: 'later' };
  await call('batches.start', { name: 'sums', folder: sandbox.path('files'), job });
  await call('batches.scan', { name: 'sums' });
  await reach(await add({ batch: 'sums' }), 'succeeded');
  const tried = { ...job, command: ['wc', '{}'] };
  await reach(
    (await call('batches.try', { name: 'sums', folder: sandbox.path('files'), job: tried })).id,
    'succeeded',
  );
  rmSync(sandbox.path('files/b.txt'));
  for (const name of ['a.png', 'b.png', 'b.gif']) sandbox.write(`pictures/${name}`, 'x');
  const copies = { command: 'cp {} {out}', out: '../copies/{stem}.jpg' };
  await call('batches.start', {
    name: 'copies',
    folder: sandbox.path('pictures'),
    minSizeBytes: 1,
    job: copies,
  });
  await call('batches.scan', { name: 'copies' });
  await expect
    .poll(() => call('batches.get', { name: 'copies' }))
    .toMatchObject({ state: 'finished', done: 1 });

  clock.jump(5 * HOUR);
  await expect
    .poll(() => clock.advance(5000).then(async () => (await call('notices.list', {})).items.at(0)?.items))
    .toContainEqual(expect.objectContaining({ type: 'missed' }));
  const redis = await RedisServer.start(sandbox, '--requirepass', 'fixture');
  await call('queues.set', { name: 'away', remote: redis.url.replace('//', '//:fixture@') });
  const away = await add('true', { name: 'handed over', queue: 'away' });
  await expect
    .poll(() => clock.advance(100).then(() => call('jobs.get', { id: away })))
    .toMatchObject({ state: 'running' });
  await reach(await add(until('never'), { name: 'running', ping: 'http://127.0.0.1:1/check' }), 'running');
  await expect
    .poll(() => clock.advance(100).then(() => call('attention.list', {})))
    .toContainEqual(expect.objectContaining({ type: 'ping-failing' }));
  await call('schedules.add', {
    name: 'failing',
    cron: '@yearly',
    alertFailures: 2,
    job: { command: 'false', cwd: '/' },
  });
  await reach((await call('schedules.run', { name: 'failing' })).id, 'failed');
  await call('queues.set', {
    name: 'drained',
    when: 'manual',
    hours: ['Mon-Fri 19:00-07:00'],
    ignoreInhibitors: true,
    rate: '100/1h',
  });
  const drained = await add(until('never'), { name: 'in a drain', lock: ['repository'], queue: 'drained' });
  await call('drains.start', { queue: 'drained' });
  await reach(drained, 'running');
  await reach(await add('exit 4', { name: 'untold', onFailure: until('never') }), 'failed');
  await reach(await add('true', { name: 'after a failure', after: [failed] }), 'cancelled');
  mkdirSync(sandbox.path('more'));
  await call('batches.start', { name: 'unread', folder: sandbox.path('more'), job });
  await call('batches.start', {
    name: 'listed',
    folder: '/',
    from: '-',
    lines: { text: 'a\nb' },
    job: { command: 'true {}', queue: 'idle' },
  });
  await call('backups.create', { file });

  // The stored processes must count as dead on any machine, including this one.
  const boot = `json_set(process, '$.boot', 'earlier')`;
  new Database(file)
    .exec(`UPDATE owners SET process = ${boot}; UPDATE presence SET process = ${boot}`)
    // No test may connect to the port that this Redis used.
    .exec(
      `UPDATE queues SET remote = '${NOWHERE}' WHERE remote NOT NULL; UPDATE handovers SET url = '${NOWHERE}'`,
    )
    .exec(`UPDATE remote_passwords SET url = '${NOWHERE}'`)
    // A running engine accounts for an event at once, so its backup never holds one.
    .exec(
      `INSERT INTO schedule_events (schedule_id, timing, at) SELECT id, cron, 1 FROM schedules WHERE name = 'after'`,
    )
    // No test can make a process that outlives KILL.
    .exec(`INSERT INTO lock_survivors SELECT 'drive', 2, 4711, process FROM owners LIMIT 1`)
    .exec(`UPDATE schedules SET accounted_boot = 'earlier'; VACUUM`)
    .close();
}

export function countRows(db: Database.Database) {
  const tables = db.prepare(`SELECT name FROM sqlite_schema WHERE type = 'table'`).pluck().all() as string[];
  return Object.fromEntries(
    tables.map((name) => [name, db.prepare(`SELECT count(*) FROM ${name}`).pluck().get()]),
  );
}
