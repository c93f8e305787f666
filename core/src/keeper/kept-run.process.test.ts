import { expect, test } from 'vitest';
import { isStopped } from '../../test/idle.ts';
import { createSandbox } from '../../test/world.ts';
import { createTestClock } from '../timers/test-clock.ts';
import { KeptRun } from './kept-run.ts';

test('time paused or asleep does not count toward a timeout, or toward what the run took', async () => {
  const { work, env } = createSandbox();
  const clock = createTestClock();
  let pid = 0;
  const launch = {
    program: 'sleep',
    args: ['600'],
    isShell: false,
    cwd: work,
    env,
    marker: 'A=1',
    secrets: [],
    timeoutMs: 10_000,
  };
  const run = new KeptRun(launch, {
    clock,
    pipe: null,
    onStart: (leader) => (pid = leader.pid),
    onOutput: () => {},
  });
  await clock.advance(5000);
  run.setPaused(true);
  await expect.poll(() => isStopped(pid)).toBe(true);
  await clock.advance(60_000);
  expect(run.live).toEqual({ activeMs: 5000, isActive: false });
  run.setPaused(false);
  clock.jump(6 * 3_600_000);
  await clock.advance(4999);
  expect(run.live).toEqual({ activeMs: 9999, isActive: true });
  await expect.poll(() => isStopped(pid)).toBe(false);

  let reason: string | undefined;
  void run.ending.then((ending) => (reason = ending.reason));
  await clock.advance(1);
  await expect.poll(() => clock.advance(50).then(() => reason)).toBe('Timed out after 10s');
});

test.each([
  ['kill -s RTMIN+10 $$', { type: 'retry', exitCode: null, reason: 'Ended by SIGRTMIN+10' }],
  ['kill -s RTMIN $$', { type: 'retry', exitCode: null, reason: 'Ended by SIGRTMIN' }],
  ['kill -s USR1 $$', { type: 'retry', exitCode: null, reason: 'Ended by SIGUSR1' }],
  ['exit 200', { type: 'retry', exitCode: 200 }],
  ['exit 0', { type: 'done', exitCode: 0 }],
])('the ending of `%s` is read exactly', async (line, ending) => {
  const { work, env } = createSandbox();
  const launch = {
    program: 'bash',
    args: ['-c', line],
    isShell: true,
    cwd: work,
    env,
    marker: 'A=1',
    secrets: [],
    timeoutMs: null,
  };
  const run = new KeptRun(launch, {
    clock: createTestClock(),
    pipe: null,
    onStart: () => {},
    onOutput: () => {},
  });
  expect(await run.ending).toMatchObject(ending);
});
