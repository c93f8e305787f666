import { spawn } from 'node:child_process';
import { expect, test } from 'vitest';
import { isAlive } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { createTestClock } from '../timers/test-clock.ts';
import { identify } from './process-probe.ts';
import { endTree } from './process-tree.ts';

test('TERM comes first and KILL after 5 s, also to processes that left the session, cleared their environment or are stopped', async () => {
  const sandbox = createSandbox();
  sandbox.write('stay.sh', 'echo $$ > $1; exec sleep 600');
  const script = `
    (setsid sh stay.sh daemon &); (env -i sh stay.sh blank &)
    sh -c 'echo $$ > stopped; kill -STOP $$' &
    (trap '' TERM; sh stay.sh stubborn) & wait`;
  const { pid = 0 } = spawn('sh', ['-c', script], {
    cwd: sandbox.work,
    env: { ...sandbox.env, MARK: sandbox.root },
    detached: true,
    stdio: 'ignore',
  });
  const alive = (): string[] =>
    ['daemon', 'blank', 'stopped', 'stubborn'].filter(
      (name) => sandbox.read(name) && isAlive(Number(sandbox.read(name))),
    );
  await expect.poll(alive).toHaveLength(4);

  const clock = createTestClock();
  const ended = endTree({ leader: identify(pid), marker: `MARK=${sandbox.root}` }, clock);
  await clock.advance(4999);
  await expect.poll(alive).toEqual(['stubborn']);
  await clock.advance(1);
  await expect.poll(alive).toEqual([]);
  await clock.advance(5000);
  expect(await ended).toEqual({ survivors: [], unchecked: null, killedAfterMs: 5000 });
});

test('KILL comes on time also where every step is late', async () => {
  const sandbox = createSandbox();
  const script = "trap '' TERM; echo yes > ready; exec sleep 600";
  const { pid = 0 } = spawn('sh', ['-c', script], { cwd: sandbox.work, env: sandbox.env, detached: true });
  await expect.poll(() => sandbox.read('ready')).not.toBe('');
  const clock = createTestClock();
  void endTree(
    { leader: identify(pid), marker: null },
    { ...clock, after: (ms, run) => clock.after(20 * ms, run) },
  );
  await clock.advance(4999);
  expect(isAlive(pid)).toBe(true);
  await clock.advance(1);
  await expect.poll(() => isAlive(pid)).toBe(false);
});
