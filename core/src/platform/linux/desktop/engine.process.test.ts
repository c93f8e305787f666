import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MockCompositor } from '../../../../test/compositor.ts';
import { MockDesktop } from '../../../../test/desktop-services.ts';
import { isStopped } from '../../../../test/idle.ts';
import { until, type Sandbox } from '../../../../test/sandbox.ts';
import { HOUR, type Check } from '../../../contract/index.ts';
import { createTestClock } from '../../../timers/test-clock.ts';
import { GNOME_SESSION } from './inhibitors.ts';
import { LinuxDesktopWatch } from './watch.ts';

/** Stands in for systemd-inhibit and polkit. A lock is a file such as `sleep-block`, and `deny-sleep-block` refuses it. */
function installInhibit(sandbox: Sandbox): (lock: string) => boolean {
  const script = [
    '#!/bin/sh',
    `cd '${sandbox.work}'; lock=\${1#*=}-\${2#*=}`,
    '[ -e deny-$lock ] && { echo "Failed to inhibit: Access denied" >&2; exit 1; }',
    'echo > $lock.$$; cat; rm $lock.$$',
  ];
  sandbox.write('bin/systemd-inhibit', script.join('\n'), 0o755);
  sandbox.env.PATH = `${sandbox.path('bin')}:${sandbox.env.PATH}`;
  return (lock) => sandbox.processes().some(({ pid }) => sandbox.read(`${lock}.${pid}`) !== '');
}

async function check(sandbox: Sandbox, name: Check['name']): Promise<Check> {
  return (await sandbox.json('doctor')).checks.find((each: Check) => each.name === name);
}

const activity = async (sandbox: Sandbox) => (await sandbox.json('status')).activity;

test('a service hears of a sleep before it lets the machine go, and a lull from before it is over', async () => {
  const desktop = await MockDesktop.start();
  const { sandbox } = desktop;
  const isHeld = installInhibit(sandbox);
  const [logind] = await Promise.all([desktop.logind(), desktop.mutter(() => HOUR)]);
  const engine = await sandbox.serve();
  await expect.poll(() => isHeld('sleep-delay')).toBe(true);
  expect((await check(sandbox, 'power')).message).toContain('Sleep is announced by logind.');
  await sandbox.json('add', '--queue', 'idle', '--', 'echo $$ > pid; exec sleep 600');
  await expect.poll(() => sandbox.read('pid')).toMatch(/\n/);

  logind.announce('suspend');
  await expect.poll(() => isHeld('sleep-delay')).toBe(false);
  await expect.poll(() => isStopped(Number(sandbox.read('pid')))).toBe(true);
  logind.announce('resume');
  await expect.poll(() => isHeld('sleep-delay')).toBe(true);
  await expect
    .poll(() => sandbox.json('recoveries'))
    .toContainEqual(expect.objectContaining({ cause: 'wake' }));
  expect((await activity(sandbox)).text).toMatch(/^Waiting for a lull: [45] min to go/);

  engine.kill('SIGKILL');
  await expect.poll(() => isHeld('sleep-delay')).toBe(false);
});

test('with a session that cannot be read, work waits and the doctor says why, with or without an engine', async () => {
  const desktop = await MockDesktop.start();
  const { sandbox } = desktop;
  installInhibit(sandbox);
  const login = await (await desktop.logind()).logIn();
  const unknown = { status: 'warning', message: expect.stringContaining('cannot find its display') };
  expect(await check(sandbox, 'idle')).toMatchObject(unknown);
  await sandbox.serve();
  await sandbox.json('add', '--queue', 'idle', '--', 'true');
  await expect.poll(() => activity(sandbox)).toMatchObject({ type: 'unknown', idle: { source: 'unknown' } });
  expect(await check(sandbox, 'idle')).toMatchObject(unknown);

  await desktop.mutter(() => 0);
  await expect
    .poll(async () => (await check(sandbox, 'idle')).message)
    .toBe("Input comes from mutter's idle monitor. The lock comes from logind. Inhibitors come from logind.");
  login.LockedHint = true;
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded' }]);
});

test('keep-awake takes what polkit allows, and says what it refuses', async () => {
  const { sandbox } = await MockDesktop.start();
  const isHeld = installInhibit(sandbox);
  await sandbox.json('queue', 'set', 'default', '--keep-awake');
  await sandbox.serve();
  async function whileRunning(expected: object, lock?: string): Promise<void> {
    const { id } = await sandbox.json('add', '--', until('go'));
    await expect.poll(() => activity(sandbox)).toMatchObject(expected);
    if (lock) expect(isHeld(lock)).toBe(true);
    else expect((await sandbox.lull('status')).stdout).toContain('Lull cannot keep the machine awake');
    sandbox.write('go');
    await sandbox.json('wait', String(id));
    await expect.poll(() => activity(sandbox)).toMatchObject({ keepingAwake: false, keepAwakeRefusal: null });
    await expect.poll(() => ['sleep-block', 'idle-block'].filter(isHeld)).toEqual([]);
    rmSync(sandbox.path('go'));
  }

  await whileRunning({ keepingAwake: true, keepAwakeRefusal: null }, 'sleep-block');
  expect(await check(sandbox, 'awake')).toMatchObject({ status: 'ok' });
  sandbox.write('deny-sleep-block');
  await whileRunning(
    { keepingAwake: true, keepAwakeRefusal: expect.stringContaining('idle action') },
    'idle-block',
  );
  sandbox.write('deny-idle-block');
  await whileRunning({ keepingAwake: false, keepAwakeRefusal: expect.stringContaining('Access denied') });
  expect(await check(sandbox, 'awake')).toMatchObject({ status: 'warning' });
});

test('a service that polkit refuses asks GNOME, for sleep alone', async () => {
  const desktop = await MockDesktop.start();
  const { sandbox } = desktop;
  installInhibit(sandbox);
  sandbox.write('deny-sleep-block');
  const flags = new Map<number, number>();
  await desktop.service().offer(GNOME_SESSION, {
    Inhibit: ['susu', 'u', (_who, _window, _why, asked: number) => (flags.set(7, asked), 7)],
    Uninhibit: ['u', '', (cookie: number) => void flags.delete(cookie)],
  });
  await sandbox.json('queue', 'set', 'default', '--keep-awake');
  await sandbox.serve();
  await sandbox.json('add', '--', until('go'));
  await expect.poll(() => activity(sandbox)).toMatchObject({ keepingAwake: true, keepAwakeRefusal: null });
  expect([...flags.values()]).toEqual([4]);
  sandbox.write('go');
  await expect.poll(() => flags.size).toBe(0);
});

test('a job that inhibits idleness does not pause itself', async () => {
  const desktop = await MockDesktop.start();
  const { sandbox } = desktop;
  installInhibit(sandbox);
  const [logind] = await Promise.all([desktop.logind(), desktop.mutter(() => HOUR)]);
  await sandbox.serve();
  await sandbox.json('add', '--queue', 'idle', '--', 'echo $$ > pid; exec sleep 600');
  await expect.poll(() => sandbox.read('pid')).toMatch(/\n/);
  logind.inhibitors.push(
    ['idle', 'restic', '', 'block', Number(sandbox.read('pid'))],
    ['idle', 'mpv', '', 'block'],
  );
  await expect
    .poll(async () => (await activity(sandbox)).idle.inhibitors)
    .toEqual([{ who: 'mpv', why: null }]);
});

test('an X server is read only with its cookie, and neither in a Wayland session nor as the login screen', async () => {
  const desktop = await MockDesktop.start();
  const { sandbox } = desktop;
  const xauth = (display: string) =>
    once(spawn('xauth', ['-f', sandbox.path('cookies'), 'add', display, '.', 'ab'.repeat(16)]), 'exit');
  await xauth(':0');
  const server = spawn('Xvfb', ['-displayfd', '1', '-auth', sandbox.path('cookies'), '-noreset']);
  onTestFinished(() => void server.kill());
  const Display = `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
  await xauth(Display);
  const logind = await desktop.logind();
  const login = await logind.logIn({ Type: 'x11', Display });
  const readWith = async (env: object) => {
    const watch = new LinuxDesktopWatch({ ...sandbox.env, ...env }, createTestClock());
    return watch.read().finally(() => watch.close());
  };

  expect(await readWith({})).toMatchObject({
    type: 'unreadable',
    problem: expect.stringContaining('not let Lull'),
  });
  const XAUTHORITY = sandbox.path('cookies');
  expect(await readWith({ XAUTHORITY })).toMatchObject({ type: 'read', inhibitors: [] });
  login.Type = 'wayland';
  expect(await readWith({ XAUTHORITY })).toMatchObject({ type: 'unreadable' });

  login.State = 'closing';
  await logind.logIn({ Class: 'greeter', Type: 'x11', uid: login.uid + 1 });
  expect(await readWith({ DISPLAY: Display })).toEqual({ type: 'no-session' });

  // A compositor in a window of a desktop that startx began.
  await MockCompositor.start(join(desktop.runtimeFolder, 'wayland-1'), createTestClock(), {
    globals: { ext_idle_notifier_v1: 1 },
  });
  expect(await readWith({ DISPLAY: Display, XAUTHORITY })).toMatchObject({
    sources: { input: expect.stringMatching(/Wayland.* and the X server/) },
  });
});
