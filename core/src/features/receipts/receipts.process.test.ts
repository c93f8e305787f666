import { mkdirSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { startWithSensors, type HostedWithSensors } from '../../../test/idle.ts';
import { startRemoteHost } from '../../../test/remote.ts';
import { START } from '../../../test/world.ts';
import { catalogFile } from '../../catalog/backup-files.ts';
import { DAY, describeReceiptPart, HOUR, MINUTE, SECOND, type Receipt } from '../../contract/index.ts';

const until = (file: string): string => `until [ -e ${file} ]; do sleep 0.02; done`;

/** Commands take real time while the test clock moves in steps, so only whole minutes are compared. */
function inMinutes({ spans }: Receipt): [string, number][] {
  return spans
    .filter(({ ms }) => ms >= 30 * SECOND)
    .map((span) => [describeReceiptPart(span), Math.round(span.ms / MINUTE)]);
}

const readMinutes = async ({ call }: HostedWithSensors, id: number): Promise<[string, number][]> =>
  inMinutes(await call('receipts.get', { id }));

const reach = ({ call, eventually }: HostedWithSensors, id: number, state: string): Promise<void> =>
  eventually(() => call('jobs.get', { id }), 10).toMatchObject({ state });

function openReader({ sandbox }: HostedWithSensors): Database.Database {
  const db = new Database(catalogFile(sandbox.home));
  onTestFinished(() => void db.close());
  return db;
}

test('a scheduled run says that the computer was asleep, and which lock it then waited for', async () => {
  const hosted = await startWithSensors();
  const { call, add, clock, sandbox, eventually } = hosted;
  await reach(hosted, await add(until('free'), { lock: ['repo'] }), 'running');
  const job = { command: 'true', cwd: '/', lock: ['repo'] };
  await call('schedules.add', { name: 'backup', cron: '0 10 * * *', tz: 'UTC', job });
  clock.jump(7 * HOUR + 50 * MINUTE);
  await eventually(() => call('jobs.count', { schedule: 'backup' }), SECOND).toMatchObject({ pending: 1 });
  await clock.advance(22 * MINUTE);
  writeFileSync(sandbox.path('free'), '');
  await reach(hosted, 2, 'succeeded');

  const summary =
    /^Started 7h 12m late: the computer was asleep for 6h 50m.*, then it waited 22m.* for the lock "repo"\.$/;
  const receipt = await call('receipts.get', { id: 2 });
  expect(receipt).toMatchObject({ dueAt: '2027-03-02T10:00:00.000Z', open: false });
  expect(receipt.summary).toMatch(summary);
  expect(await call('receipts.late', {})).toEqual({
    items: [{ jobId: 2, schedule: 'backup', zone: expect.any(String), receipt }],
    more: false,
  });

  const shown = await sandbox.lull('show', '2');
  expect(shown.stdout).toMatch(
    /RECEIPT: 7h 12m from .*\n {2}Started 7h 12m late.*\n +6h 50m +█{19} +Asleep\n/,
  );
  expect(JSON.parse((await sandbox.lull('show', '2', '--json')).stdout)).toMatchObject({ receipt });
  expect((await sandbox.lull('late')).stdout).toMatch(/2 +backup .* Started 7h 12m late/);

  await call('schedules.rename', { name: 'backup', to: 'nightly' });
  expect(await call('receipts.get', { id: 2 })).toEqual(receipt);
  await call('schedules.remove', { name: 'nightly' });
  expect(await call('receipts.get', { id: 2 })).toEqual(receipt);
});

test('each wait keeps its cause through edits, a restart and the removal of its queue', async () => {
  const hosted = await startWithSensors();
  const { call, add, clock, sandbox } = hosted;
  await call('queues.set', { name: 'night', hours: ['00:00-00:01'], concurrency: 1 });
  await call('queues.set', { name: 'hand', when: 'manual' });
  const id = await add('true', { queue: 'hand', delayMs: MINUTE });
  expect(await call('receipts.get', { id })).toMatchObject({ spans: [], summary: 'Not due yet.' });
  await clock.advance(3 * MINUTE);
  await call('jobs.pause', { ids: [id] });
  await clock.advance(MINUTE);
  await call('jobs.edit', { id, changes: { queue: 'night' } });
  await call('queues.remove', { name: 'hand' });
  await call('jobs.resume', { ids: [id] });
  await clock.advance(2 * MINUTE);
  await call('jobs.edit', { id, changes: { queue: 'default', needs: [`path:${sandbox.path('drive')}`] } });
  await hosted.eventually(() => call('jobs.get', { id }), 0).toMatchObject({ waitReason: 'need' });
  await clock.advance(MINUTE);
  await hosted.host.stop('leave');

  const next = await startWithSensors(clock.now() + HOUR, sandbox);
  await next.call('queues.pause', { name: 'default' });
  await next.clock.advance(MINUTE);
  await next.call('jobs.cancel', { ids: [id] });
  expect(await readMinutes(next, id)).toEqual([
    ['Waiting for a drain', 2],
    ['Paused, waiting for you to resume it', 1],
    ["Waiting for its queue's hours", 2],
    [expect.stringContaining(sandbox.path('drive')), 1],
    ['Lull was off', 60],
    ['Paused, waiting for its queue to be resumed', 1],
  ]);
});

test('a backoff, and the days until a retry by hand, are not taken for waits', async () => {
  const hosted = await startWithSensors();
  const { call, add, clock, eventually } = hosted;
  const id = await add('exit 1', { attempts: 2, backoffMs: 2 * MINUTE });
  const dependent = await add('true', { afterEnd: [id] });
  await eventually(() => call('jobs.get', { id }), 10).toMatchObject({ waitReason: 'backoff' });
  await clock.advance(3 * MINUTE);
  await reach(hosted, id, 'failed');
  const { runs } = await call('jobs.get', { id });
  const backoffMs = Date.parse(runs[1]?.startedAt ?? '') - Date.parse(runs[0]?.endedAt ?? '');
  expect((await call('receipts.get', { id: dependent })).spans[0]).toMatchObject({
    kind: 'after',
    waitedFor: 'job 1',
  });

  clock.jump(3 * DAY);
  await call('jobs.retry', { ids: [id] });
  const { totals, dueAt } = await call('receipts.get', { id });
  expect(Date.parse(dueAt)).toBe(START);
  expect(totals.backoff).toBe(backoffMs);
  expect(totals.ended).toBeGreaterThanOrEqual(3 * DAY);
  expect(totals.asleep).toBeUndefined();
});

test('a run that gives way to its user is paused for that time, and its work is what was measured', async () => {
  const hosted = await startWithSensors();
  const { call, add, clock, readings, sandbox, eventually } = hosted;
  await call('queues.set', { name: 'idle', idleAfterMs: MINUTE, concurrency: 1 });
  const id = await add(until('done'), { queue: 'idle' });
  await clock.advance(MINUTE + SECOND);
  await eventually(async () => (await call('jobs.get', { id })).activeMs, 10).not.toBeNull();
  readings.inputAt = clock.now();
  await eventually(() => call('jobs.get', { id })).toMatchObject({ paused: true });
  await clock.advance(MINUTE + SECOND);
  writeFileSync(sandbox.path('done'), '');
  await reach(hosted, id, 'succeeded');

  const receipt = await call('receipts.get', { id });
  expect(inMinutes(receipt)).toEqual([
    ['Waiting for a lull', 1],
    ['Paused, waiting for a lull', 1],
  ]);
  expect(receipt.totals.working).toBe((await call('jobs.get', { id })).activeMs);
});

test("a slot, a rate, a schedule's earlier run and a paused batch are told apart", async () => {
  const hosted = await startWithSensors();
  const { call, add, clock, sandbox } = hosted;
  await call('queues.set', { name: 'one', concurrency: 1 });
  await call('queues.set', { name: 'rated', rate: '1/1h' });
  const job = { command: until('never'), cwd: sandbox.work, queue: 'one' };
  await call('schedules.add', { name: 'slow', cron: '@yearly', overlap: 'queue', job });
  await reach(hosted, (await call('schedules.run', { name: 'slow' })).id, 'running');
  await reach(hosted, await add('true', { queue: 'rated' }), 'succeeded');
  const ids = [
    await add('true', { queue: 'one' }),
    await add('true', { queue: 'rated' }),
    (await call('schedules.run', { name: 'slow' })).id,
  ];
  mkdirSync(sandbox.path('files'));
  writeFileSync(sandbox.path('files/a'), 'a');
  await call('batches.start', {
    name: 'files',
    folder: sandbox.path('files'),
    job: { command: 'true {}', queue: 'one' },
  });
  await call('batches.scan', { name: 'files' });
  await call('batches.pause', { name: 'files' });
  ids.push(...(await call('jobs.list', { batch: 'files' })).items.map(({ id }) => id));
  await clock.advance(MINUTE);

  expect(await Promise.all(ids.map((id) => readMinutes(hosted, id)))).toEqual([
    [['Waiting for a slot', 1]],
    [["Waiting for its queue's rate", 1]],
    [["Waiting for its schedule's earlier run", 1]],
    [['Paused, waiting for its batch to be resumed', 1]],
  ]);
});

/** Counts the rows written to any table while this many jobs wait through the same changes. */
async function countWritesWhileWaiting(jobs: number): Promise<Record<string, number>> {
  const hosted = await startWithSensors();
  const { call, add, clock, readings, sandbox } = hosted;
  await call('queues.set', { name: 'heavy', when: 'idle', idleAfterMs: 20 * SECOND });
  await reach(hosted, await add(until('never'), { lock: ['repo'] }), 'running');
  readings.power = 'battery';
  const ids = [];
  for (let added = 0; added < jobs; added += 1)
    ids.push(await add('true', { queue: 'heavy', needs: ['ac'], lock: ['repo'] }));
  await clock.advance(SECOND);

  const db = openReader(hosted);
  const tables = db.prepare(
    `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`,
  );
  const names = tables.pluck().all() as string[];
  db.exec('CREATE TABLE writes (name TEXT); BEGIN');
  for (const name of names)
    for (const change of ['INSERT', 'UPDATE', 'DELETE'])
      db.exec(
        `CREATE TRIGGER "${change} ${name}" AFTER ${change} ON ${name} BEGIN INSERT INTO writes VALUES ('${name}'); END`,
      );
  db.exec('COMMIT');

  await clock.advance(40 * SECOND);
  await call('queues.pause', { name: 'heavy' });
  await clock.advance(10 * SECOND);
  await call('queues.resume', { name: 'heavy' });
  await clock.advance(10 * SECOND);
  readings.power = 'mains';
  await clock.advance(10 * SECOND);
  clock.jump(HOUR);
  await clock.advance(20 * SECOND);
  const { totals } = await call('receipts.get', { id: ids.at(-1) ?? 0 });
  expect(Object.keys(totals)).toEqual(expect.arrayContaining(['need', 'paused', 'lock', 'asleep']));
  const counts = db.prepare('SELECT name, count(*) FROM writes GROUP BY name').raw().all() as [
    string,
    number,
  ][];
  writeFileSync(sandbox.path('never'), '');
  await hosted.host.stop('leave');
  return Object.fromEntries(counts);
}

test('1,000 jobs that wait cost the same writes as one', async () => {
  const [one, many] = [await countWritesWhileWaiting(1), await countWritesWhileWaiting(1000)];
  expect(one.wait_spans).toBeGreaterThan(0);
  // The lease of the running job is renewed whenever its real process reports.
  expect({ ...many, runs: 0 }).toEqual({ ...one, runs: 0 });
  expect(many.runs).toBeLessThan(50);
});

test('the time since a restored backup is not recorded, rather than off', async () => {
  const hosted = await startWithSensors();
  const { call, add, clock, sandbox } = hosted;
  await call('queues.set', { name: 'hand', when: 'manual' });
  const id = await add('true', { queue: 'hand' });
  await clock.advance(MINUTE);
  await call('backups.create', { file: sandbox.path('copy.db') });
  await clock.advance(2 * MINUTE);
  await call('backups.restore', { file: sandbox.path('copy.db') });
  await hosted.host.stopped;

  const next = await startWithSensors(clock.now() + 3 * MINUTE, sandbox);
  expect(await readMinutes(next, id)).toEqual([
    ['Waiting for a drain', 1],
    ['Not recorded', 2],
    ['Lull was off', 3],
  ]);
});

test('after the clock was set back, the receipt goes on from there', async () => {
  const hosted = await startWithSensors();
  const { call, add, clock } = hosted;
  await call('queues.set', { name: 'hand', when: 'manual' });
  const id = await add('true', { queue: 'hand' });
  await clock.advance(MINUTE);
  clock.jump(DAY);
  await clock.advance(MINUTE);
  await call('jobs.pause', { ids: [id] });
  await call('queues.pause', { name: 'hand' });
  await clock.advance(SECOND);
  clock.jump(-DAY);
  await clock.advance(2 * MINUTE);
  await call('jobs.resume', { ids: [id] });
  await call('queues.resume', { name: 'hand' });
  await clock.advance(MINUTE);

  const receipt = await call('receipts.get', { id });
  expect(receipt.totalMs).toBe(5 * MINUTE + SECOND);
  expect(inMinutes(receipt).slice(-2)).toEqual([
    ['Paused, waiting for you to resume it', 2],
    ['Waiting for a drain', 1],
  ]);
});

test('late runs leave out jitter and backfills, and say when there are more', async () => {
  const hosted = await startWithSensors();
  const { call, clock, eventually } = hosted;
  await call('queues.set', { name: 'hand', when: 'manual' });
  const add = (name: string, cron: string, jitterMs?: number): Promise<unknown> =>
    call('schedules.add', {
      name,
      cron,
      tz: 'UTC',
      jitterMs,
      job: { command: 'true', cwd: '/', queue: 'hand' },
    });
  await add('first', '1 9 * * *');
  await add('second', '2 9 * * *');
  await add('spread', '1 9 * * *', HOUR);
  await add('filled', '0 8 * * *');
  await call('schedules.backfill', {
    name: 'filled',
    from: '2027-03-01T00:00:00Z',
    to: '2027-03-01T23:00:00Z',
  });
  await eventually(() => call('jobs.count', {}), 0).toMatchObject({ pending: 1 });
  const list = async (limit?: number): Promise<unknown> => {
    const { items, more } = await call('receipts.late', { limit });
    return [...items.map(({ schedule }) => schedule), more];
  };

  await clock.advance(2 * MINUTE);
  expect(await list()).toEqual([false]);
  await clock.advance(MINUTE + 1);
  expect(await list()).toEqual(['second', 'first', false]);
  expect(await list(1)).toEqual(['second', true]);
});

test('a remote job waits for a worker until one starts it, and one that is taken back never started', async () => {
  const { call, send, job, addWorker, finished } = await startRemoteHost();
  const [id, cancelled] = [await send('sleep 0.2'), await send('true')];
  const waited = async (of: number): Promise<number> =>
    (await call('receipts.get', { id: of })).totals.worker ?? 0;
  await expect.poll(() => job(cancelled)).toMatchObject({ state: 'running' });
  await call('jobs.cancel', { ids: [cancelled] });
  await finished(cancelled);
  await addWorker('a');
  const { startedAt } = await finished(id);

  const receipt = await call('receipts.get', { id });
  expect(receipt.startedAt).toBe(startedAt);
  expect(receipt.spans.slice(-2).map(({ kind }) => kind)).toEqual(['worker', 'working']);
  expect(await waited(cancelled)).toBeGreaterThan(0);
  expect(await call('receipts.get', { id: cancelled })).toMatchObject({ startedAt: null });
});
