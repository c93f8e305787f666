import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, until } from '../../test/sandbox.ts';
import { serve } from '../../test/served.ts';
import { createSandbox } from '../../test/world.ts';

const MIB = 2 ** 20;

/** A process that holds this much until it is ended. */
const hold = (mib: number): string => `dd if=/dev/zero bs=${mib}M count=1 2>/dev/null | sleep 600`;
/** A process that ends once it has used a second of processor time. */
const BURN = 'perl -e "1 while (times)[0] + (times)[1] < 1"';

test("a run's processor time is that of its whole tree, and its peak that of its processes together", async () => {
  const sandbox = createSandbox();
  const { call, add, expectJob, run } = await serve(sandbox);
  const { cpuMs, runs } = await run(`${BURN} & ${BURN}; wait`);
  expect(cpuMs).toBeGreaterThan(1900);
  expect(cpuMs).toBeLessThan(2500);
  expect(runs).toMatchObject([{ cpuMs }]);

  const id = await add({ command: `${hold(40)} & ${hold(40)} & wait` });
  await expect.poll(async () => (await call('jobs.get', { id })).peakBytes).toBeGreaterThan(75 * MIB);
  await call('jobs.cancel', { ids: [id] });
  await expectJob(id, { state: 'cancelled' });
  expect((await sandbox.json('show', String(id))).peakBytes).toBeLessThan(95 * MIB);
  expect((await sandbox.lull('show', String(id))).stdout).toMatch(/CPU time +\d.*\nPeak memory +[78]\d MiB/);
});

test('a process that lost its parent counts, also after it has ended', async () => {
  const sandbox = createSandbox();
  const { call, add, expectJob } = await serve(sandbox);
  const orphan = `(sh -c 'echo $$ > orphan; ${BURN}; ${until('end')}' &)`;
  const id = await add({ command: `${orphan}; ${until('go')}; ${BURN}; true` });
  await expect.poll(async () => (await call('jobs.get', { id })).cpuMs).toBeGreaterThan(950);
  sandbox.write('end');
  await expect.poll(() => isAlive(Number(sandbox.read('orphan')))).toBe(false);
  sandbox.write('go');
  await expectJob(id, { state: 'succeeded' });
  expect((await call('jobs.get', { id })).cpuMs).toBeGreaterThan(1900);
});

test("a brief command is never given the keeper's memory, and a brief spike is not missed", async () => {
  const { run } = await serve(createSandbox());
  expect((await run(['true'])).peakBytes ?? 0).toBeLessThan(10 * MIB);
  expect((await run('dd if=/dev/zero of=/dev/null bs=200M count=1')).peakBytes).toBeGreaterThan(200 * MIB);
});

test('a tree over its memory limit is killed whole, says so, and uses its attempts', async () => {
  const sandbox = createSandbox();
  const { run } = await serve(sandbox);
  const command = `trap '' TERM; setsid -f sh -c 'echo $$ >> pids; ${hold(30)}'; ${hold(30)}`;
  const job = await run(command, {
    memoryBytes: 50 * MIB,
    killAfterMs: 3_600_000,
    attempts: 2,
    backoffMs: 1,
  });
  expect(job).toMatchObject({ state: 'failed', attempts: 2, exitCode: null });
  expect(job.reason).toMatch(/^It needed more memory than its limit of 50 MiB/);
  expect(job.peakBytes).toBeGreaterThan(50 * MIB);
  expect(sandbox.read('pids').trim().split('\n').map(Number).map(isAlive)).toEqual([false, false]);
});

test('memory that forked processes share counts once toward the limit', async () => {
  const sandbox = createSandbox();
  const { call, add, expectJob } = await serve(sandbox);
  const forks = '$x = "a"; $x x= 30 << 20; fork for 1 .. 3; select undef, undef, undef, 0.05 until -e "go"';
  const id = await add({ command: ['perl', '-e', forks], memoryBytes: 100 * MIB });
  await expect.poll(async () => (await call('jobs.get', { id })).peakBytes).toBeGreaterThan(30 * MIB);
  sandbox.write('go');
  await expectJob(id, { state: 'succeeded' });
  expect((await call('jobs.get', { id })).peakBytes).toBeLessThan(100 * MIB);
});

test('a CPU limit that nothing enforces is named when the job is saved, and by its run', async () => {
  const sandbox = createSandbox();
  const { expectJob } = await serve(sandbox);
  const { stderr } = await sandbox.lull('add', '--cpu', '50%', '--memory', '1G', '--', 'true');
  expect(stderr).toContain('cannot enforce --cpu');
  expect(stderr).not.toContain('--memory');
  await expectJob(1, { state: 'succeeded', reason: 'Its CPU limit could not be enforced on this machine' });
});

test('progress shows while a job runs, and it and the usage outlast the engine but not the attempt', async () => {
  const sandbox = createSandbox();
  sandbox.write('.env', 'TOKEN=hunter2-hunter2');
  const first = await serve(sandbox);
  const report = (text: string): string => `echo "${text}" > "$LULL_PROGRESS"`;
  const steps = [report('3/10 with $TOKEN'), until('next'), report('42%'), until('go'), report('9/10 last')];
  const id = await first.add({
    command: `[ $LULL_ATTEMPT = 1 ] || exit 0; ${steps.join('; ')}; exit 1`,
    envFile: '.env',
  });
  await first.expectJob(id, { progress: { done: 3, total: 10, note: 'with [hidden]' } });
  expect((await sandbox.lull('jobs')).stdout).toContain('3 of 10: with [hidden]');

  first.engine.kill('SIGKILL');
  await once(first.engine, 'exit');
  sandbox.write('next');
  const second = await serve(sandbox);
  await second.expectJob(id, { state: 'running', progress: { done: 42, total: 100, unit: 'percent' } });
  second.engine.kill('SIGKILL');
  await once(second.engine, 'exit');
  sandbox.write('go');
  const last = { progress: { done: 9, total: 10, note: 'last' }, cpuMs: expect.any(Number) };
  await expect.poll(() => sandbox.json('show', String(id))).toMatchObject({ uncollected: true, ...last });

  const third = await serve(sandbox);
  await third.expectJob(id, { state: 'failed', ...last });
  expect((await sandbox.lull('show', String(id))).stdout).toMatch(/Progress +9 of 10: last/);
  await third.call('jobs.retry', { ids: [id] });
  await third.expectJob(id, { state: 'succeeded', progress: null });
  const runs = join(sandbox.home, 'runs');
  expect(readdirSync(runs, { recursive: true }).filter((name) => name.includes('.progress'))).toEqual([]);
});
