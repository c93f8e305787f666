import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { RedisServer } from '../../../test/redis.ts';
import { isAlive } from '../../../test/sandbox.ts';
import { mountSlowDrive } from '../../../test/slow-drive.ts';
import { startWorker } from '../../../test/workers.ts';
import { createSandbox } from '../../../test/world.ts';
import { Connection } from '../../client/connection.ts';
import { unwrap, type Call, type NewJob } from '../../contract/index.ts';

const FLUSHING = { state: 'running', waitReason: 'flush' };
const DONE = { state: 'succeeded', reason: null, waitReason: null };

async function kill(pid: number | undefined): Promise<void> {
  if (pid === undefined) throw new Error('There is no such process.');
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);
}

async function setUp(skip: TestContext['skip']) {
  const sandbox = createSandbox();
  const drive = await mountSlowDrive(sandbox, skip);
  /** Calls the running engine, which is much faster than starting the CLI. */
  const call: Call = async (method, input) => {
    const connection = await Connection.open(sandbox.home);
    const reply = await connection?.request(method, input).finally(() => connection.close());
    if (!reply) throw new Error('No engine is up.');
    return unwrap<typeof method>(reply);
  };
  const add = (command: string, job: NewJob = {}) => call('jobs.add', { command, cwd: sandbox.work, ...job });
  return {
    sandbox,
    drive,
    call,
    add,
    /** Adds a job in the slow drive that counts its runs. */
    addOnDrive: (job: NewJob = {}) => add(`echo >> ${sandbox.path('runs')}`, { cwd: drive.path, ...job }),
    runs: () => sandbox.read('runs').length,
    show: (id: number) => call('jobs.get', { id }),
  };
}

test('a success counts only after its flush, which frees its slot, is shared, and holds up no other drive', async ({
  skip,
}) => {
  const { sandbox, drive, add, addOnDrive, runs, show } = await setUp(skip);
  await sandbox.json('queue', 'set', 'default', '--concurrency', '1');
  await sandbox.serve();
  for (let job = 1; job <= 4; job += 1) await addOnDrive();
  await add('true');
  await add('false', { cwd: drive.path });
  expect(await sandbox.json('wait', '5', '6')).toMatchObject([{ state: 'succeeded' }, { state: 'failed' }]);

  const waitingFor = `its writes to reach the disk at ${drive.path}`;
  await expect.poll(() => show(4)).toMatchObject({ ...FLUSHING, waitingFor, activeAt: null });
  expect((await sandbox.lull('show', '1')).stdout).toContain(`Waiting for ${waitingFor}`);
  expect(await sandbox.json('queue', 'list')).toContainEqual(
    expect.objectContaining({ name: 'default', flushing: 4 }),
  );
  const { activeMs } = await show(4);

  drive.release();
  expect(await sandbox.json('wait', '1', '2', '3', '4')).toMatchObject([
    DONE,
    DONE,
    DONE,
    { ...DONE, activeMs },
  ]);
  // The first was under way when the other three ended, and may have missed their writes.
  expect([drive.flushes(), runs()]).toEqual([2, 4]);
});

test("the drives of a path need, of a batch's file and of a linked folder are flushed too", async ({
  skip,
}) => {
  const { sandbox, drive, call, add, show } = await setUp(skip);
  await sandbox.serve();
  await add('mkdir drive/in; echo a > drive/in/a.txt; ln -s drive/in link');
  await expect.poll(() => show(1)).toMatchObject({ state: 'succeeded' });
  expect(drive.flushes()).toBe(0);

  await add('true', { needs: [`path:${drive.path}/in`] });
  await add('true', { cwd: sandbox.path('link') });
  // The file is gone by the time of the flush.
  await call('batches.start', {
    folder: `${drive.path}/in`,
    job: { command: ['rm', '{}'], cwd: sandbox.work, queue: 'default' },
  });
  const showAll = () => Promise.all([2, 3, 4].map(show));
  await expect.poll(showAll).toMatchObject([FLUSHING, FLUSHING, FLUSHING]);
  drive.release();
  await expect.poll(showAll).toMatchObject([DONE, DONE, DONE]);
});

test("a workflow's next step, and the end of a drain with no engine, wait for the flush", async ({
  skip,
}) => {
  const { sandbox, drive } = await setUp(skip);
  sandbox.write('flow.yaml', `steps:\n  - run: "true"\n    cwd: ${drive.path}\n  - run: echo yes > second\n`);
  await sandbox.json('workflow', 'start', 'flow.yaml');
  const drained = sandbox.json('drain');
  await expect.poll(() => sandbox.json('jobs', '--state', 'running')).toMatchObject([FLUSHING]);
  expect(sandbox.read('second')).toBe('');

  drive.release();
  await drained;
  expect(sandbox.read('second')).toBe('yes\n');
});

test('a flush that fails fails the attempt, with the cause', async ({ skip }) => {
  const { sandbox, drive, addOnDrive } = await setUp(skip);
  drive.release('Input/output error');
  await sandbox.serve();
  await addOnDrive({ attempts: 2, backoffMs: 1 });
  expect(await sandbox.json('wait', '1')).toMatchObject([
    {
      state: 'failed',
      attempts: 2,
      reason: `Its command succeeded, but its writes to ${drive.path} could not be flushed to disk: Input/output error. Check the drive, then retry`,
    },
  ]);
});

test('a job whose flush hangs can be cancelled, and does not keep an interrupted engine from stopping', async ({
  skip,
}) => {
  const { sandbox, addOnDrive, show } = await setUp(skip);
  const { pid = 0 } = await sandbox.serve();
  await addOnDrive();
  await addOnDrive();
  await expect.poll(() => Promise.all([show(1), show(2)])).toMatchObject([FLUSHING, FLUSHING]);
  await sandbox.json('cancel', '1');
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'cancelled' }]);

  await sandbox.json('stop', '--interrupt');
  await expect.poll(() => [isAlive(pid), sandbox.keepers()]).toEqual([false, []]);
  expect(await sandbox.json('show', '2')).toMatchObject({ state: 'pending', attempts: 0 });
});

test('after a crash of the engine the keeper goes on flushing, and no recovery counts the success early', async ({
  skip,
}) => {
  const { sandbox, drive, add, addOnDrive, runs, show } = await setUp(skip);
  await sandbox.json('queue', 'set', 'default', '--concurrency', '1');
  const engine = await sandbox.serve();
  await addOnDrive();
  await expect.poll(() => show(1)).toMatchObject(FLUSHING);
  await kill(engine.pid);
  expect(await sandbox.json('recover')).toMatchObject({ adopted: 1, reclaimed: 0 });
  expect(await sandbox.json('show', '1')).toMatchObject({ ...FLUSHING, uncollected: false });

  await sandbox.serve();
  await add('true');
  await expect.poll(() => show(2)).toMatchObject(DONE);
  expect(await show(1)).toMatchObject(FLUSHING);
  drive.release();
  await expect.poll(() => show(1)).toMatchObject(DONE);
  expect(runs()).toBe(1);
});

test.for(['keeper', 'engine and keeper'])(
  'if the %s died during a flush, an engine flushes, and the command is not repeated',
  async (who, { skip }) => {
    const { sandbox, drive, addOnDrive, runs, show } = await setUp(skip);
    const engine = await sandbox.serve();
    await addOnDrive({ onCrash: 'fail' });
    await expect.poll(drive.flushes).toBe(1);
    if (who !== 'keeper') await kill(engine.pid);
    await kill(sandbox.keepers()[0]);
    if (who !== 'keeper') await sandbox.serve();

    await expect.poll(drive.flushes).toBe(2);
    expect(await show(1)).toMatchObject(FLUSHING);
    drive.release();
    await expect.poll(() => show(1)).toMatchObject(DONE);
    expect(runs()).toBe(1);
  },
);

test('if the machine goes down before the flush has ended, the run is lost and --on-crash decides', async ({
  skip,
}) => {
  const { sandbox, addOnDrive, show } = await setUp(skip);
  const engine = await sandbox.serve();
  await addOnDrive();
  await addOnDrive({ onCrash: 'fail' });
  await expect.poll(() => Promise.all([show(1), show(2)])).toMatchObject([FLUSHING, FLUSHING]);
  await kill(engine.pid);
  await kill(sandbox.keepers()[0]);
  const live = join(sandbox.home, 'runs', readdirSync(join(sandbox.home, 'runs'))[0] ?? '', 'live');
  for (const record of [join(live, '1.run'), join(live, '2.run')])
    writeFileSync(record, readFileSync(record, 'utf8').replace(/"boot":"[^"]+"/, '"boot":"earlier"'));

  expect(await sandbox.json('recover')).toMatchObject({ adopted: 0, reclaimed: 2 });
  const runs = [
    { outcome: 'lost', reason: expect.stringContaining('before its writes were known to be on the disk') },
  ];
  expect([await sandbox.json('show', '1'), await sandbox.json('show', '2')]).toMatchObject([
    { state: 'pending', runs },
    { state: 'failed', runs },
  ]);
});

test("a worker reports a success only after its flush, which covers the job's needs and frees its slot", async ({
  skip,
}) => {
  const { sandbox, drive, add, show } = await setUp(skip);
  const { url } = await RedisServer.start(sandbox);
  await sandbox.json('queue', 'set', 'away', '--remote', url);
  await sandbox.serve();
  await startWorker(sandbox, 'one', { url, flags: ['--concurrency', '1'] });
  await add('true', { queue: 'away', needs: [`path:${drive.path}`] });
  await expect.poll(drive.flushes).toBe(1);
  await add('true', { queue: 'away' });
  await expect.poll(() => show(2)).toMatchObject(DONE);
  expect(await show(1)).toMatchObject({ state: 'running' });

  drive.release();
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded', attempts: 1, worker: 'one' }]);
});
