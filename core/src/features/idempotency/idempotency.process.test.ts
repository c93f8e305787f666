import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { startHosted, type Hosted } from '../../../test/hosted.ts';
import { START } from '../../../test/world.ts';
import { catalogFile } from '../../catalog/backup-files.ts';
import { DAY, KEYS_KEPT, MINUTE, sumCounts, type Method } from '../../contract/index.ts';
import { createTestClock } from '../../timers/test-clock.ts';

const JOB = { command: 'true', cwd: '/', queue: 'later' };

async function start(): Promise<
  Hosted & { clock: ReturnType<typeof createTestClock>; db: Database.Database }
> {
  const clock = createTestClock(START);
  const hosted = await startHosted({ clock });
  await hosted.call('queues.set', { name: 'later', when: 'manual' });
  await hosted.call('schedules.add', { name: 'yearly', cron: '@yearly', job: JOB });
  const db = new Database(catalogFile(hosted.sandbox.home));
  onTestFinished(() => void db.close());
  return { ...hosted, clock, db };
}

async function restart({ host, sandbox }: Hosted): Promise<Hosted> {
  await host.stop('leave');
  return startHosted({ clock: createTestClock(START) }, sandbox);
}

const countJobs = async ({ call }: Hosted): Promise<number> => sumCounts(await call('jobs.count', {}));
const countKeys = (db: Database.Database): unknown =>
  db.prepare('SELECT count(*) FROM idempotency_keys').pluck().get();

test('a repeated key gets the first reply: in flight, afterwards and after a restart', async () => {
  const hosted = await start();
  const add = ({ host }: Hosted, key: string) => host.api('jobs.add', JOB, key);
  const [first, meanwhile] = await Promise.all([add(hosted, 'a'), add(hosted, 'a')]);
  expect(first).toMatchObject({ value: { id: 1, state: 'pending' } });
  expect(meanwhile).toEqual(first);

  await hosted.call('jobs.cancel', { ids: [1] });
  expect(await hosted.host.api('jobs.add', { queue: 'later', cwd: '/', command: 'true' }, 'a')).toEqual(
    first,
  );
  const next = await restart(hosted);
  expect(await add(next, 'a')).toEqual(first);
  expect(await countJobs(next)).toBe(1);
  expect(await add(next, 'b')).toMatchObject({ value: { id: 2 } });
});

test('a key is refused with other input or another method, and so is a malformed one', async () => {
  const hosted = await start();
  const { api } = hosted.host;
  const reused = { error: { code: 'conflict', message: expect.stringContaining('another method or input') } };
  const first = api('jobs.add', JOB, 'a');
  expect(await api('jobs.add', { ...JOB, command: 'false' }, 'a')).toMatchObject(reused);
  await first;
  expect(await api('schedules.run', { name: 'yearly' }, 'a')).toMatchObject(reused);
  for (const key of ['', 'a b', 'é', 'k'.repeat(201), 7, null])
    expect(await api('jobs.add', JOB, key)).toMatchObject({ error: { code: 'invalid' } });
  expect(await countJobs(hosted)).toBe(1);
  expect(await api('jobs.add', JOB, 'k'.repeat(200))).toHaveProperty('value');
});

test('nothing is stored for a call with no key, a read, a dry run or a refusal', async () => {
  const { host, call, db } = await start();
  await host.api('jobs.count', {}, 'a');
  await host.api('schedules.import', { text: '@daily true', dryRun: true }, 'a');
  const job = { ...JOB, queue: 'other' };
  expect(await host.api('jobs.add', job, 'a')).toMatchObject({ error: { code: 'not-found' } });
  expect(countKeys(db)).toBe(0);

  await call('queues.set', { name: 'other', when: 'manual' });
  expect(await host.api('jobs.add', job, 'a')).toHaveProperty('value');
});

const CHANGES: [Method, object][] = [
  ['jobs.add', JOB],
  ['jobs.copy', { id: 1 }],
  ['jobs.retry', { ids: [1] }],
  ['schedules.run', { name: 'yearly' }],
  ['schedules.backfill', { name: 'yearly', from: '2025-06-01T00:00:00Z', to: '2026-06-01T00:00:00Z' }],
  ['workflows.start', { text: 'steps: [{ sleep: 1h }]' }],
  ['workflows.signal', { id: 1, name: 'go' }],
];

test('the key shares the commit of its change, so a change whose reply was never stored is not repeated', async () => {
  const hosted = await start();
  await hosted.call('jobs.cancel', { ids: [await hosted.add(JOB)] });
  await hosted.call('workflows.start', { text: 'steps: [{ wait: { signal: go } }, { sleep: 1h }]' });
  // The catalog is left as by a crash between the two commits.
  hosted.db.exec(`CREATE TRIGGER no_reply BEFORE INSERT ON idempotency_keys WHEN new.reply NOT NULL
                  BEGIN SELECT raise(ABORT, 'no reply'); END`);
  for (const [method, input] of CHANGES) {
    const first = await hosted.host.api(method, input, method);
    expect(first, method).toHaveProperty('value');
    expect(await hosted.host.api(method, input, method)).toEqual(first);
  }
  const jobs = await countJobs(hosted);

  const next = await restart(hosted);
  for (const [method, input] of CHANGES)
    expect(await next.host.api(method, input, method), method).toMatchObject({
      error: { code: 'conflict', message: expect.stringContaining('was cut off') },
    });
  expect(await countJobs(next)).toBe(jobs);
});

test('a change whose key cannot be stored is not made, and can be sent again', async () => {
  const hosted = await start();
  hosted.db.exec(
    `CREATE TRIGGER no_key BEFORE INSERT ON idempotency_keys BEGIN SELECT raise(ABORT, 'no key'); END`,
  );
  expect(await hosted.host.api('jobs.add', JOB, 'a')).toHaveProperty('error');
  expect(await countJobs(hosted)).toBe(0);
  hosted.db.exec('DROP TRIGGER no_key');
  expect(await hosted.host.api('jobs.add', JOB, 'a')).toHaveProperty('value');
});

test('the catalog holds neither the key, the input nor the reply in the clear', async () => {
  const { host, sandbox, db } = await start();
  const key = 'key-6f1d2c';
  const input = { name: 'yearly', job: { ...JOB, env: { PASSWORD: 'swordfish' } } };
  expect(JSON.stringify(await host.api('schedules.edit', input, key))).toContain('swordfish');
  const [row] = db
    .prepare('SELECT key_digest, input_digest, reply FROM idempotency_keys')
    .raw()
    .all() as Buffer[][];
  expect(Buffer.concat(row ?? []).toString('latin1')).not.toMatch(/swordfish|yearly/);
  for (const name of readdirSync(sandbox.home).filter((each) => /^(catalog|engine\.log)/.test(each)))
    expect(readFileSync(join(sandbox.home, name), 'latin1')).not.toContain(key);
});

test('a reply that is too large to keep is replaced by word that it was done', async () => {
  const { host } = await start();
  const noise = Array.from({ length: 4000 }, () => crypto.randomUUID()).join('');
  const input = { name: 'yearly', job: { ...JOB, stdin: noise } };
  expect(await host.api('schedules.edit', input, 'a')).toHaveProperty('value');
  expect(await host.api('schedules.edit', input, 'a')).toMatchObject({
    error: { message: expect.stringContaining('has already been done') },
  });
});

test('keys are kept for a day, and no more than their limit', async () => {
  const { host, clock, db } = await start();
  const insert = db.prepare(
    'INSERT INTO idempotency_keys VALUES (NULL, randomblob(32), randomblob(32), ?, NULL)',
  );
  db.transaction(() => {
    for (let count = 0; count < KEYS_KEPT.count; count += 1) insert.run(START - DAY + 5 * MINUTE);
  })();
  await host.api('jobs.add', JOB, 'a');
  expect(countKeys(db)).toBe(KEYS_KEPT.count);
  await expect.poll(() => clock.advance(5 * MINUTE).then(() => countKeys(db))).toBe(1);
});
