import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MockCompositor, type CompositorOptions } from '../../../../test/compositor.ts';
import { MockDesktop } from '../../../../test/desktop-services.ts';
import { createTestClock } from '../../../timers/test-clock.ts';
import type { DesktopSample } from '../../base/hardware.ts';
import { busObject, socketsOf } from './bus.ts';
import { GNOME_SESSION } from './inhibitors.ts';
import { readMetered } from './metered.ts';
import { findDisplayPlaces } from './session.ts';
import { LinuxDesktopWatch } from './watch.ts';
import { findCookies } from './xauthority.ts';

const EXT = { globals: { ext_idle_notifier_v1: 1 } };
const STRANGER = (process.getuid?.() ?? 0) + 1;

async function setUp() {
  const desktop = await MockDesktop.start();
  const clock = createTestClock();
  const watch = new LinuxDesktopWatch(desktop.sandbox.env, clock);
  onTestFinished(() => watch.close());
  /** Reads five times a second for this long, and returns the last sample. */
  async function after(ms: number): Promise<DesktopSample> {
    for (let left = ms; ; left -= 200) {
      await watch.read();
      // The second reading shows that the compositor has the requests of the first.
      const sample = await watch.read();
      if (left <= 0) return sample;
      await clock.advance(200);
    }
  }
  const compositor = (options: CompositorOptions, name = 'wayland-0') =>
    MockCompositor.start(join(desktop.runtimeFolder, name), clock, options);
  return { desktop, clock, watch, after, compositor };
}

describe.each<[string, CompositorOptions]>([
  ['ext-idle-notify-v1', EXT],
  ['ext-idle-notify-v1', { ...EXT, silentUnderInhibitor: true }],
  ['org_kde_kwin_idle', { globals: { org_kde_kwin_idle: 1 }, silentUnderInhibitor: true }],
])('with %s, as in %j', (protocol, options) => {
  test('idle time counts from the last input, and no notification piles up', async () => {
    const { after, compositor } = await setUp();
    const wayland = await compositor(options);
    expect(await after(800)).toMatchObject({
      idleMs: 0,
      sources: { input: expect.stringContaining(protocol) },
    });
    expect(await after(7200)).toMatchObject({ type: 'read', idleMs: 8000, inhibitors: [] });
    expect(wayland.timers.size).toBeLessThanOrEqual(3);
    wayland.input();
    expect(await after(0)).toMatchObject({ idleMs: 0 });
    expect(await after(2000)).toMatchObject({ idleMs: 2000 });
  });

  test('an inhibitor that begins in a lull ends it, and its own time does not count', async () => {
    const { after, compositor } = await setUp();
    const wayland = await compositor(options);
    await after(3000);
    wayland.setInhibited(true);
    expect(await after(1800)).toMatchObject({ idleMs: 0 });
    expect(await after(3000)).toMatchObject({ idleMs: 0 });
    wayland.setInhibited(false);
    expect(await after(2000)).toMatchObject({ idleMs: 2000 });
  });
});

test('an old notification is not believed until a fresh one has fired', async () => {
  const { after, clock, compositor, watch } = await setUp();
  const wayland = await compositor({ ...EXT, silentUnderInhibitor: true });
  await after(2000);
  wayland.setInhibited(true);
  await clock.advance(8000);
  let sample: DesktopSample | undefined;
  void watch.read().then((answer) => (sample = answer));
  await expect.poll(() => clock.advance(100).then(() => sample)).toMatchObject({ idleMs: 0 });
});

test.each([
  [false, 3_602_000],
  [true, 0],
])(
  'between readings one slow notification keeps the idle time (then inhibited: %s)',
  async (isInhibited, idleMs) => {
    const { after, clock, compositor } = await setUp();
    const wayland = await compositor({ ...EXT, silentUnderInhibitor: true });
    await after(2000);
    await clock.advance(20_000);
    wayland.input();
    await expect.poll(() => [...wayland.timers].map(({ timeoutMs }) => timeoutMs)).toEqual([60_000]);
    await clock.advance(3_600_000);
    if (isInhibited) wayland.setInhibited(true);
    expect(await after(2000)).toMatchObject({ idleMs });
    if (isInhibited) wayland.setInhibited(false);
    expect(await after(2000)).toMatchObject({ idleMs: idleMs + 2000 });
  },
);

test.each([false, true])(
  'version 2 tells an inhibitor from input (silent: %s)',
  async (silentUnderInhibitor) => {
    const { after, compositor } = await setUp();
    const wayland = await compositor({ globals: { ext_idle_notifier_v1: 2 }, silentUnderInhibitor });
    expect(await after(3000)).toMatchObject({ idleMs: 3000, inhibitors: [] });
    wayland.setInhibited(true);
    expect(await after(2000)).toMatchObject({ idleMs: 5000, inhibitors: [{ who: null, why: null }] });
    wayland.setInhibited(false);
    expect(await after(1200)).toMatchObject({ idleMs: 6200, inhibitors: [] });
    wayland.input();
    expect(await after(0)).toMatchObject({ idleMs: 0 });
  },
);

test('a service follows a login, a restart of the compositor and a logout', async () => {
  const { desktop, after, compositor } = await setUp();
  const logind = await desktop.logind();
  await logind.logIn({ Class: 'greeter', uid: STRANGER });
  await logind.logIn({ Type: 'tty' });
  expect(await after(0)).toEqual({ type: 'no-session' });

  const login = await logind.logIn();
  expect(await after(2000)).toMatchObject({
    type: 'unreadable',
    problem: expect.stringContaining('cannot find'),
  });
  const first = await compositor(EXT);
  expect(await after(4000)).toMatchObject({ type: 'read', idleMs: expect.toSatisfy((ms) => ms >= 2000) });

  first.stop();
  await expect.poll(() => after(0)).toMatchObject({ type: 'unreadable' });
  const second = await compositor(EXT, 'wayland-1');
  expect(await after(2000)).toMatchObject({ type: 'read', idleMs: expect.toSatisfy((ms) => ms <= 2000) });

  second.stop();
  login.State = 'closing';
  await expect.poll(() => after(2000)).toEqual({ type: 'no-session' });
});

test("an engine with no variables finds the display through logind and the user's systemd", async () => {
  const { desktop, clock, after } = await setUp();
  const socket = join(desktop.sandbox.root, 'elsewhere');
  await MockCompositor.start(socket, clock, EXT);
  await Promise.all([desktop.logind(), desktop.userManager(() => ['A=b=c', `WAYLAND_DISPLAY=${socket}`])]);
  delete desktop.sandbox.env.XDG_RUNTIME_DIR;
  expect(await after(2000)).toMatchObject({ type: 'read', idleMs: 2000 });
});

test('what an earlier login left behind is no session', async () => {
  const { desktop, after } = await setUp();
  writeFileSync(join(desktop.runtimeFolder, 'wayland-0'), '');
  await desktop.userManager(() => ['WAYLAND_DISPLAY=wayland-7']);
  expect(await after(0)).toEqual({ type: 'no-session' });
});

test('a compositor that reports no idle time is unreadable, and a nested one cannot speak for it', async () => {
  const { desktop, after, compositor } = await setUp();
  await Promise.all([compositor({ globals: {} }), compositor(EXT, 'wayland-1')]);
  expect(await after(2000)).toMatchObject({
    type: 'unreadable',
    problem: expect.stringContaining('idle time'),
  });
  await desktop.mutter(() => 1234);
  expect(await after(2000)).toMatchObject({ type: 'read', idleMs: 1234 });
});

test('a socket that does not speak Wayland is unreadable', async () => {
  const { desktop, after } = await setUp();
  const server = createServer((socket) => socket.on('error', () => {}).end(Buffer.alloc(64)));
  server.listen(join(desktop.runtimeFolder, 'wayland-0'));
  onTestFinished(() => void server.close());
  expect(await after(0)).toMatchObject({ type: 'unreadable' });
});

test("another user's desktop in front is never a lull, unless it is locked", async () => {
  const { desktop, after } = await setUp();
  const logind = await desktop.logind();
  const stranger = await logind.logIn({ uid: STRANGER });
  expect(await after(0)).toMatchObject({ type: 'unreadable', locked: false });
  await Promise.all([logind.logIn({ Active: false, LockedHint: true }), desktop.mutter(() => 9000)]);
  expect(await after(2000)).toMatchObject({ type: 'unreadable', locked: false });
  stranger.LockedHint = true;
  expect(await after(0)).toMatchObject({ type: 'read', locked: true });
});

test("the lock is logind's hint or any screen saver's word, and one that refuses is no source", async () => {
  const { desktop, after } = await setUp();
  await desktop.mutter(() => 0);
  expect(await after(0)).toMatchObject({
    locked: false,
    inhibitors: null,
    sources: { lock: null, inhibitors: null },
  });

  let isActive = false;
  const login = await (await desktop.logind()).logIn();
  await desktop.service().offer(busObject('org.freedesktop.ScreenSaver'), {});
  await desktop.service().offer(busObject('org.gnome.ScreenSaver'), { GetActive: ['', 'b', () => isActive] });
  expect(await after(2000)).toMatchObject({
    locked: false,
    sources: { lock: 'logind and org.gnome.ScreenSaver' },
  });
  login.LockedHint = true;
  expect(await after(0)).toMatchObject({ locked: true });
  [login.LockedHint, isActive] = [false, true];
  expect(await after(0)).toMatchObject({ locked: true });
});

test("of logind's inhibitors only other programs' idle ones count", async () => {
  const { desktop, after } = await setUp();
  const [{ inhibitors }] = await Promise.all([desktop.logind(), desktop.mutter(() => 0)]);
  inhibitors.push(['sleep', 'music', '', 'block'], ['idle', 'Lull', 'Jobs are running', 'block']);
  expect(await after(0)).toMatchObject({ inhibitors: [], sources: { inhibitors: 'logind' } });
  inhibitors.push(['sleep:idle', 'mpv', '', 'block', process.pid]);
  expect(await after(0)).toMatchObject({ inhibitors: [{ who: 'mpv', why: null }] });
});

test("of GNOME's inhibitors only idle ones count", async () => {
  const { desktop, after } = await setUp();
  await desktop.mutter(() => 0);
  const flags = { Lull: 4, totem: 4 };
  const gnome = await desktop.service().offer(GNOME_SESSION, {
    IsInhibited: ['u', 'b', (asked: number) => Object.values(flags).some((flag) => flag & asked)],
    GetInhibitors: ['', 'ao', () => Object.keys(flags).map((who) => `/${who}`)],
  });
  for (const who of ['Lull', 'totem'] as const)
    await gnome.offer(
      busObject(GNOME_SESSION.name, { path: `/${who}`, interface: `${GNOME_SESSION.name}.Inhibitor` }),
      {
        GetFlags: ['', 'u', () => flags[who]],
        GetAppId: ['', 's', () => who],
        GetReason: ['', 's', () => 'Playing'],
      },
    );
  expect(await after(0)).toMatchObject({ inhibitors: [] });
  flags.totem = 12;
  expect(await after(0)).toMatchObject({ inhibitors: [{ who: 'totem', why: 'Playing' }] });
});

test.each(['a(ss)', 'a{ss}', 'a(ssssu)'])(
  "KDE's inhibitors count as %s, but not its copy of Lull's",
  async (type) => {
    const { desktop, after, compositor } = await setUp();
    await compositor(EXT);
    const held = [['Lull', 'Jobs are running']];
    await desktop.service().offer(
      busObject('org.kde.Solid.PowerManagement.PolicyAgent'),
      {
        HasInhibition: ['u', 'b', (policy: number) => policy === 4],
        ...(type !== 'a(ssssu)' && { ListInhibitions: ['', type, () => held] }),
      },
      type === 'a(ssssu)'
        ? { ActiveInhibitions: [type, () => held.map((pair) => ['idle', ...pair, 'block', 3])] }
        : {},
    );
    expect(await after(0)).toMatchObject({
      inhibitors: [],
      sources: { inhibitors: expect.stringContaining('KDE') },
    });
    held.push(['Firefox', 'video-playing']);
    expect(await after(0)).toMatchObject({ inhibitors: [{ who: 'Firefox', why: 'video-playing' }] });
  },
);

test('whether the network is metered is unknown unless NetworkManager knows or guesses', async () => {
  const desktop = await MockDesktop.start();
  expect(await readMetered(desktop.sandbox.env)).toBeNull();
  let value = 0;
  await desktop
    .service('system')
    .offer(busObject('org.freedesktop.NetworkManager'), {}, { Metered: ['u', () => value] });
  const answers = [];
  for (; value <= 5; value += 1) answers.push(await readMetered(desktop.sandbox.env));
  expect(answers).toEqual([null, true, false, true, false, null]);
});

test.each([
  ['unix:path=/a%20b,guid=1', ['/a b']],
  ['tcp:host=example.org,port=1;unix:guid=1,abstract=/x', ['\0/x']],
  ['unixexec:path=/bin/false', []],
  ['unix:path=/100%', ['/100%']],
  ['disabled:', []],
])('the bus address %s has the sockets %j', (address, sockets) => {
  expect(socketsOf(address)).toEqual(sockets);
});

test.each([
  [':1.0', ['1']],
  ['unix:2', ['2']],
  ['localhost:10.0', []],
  [':../x', []],
])('DISPLAY=%s gives the local displays %j', async (DISPLAY, numbers) => {
  expect((await findDisplayPlaces({ DISPLAY }, undefined, null, [])).x11Numbers).toEqual(numbers);
});

test('an Xauthority file gives the cookies of a local display, wherever it is cut off', () => {
  const entry = (family: number, ...fields: string[]): Buffer =>
    Buffer.concat([
      Buffer.of(family >> 8, family),
      ...fields.map((text) => Buffer.from(`\0${String.fromCharCode(text.length)}${text}`)),
    ]);
  const file = Buffer.concat([
    entry(256, 'old-name', '1', 'MIT-MAGIC-COOKIE-1', 'mine'),
    entry(256, 'old-name', '2', 'MIT-MAGIC-COOKIE-1', 'other display'),
    entry(0, 'host', '1', 'MIT-MAGIC-COOKIE-1', 'other machine'),
    entry(65_535, '', '', 'MIT-MAGIC-COOKIE-1', 'any'),
  ]);
  expect(findCookies(file, '1')).toEqual(['mine', 'any']);
  for (let length = 0; length < file.length; length += 1)
    expect([[], ['mine']]).toContainEqual(findCookies(file.subarray(0, length), '1'));
});
