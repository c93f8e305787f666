import { expect, test } from 'vitest';
import { isStopped } from '../../test/idle.ts';
import { isAlive } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import type { Launch } from '../tasks/keeper-client/protocol.ts';
import { createTestClock } from '../timers/test-clock.ts';
import { KeptRun } from './kept-run.ts';
import { Ticker } from './ticker.ts';

function keep(line: string, options: Partial<Launch> = {}) {
  const sandbox = createSandbox();
  const clock = createTestClock();
  const { promise: started, resolve } = Promise.withResolvers<number>();
  const launch = {
    program: 'bash',
    args: ['-c', line],
    isShell: true,
    cwd: sandbox.work,
    env: sandbox.env,
    marker: 'A=1',
    secrets: [],
    timeoutMs: null,
    ...options,
  };
  const run = new KeptRun(launch, {
    clock,
    ticker: new Ticker(clock),
    pipe: null,
    onStart: (leader) => resolve(leader.pid),
    onChange: () => {},
    onOutput: () => {},
  });
  let reason: string | undefined;
  void run.ending.then((ending) => (reason = ending.reason));
  const expectEnding = (expected: string) =>
    expect.poll(() => clock.advance(50).then(() => reason)).toBe(expected);
  return { sandbox, clock, run, started, expectEnding };
}

const STUBBORN = "trap 'echo >> terms' TERM; echo > ready; while :; do read -t 0.05 <> <(:); done";

test('time paused or asleep does not count toward a timeout, or toward what the run took', async () => {
  const { clock, run, started, expectEnding } = keep('exec sleep 600', { timeoutMs: 10_000 });
  const pid = await started;
  await clock.advance(5000);
  run.setPaused(true);
  await expect.poll(() => isStopped(pid)).toBe(true);
  await clock.advance(60_000);
  expect(run.live).toMatchObject({ activeMs: 5000, isActive: false });
  run.setPaused(false);
  clock.jump(6 * 3_600_000);
  await clock.advance(4999);
  expect(run.live).toMatchObject({ activeMs: 9999, isActive: true });
  await expect.poll(() => isStopped(pid)).toBe(false);

  await clock.advance(1);
  await expectEnding('Timed out after 10s');
});

test.each([
  [undefined, 5000],
  [1000, 1000],
  [20_000, 20_000],
])('with a kill-after of %s, a command gets one TERM, and KILL after %i ms', async (killAfterMs, waitMs) => {
  const { sandbox, clock, run, started, expectEnding } = keep(STUBBORN, { killAfterMs });
  const pid = await started;
  await expect.poll(() => sandbox.read('ready')).toBe('\n');
  run.stop('request');
  await clock.advance(waitMs - 1);
  await expect.poll(() => sandbox.read('terms')).toBe('\n');
  expect(isAlive(pid)).toBe(true);
  await clock.advance(1);
  await expect.poll(() => isAlive(pid)).toBe(false);
  await expectEnding(
    `Lull stopped it before it finished. It had not ended ${waitMs / 1000}s after TERM, and was killed`,
  );
});

test("a worker that must hand a job back cuts short the clean-up after the job's timeout", async () => {
  const options = { timeoutMs: 1000, killAfterMs: 600_000, endsWithOwner: true };
  const { sandbox, clock, run, started, expectEnding } = keep(STUBBORN, options);
  const pid = await started;
  await expect.poll(() => sandbox.read('ready')).toBe('\n');
  await clock.advance(7000);
  run.stop('request');
  await clock.advance(4900);
  expect(isAlive(pid)).toBe(true);
  await clock.advance(1000);
  await expect.poll(() => isAlive(pid)).toBe(false);
  await expectEnding('Timed out after 1s. It had not ended 11s after TERM, and was killed');
});

test('a stop or a pause that comes before the command has started is not lost', async () => {
  const paused = keep('exec sleep 600');
  paused.run.setPaused(true);
  const stopped = keep('exec sleep 600');
  stopped.run.stop('request');
  await stopped.expectEnding('Lull stopped it before it finished');
  const pid = await paused.started;
  await expect.poll(() => isStopped(pid)).toBe(true);
  paused.run.stop('request');
  await paused.expectEnding('Lull stopped it before it finished');
});

test.each([
  ['kill -s RTMIN+10 $$', { type: 'retry', exitCode: null, reason: 'Ended by SIGRTMIN+10' }],
  ['kill -s RTMIN $$', { type: 'retry', exitCode: null, reason: 'Ended by SIGRTMIN' }],
  ['kill -s USR1 $$', { type: 'retry', exitCode: null, reason: 'Ended by SIGUSR1' }],
  ['exit 200', { type: 'retry', exitCode: 200 }],
  ['exit 0', { type: 'done', exitCode: 0 }],
])('the ending of `%s` is read exactly', async (line, ending) => {
  expect(await keep(line).run.ending).toMatchObject(ending);
});

test('a NUL in an argument never cuts it short', async () => {
  const { sandbox, run } = keep('echo > ran\0; exit 1');
  expect(await run.ending).toMatchObject({
    type: 'retry',
    reason: expect.stringMatching(/could not be started/),
  });
  expect(sandbox.read('ran')).toBe('');
});
