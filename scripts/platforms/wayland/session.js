import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, mkdirSync, mkdtempSync, openSync, closeSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { isRoot } from '../../launcher/programs.js';

/** @import { ChildProcess } from 'node:child_process' */
/** @import { Command } from '../../launcher/programs.js' */

const NOBODY = 65_534;
const PATIENCE_MS = 60_000;

/**
 * Returns the first value of `read` that is not falsy.
 *
 * @template Value
 * @param {string} what Follows "Gave up waiting for".
 * @param {() => Value | Promise<Value>} read
 */
export async function waitFor(what, read, everyMs = 10) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(everyMs)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** @param {ChildProcess} child */
export async function end(child) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const exited = once(child, 'exit');
  // TERM first, so that an X server removes its socket from the folder that all of them share.
  child.kill();
  const impatience = setTimeout(() => child.kill('SIGKILL'), 2000);
  await exited.finally(() => clearTimeout(impatience));
}

/** One login of a made-up user: a home, a runtime folder and a bus, none of which lead to this machine's own. */
export class Session {
  // Not TMPDIR, which the compositor's user may be unable to enter.
  folder = mkdtempSync('/tmp/lull-desktop-');
  runtimeFolder = join(this.folder, 'run');
  /** What a service gets. */
  env = {
    PATH: '/usr/bin:/bin',
    HOME: this.folder,
    SHELL: '/bin/sh',
    LANG: 'C.UTF-8',
    LULL_HOME: join(this.folder, 'data'),
    XDG_RUNTIME_DIR: this.runtimeFolder,
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(this.folder, 'no-system-bus')}`,
  };
  busAddress = `unix:path=${join(this.runtimeFolder, 'bus')}`;
  /** @type {ChildProcess[]} */
  #children = [];

  async open() {
    chmodSync(this.folder, 0o755);
    mkdirSync(this.runtimeFolder, { mode: 0o700 });
    // With the stock configuration the bus would start the machine's own services on demand.
    const policy = '<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>';
    const config = `<busconfig><listen>${this.busAddress}</listen><policy context="default">${policy}</policy></busconfig>`;
    writeFileSync(join(this.folder, 'bus.conf'), config);
    await this.startUntilReady('bus', ['dbus-daemon', '--config-file=bus.conf', '--print-address']);
  }

  /**
   * Its errors go to a log of that name.
   *
   * @param {string} name
   * @param {Command} command
   * @param {{ env?: Record<string, string>, cwd?: string, unprivileged?: boolean }} [options]
   */
  start(name, [program, ...args], { env, cwd = this.folder, unprivileged = false } = {}) {
    const user = unprivileged && isRoot() ? { uid: NOBODY, gid: NOBODY } : undefined;
    if (user) chownSync(this.runtimeFolder, user.uid, user.gid);
    const log = openSync(join(this.folder, `${name}.log`), 'a');
    const child = spawn(program, args, {
      ...user,
      cwd,
      env: { ...this.env, ...env },
      stdio: ['pipe', 'pipe', log],
    });
    closeSync(log);
    child.on('error', (error) => console.error(`Could not run ${program}: ${error.message}`));
    child.stdin?.on('error', () => {});
    child.stdout?.resume();
    this.#children.push(child);
    const kill = () => child.kill();
    process.setMaxListeners(0).on('exit', kill);
    child.on('exit', () => process.off('exit', kill));
    return child;
  }

  /**
   * Also waits for its first output, which it returns.
   *
   * @param {Parameters<Session['start']>} args
   */
  async startUntilReady(...args) {
    const child = this.start(...args);
    let output = '';
    child.stdout?.once('data', (text) => (output = String(text)));
    await waitFor(`${args[0]} to start`, () => {
      if (child.exitCode !== null) throw new Error(`${args[0]} exited ${child.exitCode}.`);
      return output;
    });
    return { child, output };
  }

  /**
   * @param {Command} command
   * @param {Record<string, string>} [env]
   */
  async run([program, ...args], env) {
    const options = { cwd: this.folder, env: { ...this.env, ...env }, timeout: PATIENCE_MS };
    return (await promisify(execFile)(program, args, options)).stdout;
  }

  connectToBus() {
    // Set-up may have installed it only after this script began.
    /** @type {typeof import('dbus-native')} */
    const dbus = createRequire(import.meta.url)('dbus-native');
    const bus = dbus.createClient({ busAddress: this.busAddress });
    bus.connection.on('error', () => {});
    return bus;
  }

  async close() {
    for (const child of this.#children.toReversed()) await end(child);
  }
}
