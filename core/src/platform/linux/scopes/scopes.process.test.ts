import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { isAlive, until } from '../../../../test/sandbox.ts';
import { createSandbox } from '../../../../test/world.ts';
import { spawnWithNode } from '../../base/node-spawn.ts';
import type { ProcessStart, StartProcess } from '../../base/process-start.ts';
import type { ContainerRequest } from '../../base/run-container.ts';
import { platform } from '../../current.ts';
import { findProcess } from '../processes.ts';
import { Scopes } from './scopes.ts';

// The real manager is tested in the virtual machine. Here a script stands in for it, and plain folders for cgroups.
const GIVES_SCOPE = `for word; do
  shift
  case $word in
    --unit=*) unit=\${word#*=} ;;
    --slice=*) scope=$WORK/\${word#*=}/$unit; mkdir -p $scope ;;
    --property=MemoryMax=*) echo \${word##*=} > $scope/memory.max; echo > $scope/memory.events ;;
    --) echo $$ > $WORK/holder; echo $$ > $scope/cgroup.procs; exec "$@" ;;
  esac
done`;
const SCOPE = 'app.slice/lull-run-1.scope';
const LIMITS = { memoryBytes: 1e9, cpuPercent: 50 };

const startProcess: StartProcess = (start) =>
  platform.startProcess?.(start) ?? spawnWithNode(start, platform);

function createWorld(manager: string, timeoutMs = 60_000) {
  const sandbox = createSandbox();
  const { work } = sandbox;
  sandbox.write('bin/systemd-run', `#!/bin/sh\necho "$@" >> $WORK/asked\n${manager}\n`, 0o755);
  sandbox.write('bin/systemctl', `#!/bin/sh\necho "$@" >> $WORK/told; cat $WORK/state\n`, 0o755);
  const scopes = new Scopes({
    env: { ...sandbox.env, PATH: `${work}/bin:/usr/bin:/bin`, WORK: work },
    startProcess,
    findProcess,
    folders: { manager: work, keeper: `${work}/keeper.scope` },
    timeoutMs,
  });
  async function prepare(request: Partial<ContainerRequest>) {
    const basics = { marker: 'LULL_RUN=1', description: 'A job', lowPriority: false };
    const container = scopes.create({ ...basics, ...request });
    if (!container) throw new Error('There is no container.');
    await container.prepare?.(new AbortController().signal);
    return container;
  }
  const shell = (line: string): ProcessStart => ({
    program: 'sh',
    args: ['-c', line],
    cwd: work,
    env: sandbox.env,
    isShell: true,
  });
  return { sandbox, scopes, prepare, shell };
}

async function finish(start: StartProcess, what: ProcessStart) {
  const { streams, exit } = await start(what);
  const [{ code, signal }, ...output] = await Promise.all([exit, ...streams.map((stream) => text(stream))]);
  return { code, signal, output: output.join('') };
}

test('a limited command is in its scope before it runs, and the scope is held until its release', async () => {
  const { sandbox, prepare, shell } = createWorld(GIVES_SCOPE);
  const container = await prepare(LIMITS);
  const { code } = await finish(container.start, shell(`[ $(cat ${SCOPE}/cgroup.procs) = $$ ]`));
  expect(code).toBe(0);
  expect(sandbox.read('asked')).toMatch(/--collect .*Before=keeper.scope .*MemorySwapMax=0 .*CPUQuota=50% /);
  // This manager, like one with no cpu controller, has ignored the quota.
  expect(container.enforcement()).toEqual({ memory: true, cpu: false });
  const holder = Number(sandbox.read('holder'));
  expect(isAlive(holder)).toBe(true);
  container.release();
  await expect.poll(() => isAlive(holder)).toBe(false);
});

test.each([
  ['variables', 'env', []],
  ['arguments', 'printf', ['[%s]', '', '${V0}', "a 'b' \\ $HOME", '-i', 'A=1']],
  ['name, umask, folder and descriptors', 'sh', ['-c', 'echo $0; umask; pwd; ls /proc/$$/fd; exit 127']],
  ['signal', 'sh', ['-c', 'grep ^Sig[IB] /proc/self/status; kill -s USR1 $$']],
  ['program with an equals sign', './a=b', ['x']],
])('a scope changes nothing of the %s of a command', async (_, program, args) => {
  const { sandbox, prepare, shell } = createWorld(GIVES_SCOPE);
  sandbox.write('a=b', 'echo "$0 $1"', 0o755);
  const odd = { 'a.b': 'two\nlines', '-u': '', SHLVL: '7', IFS: 'x', PS1: '# "${V1}\\_', OLDPWD: '/gone' };
  const start = { ...shell(''), program, args, env: { ...odd, ...sandbox.env }, umask: 0o057 };
  const container = await prepare(LIMITS);
  const plain = await finish(startProcess, start);
  expect(plain.output).not.toBe('');
  expect(await finish(container.start, start)).toEqual(plain);
  container.release();
});

test.each([
  ['refuses', 'exit 1', 60_000, 2],
  ['hangs', 'exec sleep 600', 1000, 1],
])('a job runs once, with no limit in force, if the manager %s', async (_, manager, timeoutMs, questions) => {
  const { sandbox, prepare, shell } = createWorld(manager, timeoutMs);
  for (const name of ['first', 'second']) {
    const container = await prepare(LIMITS);
    await finish(container.start, shell(`echo ${name} >> runs`));
    expect(container.enforcement()).toEqual({ memory: false, cpu: false });
    container.release();
  }
  expect(sandbox.read('runs')).toBe('first\nsecond\n');
  expect(sandbox.read('asked').trim().split('\n')).toHaveLength(questions);
  await expect.poll(() => sandbox.processes()).toEqual([]);
});

test('a plain command starts without the manager, and is moved to a scope if it lasts', async () => {
  const { sandbox, prepare, shell } = createWorld(GIVES_SCOPE);
  const container = await prepare({});
  const { pid, exit } = await container.start(shell(until('go')));
  expect(sandbox.read('asked')).toBe('');
  sandbox.write('keeper.scope/cgroup.procs', `${process.pid}\n${pid}\n`);
  await expect.poll(() => sandbox.read(`${SCOPE}/cgroup.procs`)).toBe(String(pid));
  sandbox.write('go');
  await exit;
  container.release();
});

test('idle work is in a slice of the least weight', async () => {
  const { sandbox, prepare } = createWorld(GIVES_SCOPE);
  const container = await prepare({ lowPriority: true });
  expect(sandbox.read('asked')).toContain('--slice=lull_idle.slice');
  await expect
    .poll(() => sandbox.read('told'))
    .toContain('set-property --runtime lull_idle.slice CPUWeight=1');
  container.release();
});

test("a kill at the limit ends the whole run, and one for the machine's memory is told apart", async () => {
  const { sandbox, scopes, prepare, shell } = createWorld(GIVES_SCOPE);
  const container = await prepare(LIMITS);
  const { pid, exit } = await container.start(shell('echo yes > started; exec sleep 600'));
  await expect.poll(() => sandbox.read('started')).not.toBe('');
  sandbox.write(`${SCOPE}/cgroup.procs`, `${sandbox.read('holder')}${pid}\n`);
  expect(scopes.find('LULL_RUN=1')?.listMembers()).toEqual([pid]);

  sandbox.write(`${SCOPE}/memory.events`, 'oom 0\noom_kill 1\n');
  expect([
    await container.hitMemoryLimit(),
    await container.readSystemKill?.({ code: 1, signal: null }),
  ]).toEqual([false, 'out-of-memory']);
  sandbox.write(`${SCOPE}/memory.events`, 'oom 1\noom_kill 2\n');
  expect([(await exit).signal, await container.hitMemoryLimit()]).toEqual(['SIGKILL', true]);
  container.release();
});

test.each([
  [true, 'whole-run'],
  [false, null],
])('a command that is killed together with its scope (%s) is told apart: %s', async (withScope, kill) => {
  const { sandbox, prepare, shell } = createWorld(GIVES_SCOPE);
  const container = await prepare(LIMITS);
  const { exit } = await container.start(
    shell(`kill -s KILL ${withScope ? sandbox.read('holder').trim() : ''} $$`),
  );
  expect(await container.readSystemKill?.(await exit)).toBe(kill);
  container.release();
});

test.each([
  ['deactivating', [7]],
  ['active', []],
])("while the keeper's scope is %s, the processes that have had their TERM are %j", (state, pids) => {
  const { sandbox, scopes } = createWorld(GIVES_SCOPE);
  sandbox.write('state', state);
  sandbox.write('keeper.scope/cgroup.procs', '7\n');
  expect(scopes.listTerminated()).toEqual(pids);
});

test('with no manager there are no scopes', () => {
  const scopes = new Scopes({ env: createSandbox().env, startProcess, findProcess });
  const request = { marker: 'A=1', description: '', lowPriority: true };
  expect([scopes.create(request), scopes.find('A=1'), scopes.forKeeper('k', ['node', []])]).toEqual([
    null,
    null,
    null,
  ]);
  expect(scopes.readEnforcement()).toEqual({ memory: false, cpu: false });
});
