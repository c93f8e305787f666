import { once } from 'node:events';
import { globSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, until, type Sandbox } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { Connection } from '../client/connection.ts';
import { readRecord } from '../tasks/keeper-client/run-record.ts';
import { createTestClock } from '../timers/test-clock.ts';

const JOB = `echo $$ >> pids; echo before; ${until('go')}; echo after`;

const pids = (sandbox: Sandbox): number[] => sandbox.read('pids').split('\n').filter(Boolean).map(Number);

async function kill(pid: number | undefined, signal = 'SIGKILL'): Promise<void> {
  if (pid === undefined) throw new Error('There is no such process.');
  process.kill(pid, signal);
  await expect.poll(() => isAlive(pid)).toBe(false);
}

/** An engine in a process of its own, with jobs that have started and wait for the file `go`. */
async function midJob(...jobs: string[][]): Promise<{ sandbox: Sandbox; engine: number | undefined }> {
  const sandbox = createSandbox();
  const { pid } = await sandbox.serve();
  for (const job of jobs) await sandbox.json('add', ...job);
  await expect.poll(() => pids(sandbox)).toHaveLength(jobs.length);
  return { sandbox, engine: pid };
}

test('a command outlives the engine, is adopted, holds its slot, and its real exit code is recorded', async () => {
  const { sandbox, engine } = await midJob(['--', `${JOB}; exit 42`]);
  await sandbox.json('queue', 'set', 'default', '--concurrency', '1');
  await kill(engine);
  await sandbox.serve();
  expect((await sandbox.json('recoveries'))[0]).toMatchObject({ adopted: 1, reclaimed: 0, afterCrash: true });
  await sandbox.json('add', '--', 'true');
  expect(await sandbox.json('show', '2')).toMatchObject({ state: 'pending', waitingFor: 'a free slot' });

  sandbox.write('go');
  expect(await sandbox.json('wait', '1', '2')).toMatchObject([
    { exitCode: 42, attempts: 1 },
    { state: 'succeeded' },
  ]);
  expect((await sandbox.lull('logs', '1')).stdout).toBe('before\nafter\n');
  expect(pids(sandbox)).toHaveLength(1);
});

test('with no engine, recover counts a surviving command once, and collects it when it has ended', async () => {
  const { sandbox, engine } = await midJob(['--', `${JOB}; echo half > $LULL_CARRY; exit 3`]);
  await kill(engine);
  expect([await sandbox.json('recover'), await sandbox.json('recover')]).toMatchObject([
    { adopted: 1 },
    { adopted: 0 },
  ]);
  sandbox.write('go');
  await expect.poll(() => sandbox.keepers()).toEqual([]);
  expect(await sandbox.json('recover')).toMatchObject({ adopted: 1, reclaimed: 0 });
  expect(await sandbox.json('show', '1')).toMatchObject({ state: 'failed', exitCode: 3, carry: 'half\n' });
});

test('the timeout is enforced while the engine is down', async () => {
  const { sandbox, engine } = await midJob(['--timeout', '2s', '--', JOB]);
  await kill(engine);
  await expect.poll(() => sandbox.keepers()).toEqual([]);
  expect(pids(sandbox).filter(isAlive)).toEqual([]);
  await sandbox.json('recover');
  expect(await sandbox.json('show', '1')).toMatchObject({ state: 'failed', reason: 'Timed out after 2s' });
});

test('a surviving command can be cancelled with no engine up', async () => {
  const { sandbox, engine } = await midJob(['--', JOB]);
  await kill(engine);
  expect(await sandbox.json('cancel', '1')).toMatchObject([{ state: 'cancelled' }]);
  expect(pids(sandbox).filter(isAlive)).toEqual([]);
});

test('with the keeper killed too, every run is reclaimed, its processes are ended, and its slot is freed', async () => {
  const { sandbox, engine } = await midJob(
    ['--', JOB],
    ['--', JOB],
    ['--', JOB],
    ['--on-crash', 'fail', '--', JOB],
  );
  const first = pids(sandbox);
  await kill(engine);
  await kill(sandbox.keepers()[0]);
  expect(first.filter(isAlive)).toHaveLength(4);

  await sandbox.serve();
  expect(first.filter(isAlive)).toEqual([]);
  expect((await sandbox.json('recoveries'))[0]).toMatchObject({ adopted: 0, reclaimed: 4 });
  await sandbox.json('add', '--', JOB);
  await expect.poll(() => pids(sandbox).filter(isAlive)).toHaveLength(4);
  sandbox.write('go');
  expect(await sandbox.json('wait', '1', '4')).toMatchObject([
    { state: 'succeeded', attempts: 2 },
    { state: 'failed' },
  ]);
});

test('a process with a cleared environment is ended too, after the first process of its run has gone', async () => {
  const { sandbox, engine } = await midJob([
    '--',
    `echo $$ > first; env -i sleep 600 & echo $! >> pids; wait`,
  ]);
  // Until the keeper has recorded the first process, the run is known only by its environment.
  const [record = ''] = globSync(join(sandbox.home, 'runs/*/live/1.run'));
  await expect.poll(() => readRecord(record).leader).toMatchObject({ pid: Number(sandbox.read('first')) });
  await kill(engine);
  await kill(sandbox.keepers()[0]);
  await kill(Number(sandbox.read('first')));
  await sandbox.json('recover');
  expect(pids(sandbox).filter(isAlive)).toEqual([]);
});

test('with no engine, a command that has ended shows as uncollected, and wait collects it', async () => {
  const { sandbox, engine } = await midJob(['--', JOB]);
  await kill(engine);
  sandbox.write('go');
  await expect.poll(() => sandbox.json('jobs')).toMatchObject([{ state: 'running', uncollected: true }]);
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded' }]);
  expect((await sandbox.json('recoveries'))[0]).toMatchObject({ adopted: 1, afterCrash: true });
});

test('a cancel is completed even if the engine dies in the middle of it', async () => {
  const { sandbox, engine } = await midJob(['--', `trap 'echo yes > told' TERM; ${JOB}`]);
  const cancelled = sandbox.json('cancel', '1');
  await expect.poll(() => sandbox.read('told')).toBe('yes\n');
  // The signal can arrive before the engine has answered the cancel. Once it answers this, it has.
  await sandbox.json('status');
  await kill(engine);
  sandbox.write('go');
  expect(await cancelled).toMatchObject([{ state: 'cancelled' }]);
});

test('lull serve waits for a drain that holds the folder, and takes over', async () => {
  const sandbox = createSandbox();
  await sandbox.json('add', '--', JOB);
  const drained = sandbox.json('drain');
  await expect.poll(() => sandbox.json('status')).toMatchObject({ engine: { mode: 'draining' } });
  const serve = sandbox.spawn('serve');
  await once(serve.stderr, 'data');
  sandbox.write('go');
  await drained;
  await expect
    .poll(() => sandbox.json('status'))
    .toMatchObject({ engine: { pid: serve.pid, mode: 'serving' } });
});

test('a keeper that dies under a live engine leaves one summary, and its jobs run again', async () => {
  const { sandbox } = await midJob(['--', JOB], ['--', JOB]);
  await kill(sandbox.keepers()[0]);
  await expect.poll(() => pids(sandbox).map(isAlive)).toEqual([false, false, true, true]);
  expect(await sandbox.json('recoveries')).toMatchObject([
    { cause: 'keeper', reclaimed: 2 },
    { cause: 'start' },
  ]);
});

test('a run that a shutdown ends is lost, not failed, even when its own signal comes first', async () => {
  const { sandbox, engine } = await midJob(['--', JOB]);
  const [keeper] = sandbox.keepers();
  await kill(engine, 'SIGTERM');
  await kill(pids(sandbox)[0], 'SIGTERM');
  await kill(keeper, 'SIGTERM');
  expect(await sandbox.json('recover')).toMatchObject({ reclaimed: 1 });
  expect(await sandbox.json('show', '1')).toMatchObject({
    state: 'pending',
    reason: 'A shutdown or logout ended it',
  });
});

test('a client of a frozen engine gets an error after 20 s', async () => {
  const sandbox = createSandbox();
  (await sandbox.serve()).kill('SIGSTOP');
  const clock = createTestClock();
  const reply = (await Connection.open(sandbox.home, clock))?.request('status', {});
  await clock.advance(20_000);
  expect(await reply).toMatchObject({
    error: { code: 'unavailable', message: expect.stringContaining('stopped or stuck') },
  });
});

test.each(['serve', 'drain'])(
  'when the terminal of lull %s is closed, the work continues',
  async (command) => {
    const sandbox = createSandbox();
    await sandbox.json('queue', 'set', 'default', '--concurrency', '1');
    await sandbox.json('add', '--', JOB);
    await sandbox.json('add', '--', 'true');
    const engine = sandbox.spawn(command);
    await expect.poll(() => pids(sandbox)).toHaveLength(1);
    engine.stdout.destroy();
    engine.stderr.destroy();
    engine.kill('SIGHUP');
    const exited = once(engine, 'exit');

    sandbox.write('go');
    expect((await sandbox.lull('wait', '1', '2')).code).toBe(0);
    await sandbox.lull('stop');
    expect(await exited).toEqual([0, null]);
  },
);

test('a command whose record was deleted is ended before its job runs again', async () => {
  const { sandbox, engine } = await midJob(['--', JOB]);
  await kill(engine);
  rmSync(join(sandbox.home, 'runs'), { recursive: true });
  await sandbox.serve();
  await expect.poll(() => pids(sandbox)).toHaveLength(2);
  expect(pids(sandbox).map(isAlive)).toEqual([false, true]);
});
