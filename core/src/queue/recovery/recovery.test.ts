import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createWorld, note, type World } from '../../../test/world.ts';
import { HOUR } from '../../contract/index.ts';
import { fileSubject } from '../../tasks/command/file-subject.ts';
import { listRecoveries, listRecoveryItems } from '../store/recovery-log.ts';

const NOTHING = { adopted: 0, reclaimed: 0, reaped: 0, error: null };

function crashMidJob({ join }: World): void {
  const other = join();
  other.claim();
  other.setLiveness('dead');
}

test("a dead owner's run is reclaimed at once, is journalled as lost, and still counts as an attempt", async () => {
  const world = createWorld();
  const { engine, runtime } = world;
  engine.enqueue(note, 'backup');
  crashMidJob(world);

  const recovery = await engine.recover();
  expect(recovery).toMatchObject({ reclaimed: 1, afterCrash: true, cause: 'request' });
  expect(engine.job(1)).toMatchObject({ state: 'pending', attempts: 1, runs: [{ outcome: 'lost' }] });
  expect(listRecoveryItems(runtime.context, recovery.id, { limit: 9 })).toMatchObject([
    { action: 'reclaimed', jobId: 1, name: 'backup', note: 'Lull ended while it ran. It runs again' },
  ]);

  const before = engine.job(1);
  expect(await engine.recover()).toMatchObject({ ...NOTHING, afterCrash: false });
  expect(engine.job(1)).toEqual(before);
});

test('a run whose owner is alive is never reclaimed, and shows as stalled once its lease expires', async () => {
  const { engine, clock, join } = createWorld();
  engine.enqueue(note, 'a');
  join().claim(30_000);
  clock.jump(29_999);
  expect(engine.job(1).stalled).toBe(false);
  clock.jump(1);
  expect(await engine.recover()).toMatchObject(NOTHING);
  expect(engine.job(1)).toMatchObject({ state: 'running', stalled: true });
});

test.each(['has stopped working on it', 'cannot be checked'])(
  'when its owner %s, a run is reclaimed at the end of its lease and not before',
  async (how) => {
    const world = createWorld();
    const { engine, clock } = world;
    engine.enqueue(note, 'a');
    const owner = how === 'has stopped working on it' ? world : world.join();
    owner.claim(30_000);
    owner.setLiveness('unknown');
    clock.jump(29_999);
    expect(await engine.recover()).toMatchObject(NOTHING);
    clock.jump(1);
    expect(await engine.recover()).toMatchObject({ reclaimed: 1, afterCrash: false });
  },
);

test('after a sleep, the leases of live runs are renewed before recovery checks them', async () => {
  const { engine, clock } = createWorld();
  const gate = Promise.withResolvers<void>();
  engine.handle(note, () => gate.promise);
  engine.enqueue(note, 'a');
  const drained = engine.drain();
  await clock.advance(0);
  clock.jump(6 * HOUR);
  expect(await engine.recover()).toMatchObject(NOTHING);
  expect(engine.job(1)).toMatchObject({ state: 'running', stalled: false });
  gate.resolve();
  expect(await drained).toMatchObject({ completed: 1 });
});

test('a job that crashes the machine runs again past its last attempt, and fails after three crashes', async () => {
  const world = createWorld();
  world.engine.enqueue(note, 'a', { attempts: 1 });
  const states: string[] = [];
  for (let crash = 0; crash < 3; crash += 1) {
    crashMidJob(world);
    await world.engine.recover();
    states.push(world.engine.job(1).state);
  }
  expect(states).toEqual(['pending', 'pending', 'failed']);
  expect(world.engine.job(1).reason).toContain('lost three times');
});

test('a job set to fail on a crash fails, and one being cancelled stays cancelled', async () => {
  const world = createWorld();
  const { engine } = world;
  engine.enqueue(note, 'a', { onCrash: 'fail' });
  engine.enqueue(note, 'b');
  crashMidJob(world);
  crashMidJob(world);
  engine.cancel(2);
  expect(await engine.recover()).toMatchObject({ reclaimed: 2 });
  expect([1, 2].map((id) => engine.job(id).state)).toEqual(['failed', 'cancelled']);
});

test('two processes that recover together reclaim each job once', async () => {
  const world = createWorld();
  world.engine.enqueueMany(note, Array<string>(100).fill('a'));
  const crashed = world.join();
  for (let job = 0; job < 100; job += 1) crashed.claim();
  crashed.setLiveness('dead');
  const [a, b] = await Promise.all([world.engine.recover(), world.join().engine.recover()]);
  expect(a.reclaimed + b.reclaimed).toBe(100);
});

test('a pending job whose file was deleted is cancelled, even one that was just reclaimed', async () => {
  const world = createWorld();
  const { engine, sandbox } = world;
  const task = { ...note, subject: fileSubject((path: string) => path) };
  engine.handle(task, () => {});
  engine.enqueueMany(task, [sandbox.write('old/gone.jpg'), sandbox.write('here.jpg')]);
  crashMidJob(world);
  rmSync(sandbox.path('old'), { recursive: true });

  expect(await engine.recover()).toMatchObject({ reclaimed: 1, reaped: 1 });
  expect(engine.job(1)).toMatchObject({
    state: 'cancelled',
    reason: `${sandbox.path('old/gone.jpg')} no longer exists`,
  });
  expect(engine.job(2).state).toBe('pending');
});

test('a file on an unplugged drive does not count as deleted', async () => {
  const { engine, sandbox } = createWorld();
  // A link to another file system simulates a mounted drive.
  const drive = mkdtempSync('/dev/shm/lull-');
  onTestFinished(() => rmSync(drive, { recursive: true }));
  const mountPoint = sandbox.path('drive');
  symlinkSync(drive, mountPoint);
  writeFileSync(joinPath(drive, 'a.jpg'), '');
  const task = { ...note, subject: fileSubject((path: string) => path) };
  engine.handle(task, () => {});
  engine.enqueue(task, joinPath(mountPoint, 'a.jpg'));

  rmSync(mountPoint);
  mkdirSync(mountPoint);
  expect(await engine.recover()).toMatchObject(NOTHING);

  rmSync(mountPoint, { recursive: true });
  symlinkSync(drive, mountPoint);
  rmSync(joinPath(drive, 'a.jpg'));
  expect(await engine.recover()).toMatchObject({ reaped: 1 });
});

test('a recovery that fails partway records what it did, and the next one does the rest', async () => {
  const world = createWorld();
  const { engine, runtime } = world;
  engine.enqueueMany(note, ['a', 'b']);
  crashMidJob(world);
  crashMidJob(world);
  runtime.catalog.db.exec(
    `CREATE TEMP TRIGGER fault BEFORE UPDATE ON jobs WHEN old.id = 1 BEGIN SELECT RAISE(ABORT, 'bad sector'); END`,
  );
  await engine.recover();
  runtime.catalog.db.exec('DROP TRIGGER fault');
  await engine.recover();
  expect(listRecoveries(runtime.context, { limit: 9 })).toMatchObject([
    { reclaimed: 1, error: null },
    { reclaimed: 1, error: 'bad sector' },
  ]);
});
