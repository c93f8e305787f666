import { expect, test } from 'vitest';
import { isStopped } from '../../test/idle.ts';
import { createSandbox } from '../../test/world.ts';
import { createTestClock } from '../timers/test-clock.ts';
import { KeptRun } from './kept-run.ts';

test('time paused or asleep does not count toward a timeout', async () => {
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
  run.setPaused(false);
  clock.jump(6 * 3_600_000);
  await clock.advance(4999);
  await expect.poll(() => isStopped(pid)).toBe(false);

  let reason: string | undefined;
  void run.ending.then((ending) => (reason = ending.reason));
  await clock.advance(1);
  await expect.poll(() => clock.advance(50).then(() => reason)).toBe('Timed out after 10s');
});
