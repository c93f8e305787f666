import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { MINUTE, tryOr } from '../../contract/index.ts';
import { createTestClock } from '../../timers/test-clock.ts';
import { LoginEnvironment } from './login-environment.ts';

function withProfile(text: string, env = {}) {
  const sandbox = createSandbox();
  mkdirSync(sandbox.home, { recursive: true });
  const write = (name: string, content: string): void => {
    mkdirSync(dirname(join(sandbox.userHome, name)), { recursive: true });
    writeFileSync(join(sandbox.userHome, name), `${content}\n`);
  };
  write('.profile', `cd ${sandbox.work}; printf x >> readings\n${text}`);
  const clock = createTestClock();
  const start = () => new LoginEnvironment({ home: sandbox.home, env: { ...sandbox.env, ...env }, clock });
  const login = start();
  const readings = () => sandbox.read('readings').length;
  return { sandbox, clock, login, start, write, readings, variables: () => login.read(Infinity) };
}

test("values of several lines arrive whole, and Electron's variables do not", async () => {
  const env = { ELECTRON_RUN_AS_NODE: '1', CHROME_DESKTOP: 'x', MINE: 'kept' };
  const variables = await withProfile(`export KEY='a\nb=c'`, env).variables();
  expect(variables).toMatchObject({ KEY: 'a\nb=c', MINE: 'kept' });
  expect(Object.keys(variables).filter((name) => /ELECTRON|CHROME/.test(name))).toEqual([]);
});

test('the profile is read once, however many jobs start and days pass, and again on request', async () => {
  const { login, clock, readings, variables } = withProfile('');
  await Promise.all([variables(), variables(), variables()]);
  clock.jump(10_000 * MINUTE);
  await variables();
  expect(readings()).toBe(1);
  await login.reload();
  await variables();
  expect(readings()).toBe(2);
});

test.each([
  ['.env.sh', '[ -f ~/.env.sh ] && . ~/.env.sh'],
  ['.ssh/agent', 'SSH_ENV="$HOME/.ssh/agent"\nif [ -f "${SSH_ENV}" ]; then . "${SSH_ENV}" >/dev/null; fi'],
  ['.rc.d/new.sh', 'for each in "$HOME"/.rc.d/*.sh; do [ -r "$each" ] && . "$each"; done'],
  ['.keychain/box-sh', '[ -d ~/.keychain ] && . ~/.keychain/$(echo box)-sh'],
  ['.config/mine', 'eval "$(cat ${XDG_CONFIG_HOME:-$HOME/.config}/mine)"'],
])('a new or changed %s, which the profile includes, reaches the next job', async (file, line) => {
  const { write, variables, readings } = withProfile(line);
  expect(await variables()).not.toHaveProperty('MINE');
  for (const value of ['first', 'second']) {
    write(file, `export MINE=${value}`);
    expect(await variables()).toMatchObject({ MINE: value });
  }
  await variables();
  expect(readings()).toBe(3);
});

test('files that the profile itself writes, and a history, do not make it be read again', async () => {
  const text = 'echo "A=$$" > ~/.made; . ~/.made; HISTFILE=~/.history; for f in ~/.h*; do : . $f; done';
  const { write, variables, readings } = withProfile(text);
  write('.history', 'ls');
  await variables();
  write('.history', 'ls; pwd');
  await variables();
  expect(readings()).toBe(1);
});

test('a profile that edits itself is not read for every job', async () => {
  const { variables, readings } = withProfile('echo "# read" >> ~/.profile');
  for (let job = 0; job < 5; job += 1) await variables();
  expect(readings()).toBe(2);
});

test("when the agent's socket goes, the next job gets the one that the profile finds then", async () => {
  const { sandbox, variables } = withProfile('export SSH_AUTH_SOCK=$(ls "$PWD"/agent.*)');
  const old = sandbox.write('agent.1');
  expect(await variables()).toMatchObject({ SSH_AUTH_SOCK: old });
  rmSync(old);
  const current = sandbox.write('agent.2');
  expect(await variables()).toMatchObject({ SSH_AUTH_SOCK: current });
});

test('a profile that starts ssh-agent starts one, also across processes, and another once that is killed', async () => {
  const { sandbox, login, start, variables } = withProfile(
    '[ -n "$SSH_AUTH_SOCK" ] || { eval "$(TMPDIR=$PWD ssh-agent -s)"; echo $SSH_AGENT_PID >> agents; }',
  );
  const agents = () => sandbox.read('agents').split('\n').filter(Boolean).map(Number);
  onTestFinished(() => agents().forEach((pid) => tryOr(() => process.kill(pid), false)));
  const { SSH_AUTH_SOCK, SSH_AGENT_PID } = await variables();
  await login.reload();
  expect(await start().read(Infinity)).toMatchObject({ SSH_AUTH_SOCK });
  expect(agents()).toEqual([Number(SSH_AGENT_PID)]);

  process.kill(Number(SSH_AGENT_PID), 'SIGKILL');
  await expect.poll(() => isAlive(Number(SSH_AGENT_PID))).toBe(false);
  expect((await variables()).SSH_AUTH_SOCK).not.toBe(SSH_AUTH_SOCK);
  expect(agents()).toHaveLength(2);
});

test('a profile that hangs when interactive is read without that part', async () => {
  const { login, clock, sandbox } = withProfile(
    'export MINE=found; case $- in *i*) echo yes > hung; sleep 600;; esac',
  );
  const reading = login.current();
  await expect.poll(() => sandbox.read('hung')).toBe('yes\n');
  await clock.advance(10_000);
  expect(await reading).toMatchObject({
    variables: { MINE: 'found' },
    profile: { inUse: 'part', problem: { cause: 'timeout' } },
  });
});

test('a profile that hangs holds one job, and is tried again later while jobs go on', async () => {
  const { login, clock, sandbox, readings } = withProfile(
    'export MINE=found; until [ -e mounted ]; do sleep 0.05; done',
  );
  const first = login.current();
  for (const count of [1, 2]) {
    await expect.poll(readings).toBe(count);
    await clock.advance(10_000);
  }
  const hung = { profile: { inUse: 'none', problem: { cause: 'timeout' } } };
  expect(await first).toMatchObject(hung);
  expect(await login.current()).toMatchObject(hung);
  expect(readings()).toBe(2);

  clock.jump(MINUTE);
  await clock.advance(MINUTE);
  expect(await login.current()).toMatchObject(hung);
  await expect.poll(readings).toBe(3);
  sandbox.write('mounted');
  await expect
    .poll(() => login.current())
    .toMatchObject({ variables: { MINE: 'found' }, profile: { inUse: 'whole', problem: null } });
});

test('when an edit makes the shell exit, jobs keep the variables of the earlier reading', async () => {
  const { login, write } = withProfile('export MINE=found; umask 027');
  await login.current();
  write('.profile', 'exit');
  expect(await login.current()).toMatchObject({
    variables: { MINE: 'found' },
    profile: { inUse: 'earlier', umask: '027', problem: { cause: 'ended' } },
  });
});

test.each([
  ['/bin/dash', null],
  ['/bin/bash', '.profile'],
])('a syntax error that stops %s part way is reported', async (SHELL, file) => {
  const { login, sandbox } = withProfile('fi\nexport LATE=yes', { SHELL });
  const { variables, profile } = await login.current();
  expect(variables).not.toHaveProperty('LATE');
  expect(profile.problem).toEqual({ cause: 'syntax', file: file && join(sandbox.userHome, file) });
});

test("tcsh's .tcshrc and .login are read, and its .logout is not run", async () => {
  const { login, write, sandbox } = withProfile('', { SHELL: '/usr/bin/tcsh' });
  write('.tcshrc', 'setenv ORDER rc');
  write('.login', 'setenv ORDER "$ORDER login"; umask 077');
  write('.logout', `echo ran > ${sandbox.path('logout')}`);
  expect(await login.current()).toMatchObject({
    variables: { ORDER: 'rc login' },
    profile: { umask: '077', problem: null },
  });
  expect(sandbox.read('logout')).toBe('');
});

test("zsh's files are read from ZDOTDIR, and watched there", async () => {
  const { write, variables } = withProfile('', { SHELL: '/usr/bin/zsh' });
  write('.zshenv', 'export ZDOTDIR=~/.config/zsh');
  for (const value of ['first', 'second']) {
    write('.config/zsh/.zshrc', `export MINE=${value}`);
    expect(await variables()).toMatchObject({ MINE: value });
  }
});

test('a daemon that the profile starts neither delays the reading nor loses its output', async () => {
  const { variables, sandbox } = withProfile(
    '(until [ -e go ]; do sleep 0.05; done; echo out; echo err >&2; echo yes > lived) & export MINE=found',
  );
  expect(await variables()).toMatchObject({ MINE: 'found' });
  sandbox.write('go');
  await expect.poll(() => sandbox.read('lived')).toBe('yes\n');
});

test('with a shell that does not exist, the environment that Lull was started with is used', async () => {
  const { login } = withProfile('', { SHELL: '/no/such/shell', MINE: 'kept' });
  expect(await login.current()).toMatchObject({
    variables: { MINE: 'kept' },
    profile: { inUse: 'none', problem: { cause: 'ended' } },
  });
});
