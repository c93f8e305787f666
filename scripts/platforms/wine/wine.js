import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { announce, SetupError } from '../../launcher/messages.js';
import { capture } from '../../launcher/programs.js';
import { unlessStamped } from '../../launcher/stamps.js';

const COPY_EVERY_MS = 200;
const SETUP_TIMEOUT_MS = 5 * 60_000;

/** What makes a new prefix a Windows 10 that can have hidden windows without a display. */
const SETUP = [
  ['wineboot', '--init'],
  ['winecfg', '-v', 'win10'],
  ['reg', 'add', String.raw`HKCU\Software\Wine\Drivers`, '/v', 'Graphics', '/d', 'null', '/f'],
];

/**
 * Wine shows the whole machine as drive Z.
 *
 * @param {string} path
 */
export function windowsPath(path) {
  return `Z:${path.replaceAll('/', '\\')}`;
}

/** A Wine prefix of its own, with no display and no D-Bus. */
export class Wine {
  #folder;
  #prefix;
  #env;

  /** @param {string} folder */
  constructor(folder) {
    this.#folder = folder;
    this.#prefix = join(folder, 'prefix');
    this.#env = {
      PATH: process.env.PATH,
      HOME: folder,
      // Wine converts file names by the locale.
      LANG: 'C.UTF-8',
      DBUS_SYSTEM_BUS_ADDRESS: 'disabled:',
      DBUS_SESSION_BUS_ADDRESS: 'disabled:',
      WINEPREFIX: this.#prefix,
      WINEDEBUG: '-all',
      // Or Wine would offer to download Mono and Gecko, and add entries to the desktop's menu.
      WINEDLLOVERRIDES: 'mscoree,mshtml=;winemenubuilder.exe=d',
    };
  }

  /**
   * Makes the prefix if needed, with the share \\server\share. Returns the path of Node on drive C, since Lull takes any
   * other drive for one that can hang.
   *
   * @param {string} node
   */
  prepare(node) {
    mkdirSync(this.#folder, { recursive: true });
    const { stdout: version } = capture(['wine', '--version'], { env: this.#env });
    const state = () => `${version} ${SETUP.join(' ')} ${existsSync(this.#prefix)}`;
    unlessStamped(`${this.#prefix}.stamp`, state, () => {
      announce(`Making a Wine prefix in ${this.#prefix}`);
      this.stop();
      rmSync(this.#prefix, { recursive: true, force: true });
      for (const args of SETUP) {
        // Wine's own services would hold a pipe open.
        const { ok } = capture(['wine', ...args], {
          env: this.#env,
          stdio: 'ignore',
          timeout: SETUP_TIMEOUT_MS,
        });
        if (!ok) throw new SetupError(`wine ${args.join(' ')} failed. Check that wine64 is installed.`);
      }
      // The server writes the registry as it ends.
      this.stop();
    });
    mkdirSync(join(this.#prefix, 'dosdevices/unc/server/share'), { recursive: true });
    const link = join(this.#prefix, 'drive_c/node');
    rmSync(link, { force: true });
    symlinkSync(dirname(node), link);
    return String.raw`C:\node\node.exe`;
  }

  /**
   * Runs a Windows program with its output shown, and returns whether it succeeded in time.
   *
   * @param {string[]} command
   * @param {{ env: NodeJS.ProcessEnv, timeoutMs: number }} options
   */
  async run(command, { env, timeoutMs }) {
    // Node for Windows throws when its output is a Unix pipe.
    const file = join(this.#folder, 'output');
    const [output, reader] = [openSync(file, 'w'), openSync(file, 'r')];
    const copy = () => {
      for (let bytes, count; (count = readSync(reader, (bytes = Buffer.alloc(65_536)))) > 0;)
        process.stdout.write(bytes.subarray(0, count));
    };
    const copying = setInterval(copy, COPY_EVERY_MS);
    try {
      const child = spawn('wine', command, {
        cwd: join(this.#prefix, 'drive_c'),
        env: { ...this.#env, ...env },
        stdio: ['ignore', output, output],
        timeout: timeoutMs,
        killSignal: 'SIGKILL',
      });
      const [code] = await once(child, 'exit');
      if (child.killed) console.error(`It did not end within ${timeoutMs / 1000} s.`);
      return code === 0;
    } finally {
      clearInterval(copying);
      copy();
      for (const fd of [output, reader]) closeSync(fd);
    }
  }

  /** Ends this prefix's server and its processes, and those of no other. */
  stop() {
    if (!existsSync(this.#prefix)) return;
    for (const flag of ['--kill', '--wait']) capture(['wineserver', flag], { env: this.#env });
  }
}
