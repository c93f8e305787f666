import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../../../test/world.ts';
import { createTestClock, type TestClock } from '../../timers/test-clock.ts';
import { LoginEnvironment } from './login-environment.ts';

function withProfile(
  text: string,
  env = {},
): { login: LoginEnvironment; clock: TestClock; read: (name: string) => string } {
  const sandbox = createSandbox();
  writeFileSync(join(sandbox.userHome, '.profile'), `cd ${sandbox.work}\n${text}`);
  const clock = createTestClock();
  return {
    login: new LoginEnvironment({ ...sandbox.env, ...env }, clock),
    clock,
    read: (name) => sandbox.read(name),
  };
}

test("values of several lines arrive whole, and Electron's variables do not", async () => {
  const { login } = withProfile(`export KEY='a\nb=c'`, {
    ELECTRON_RUN_AS_NODE: '1',
    CHROME_DESKTOP: 'x',
    MINE: 'kept',
  });
  const variables = await login.read(0);
  expect(variables).toMatchObject({ KEY: 'a\nb=c', MINE: 'kept' });
  expect(Object.keys(variables).filter((name) => /ELECTRON|CHROME/.test(name))).toEqual([]);
});

test('a burst of jobs shares a reading, but not for long, and never one older than the job', async () => {
  const { login, clock, read } = withProfile('printf x >> readings');
  await Promise.all([login.read(0), login.read(0)]);
  clock.jump(999);
  await login.read(0);
  expect(read('readings')).toBe('x');
  clock.jump(1);
  await login.read(0);
  clock.jump(1);
  await login.read(clock.now());
  expect(read('readings')).toBe('xxx');
});

test('a profile that hangs when interactive is read without that part', async () => {
  const { login, clock, read } = withProfile(
    'export MINE=found; case $- in *i*) echo yes > hung; sleep 600;; esac',
  );
  const reading = login.read(0);
  await expect.poll(() => read('hung')).toBe('yes\n');
  await clock.advance(10_000);
  expect(await reading).toMatchObject({ MINE: 'found' });
});

test('with a shell that does not exist, the environment that Lull was started with is used', async () => {
  const { login } = withProfile('', { SHELL: '/no/such/shell', MINE: 'kept' });
  expect(await login.read(0)).toMatchObject({ MINE: 'kept' });
});
