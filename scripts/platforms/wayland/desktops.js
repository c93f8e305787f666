import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NEWER_SWAY, unpackNewerSway } from './newer-sway.js';
import { end, waitFor } from './session.js';

/** @import { ChildProcess } from 'node:child_process' */
/** @import { Command } from '../../launcher/programs.js' */
/** @import { Session } from './session.js' */

/**
 * @typedef {object} Desktop
 * @property {Record<string, string>} env What a program in it has, and a service has not.
 * @property {() => Promise<unknown>} input Resolves once the compositor has it.
 * @property {() => Promise<() => Promise<unknown>>} inhibit Resolves to what ends the inhibitor.
 * @property {() => Promise<unknown>} stop
 */

/**
 * @typedef {object} DesktopKind
 * @property {string[]} programs
 * @property {boolean} [hasXwayland] Whether XWayland is tried on it.
 * @property {string} source What the doctor must name.
 * @property {string} inhibitor What holds idleness off in the test.
 * @property {(cache: string) => (session: Session) => Promise<Desktop>} prepare
 */

/** @param {string} role */
const client = (role) =>
  /** @type {Command} */ (['/usr/bin/python3', fileURLToPath(new URL('client.py', import.meta.url)), role]);

/**
 * @param {Session} session
 * @param {string} role
 * @param {Record<string, string>} env
 */
async function showFilm(session, role, env) {
  const { child } = await session.startUntilReady('film', client(role), { env });
  return () => end(child);
}

/**
 * @param {Session} session
 * @param {string} socket
 * @param {() => ChildProcess} start
 */
async function startCompositor(session, socket, start) {
  const path = join(session.runtimeFolder, socket);
  rmSync(path, { force: true });
  const compositor = start();
  await waitFor('the compositor to start', () => {
    if (compositor.exitCode !== null) throw new Error(`The compositor exited ${compositor.exitCode}.`);
    return existsSync(path);
  });
  const env = {
    WAYLAND_DISPLAY: socket,
    XDG_SESSION_TYPE: 'wayland',
    DBUS_SESSION_BUS_ADDRESS: session.busAddress,
  };
  return { env, stop: () => end(compositor) };
}

/**
 * @param {Session} session
 * @param {Command} sway
 * @param {string} cwd
 * @returns {Promise<Desktop>}
 */
async function startSway(session, sway, cwd) {
  const config = join(session.folder, 'sway.conf');
  writeFileSync(config, 'xwayland disable\nswaybg_command -\n');
  await session.run(['chmod', 'a+r', config]);
  const headless = { WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman', WLR_LIBINPUT_NO_DEVICES: '1' };
  // sway 1.7 refuses to run as root.
  const { env, stop } = await startCompositor(session, 'wayland-1', () =>
    session.start('sway', [...sway, '--config', config], { env: headless, cwd, unprivileged: true }),
  );
  return {
    env,
    stop,
    input: () => session.run(['wtype', '-k', 'Shift_L'], env),
    inhibit: () => showFilm(session, 'film', env),
  };
}

/**
 * Stands in for gnome-session, with one program that inhibits idleness.
 *
 * @param {Session} session
 */
async function inhibitInGnome(session) {
  const [bus, name, path] = [session.connectToBus(), 'org.gnome.SessionManager', '/org/gnome/SessionManager'];
  bus.exportInterface(
    {
      IsInhibited: (/** @type {number} */ flags) => (flags & 8) !== 0,
      GetInhibitors: () => [`${path}/Inhibitor1`],
    },
    path,
    {
      name,
      methods: { IsInhibited: ['u', 'b', ['flags'], ['is']], GetInhibitors: ['', 'ao', [], ['paths']] },
    },
  );
  bus.exportInterface(
    { GetFlags: () => 8, GetAppId: () => 'film', GetReason: () => 'Playing' },
    `${path}/Inhibitor1`,
    {
      name: `${name}.Inhibitor`,
      methods: {
        GetFlags: ['', 'u', [], ['flags']],
        GetAppId: ['', 's', [], ['id']],
        GetReason: ['', 's', [], ['why']],
      },
    },
  );
  await bus.requestName(name, 0);
  return () => bus.close();
}

/**
 * @param {Session} session
 * @returns {Promise<Desktop>}
 */
async function startMutter(session) {
  const alone = {
    DBUS_SESSION_BUS_ADDRESS: session.busAddress,
    GSETTINGS_BACKEND: 'memory',
    NO_AT_BRIDGE: '1',
  };
  // mutter will not start without a system bus.
  const { env, stop } = await startCompositor(session, 'wayland-0', () =>
    session.start(
      'mutter',
      ['mutter', '--headless', '--wayland', '--no-x11', '--virtual-monitor', '1280x800'],
      {
        env: { ...alone, DBUS_SYSTEM_BUS_ADDRESS: session.busAddress },
      },
    ),
  );
  const [bus, destination] = [session.connectToBus(), 'org.gnome.Mutter.RemoteDesktop'];
  await waitFor("mutter's remote desktop", async () => bus.nameHasOwner(destination), 50);
  const remote = { destination, path: '/org/gnome/Mutter/RemoteDesktop', interface: destination };
  const path = String(await bus.invoke({ ...remote, member: 'CreateSession' }));
  const pointer = { destination, path, interface: `${destination}.Session` };
  await bus.invoke({ ...pointer, member: 'Start' });
  let step = 3;
  return {
    env,
    stop,
    input: async () =>
      bus.invoke({
        ...pointer,
        member: 'NotifyPointerMotionRelative',
        signature: 'dd',
        body: [(step = -step), 0],
      }),
    inhibit: () => inhibitInGnome(session),
  };
}

/**
 * @param {Session} session
 * @returns {Promise<Desktop>}
 */
async function startX11(session) {
  const [XAUTHORITY, cookie] = [join(session.folder, 'cookies'), randomBytes(16).toString('hex')];
  // The server takes every cookie in the file, whichever display it names.
  await session.run(['xauth', '-f', XAUTHORITY, 'add', ':0', '.', cookie]);
  const server = [
    '-displayfd',
    '1',
    '-auth',
    XAUTHORITY,
    '-screen',
    '0',
    '1280x800x24',
    '-s',
    '0',
    '-noreset',
  ];
  const { child, output } = await session.startUntilReady('xvfb', ['Xvfb', ...server]);
  const DISPLAY = `:${output.trim()}`;
  await session.run(['xauth', '-f', XAUTHORITY, 'add', DISPLAY, '.', cookie]);

  // Stands in for the user's systemd, to which a desktop hands its variables.
  const bus = session.connectToBus();
  bus.exportInterface(
    { Environment: [`DISPLAY=${DISPLAY}`, `XAUTHORITY=${XAUTHORITY}`] },
    '/org/freedesktop/systemd1',
    {
      name: 'org.freedesktop.systemd1.Manager',
      properties: { Environment: 'as' },
    },
  );
  await bus.requestName('org.freedesktop.systemd1', 0);
  const env = { DISPLAY, XAUTHORITY, XDG_SESSION_TYPE: 'x11', DBUS_SESSION_BUS_ADDRESS: session.busAddress };
  return {
    env,
    stop: () => Promise.all([bus.close(), end(child)]),
    input: () => session.run(['xdotool', 'key', 'shift'], env),
    inhibit: () => showFilm(session, 'x11-film', env),
  };
}

const WAYLAND_CLIENT = 'a Wayland client';

/** @type {Record<string, DesktopKind>} */
export const DESKTOPS = {
  mutter: {
    programs: ['mutter'],
    source: 'mutter',
    inhibitor: 'a mock of gnome-session',
    prepare: () => startMutter,
  },
  sway: {
    programs: ['sway', 'wtype', 'Xwayland'],
    hasXwayland: true,
    source: 'the Wayland compositor',
    inhibitor: WAYLAND_CLIENT,
    prepare: () => (session) => startSway(session, ['sway'], session.folder),
  },
  'newer-sway': {
    programs: ['sway', 'wtype', 'mmdebstrap'],
    source: 'ext-idle-notify-v1',
    inhibitor: WAYLAND_CLIENT,
    prepare(cache) {
      const root = unpackNewerSway(cache);
      return (session) => startSway(session, NEWER_SWAY, root);
    },
  },
  x11: {
    programs: ['Xvfb', 'xauth', 'xdotool'],
    source: 'the X server',
    inhibitor: 'an X client',
    prepare: () => startX11,
  },
};
