import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../launcher/checkout.js';
import { isRoot } from '../../launcher/programs.js';
import { waitFor } from './session.js';

/** @import { Desktop } from './desktops.js' */
/** @import { Session } from './session.js' */

const CLI = join(ROOT, 'scripts/lull.js');

/** @param {string} path */
const readOrNothing = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

/** An idle job that says when it started, and then only waits. */
export class Job {
  #file;

  /**
   * @param {number} id
   * @param {string} file
   */
  constructor(id, file) {
    this.id = id;
    this.#file = file;
  }

  /** Null until it has. */
  get started() {
    const [, pid, at] = /^(\d+) (\d+)\n/.exec(readOrNothing(this.#file)) ?? [];
    return pid ? { pid: Number(pid), at: Number(at) } : null;
  }

  get isPaused() {
    return /\) T /.test(readFileSync(`/proc/${this.started?.pid}/stat`, 'utf8'));
  }
}

/** The built checkout, in a session. */
export class Lull {
  #session;
  #programs;
  #jobs = 0;

  /**
   * @param {Session} session
   * @param {{ node: string, electron: string }} programs
   */
  constructor(session, programs) {
    this.#session = session;
    this.#programs = programs;
  }

  /** @param {string[]} args */
  async call(...args) {
    return JSON.parse(await this.#session.run([this.#programs.node, CLI, '--json', ...args]));
  }

  /**
   * What the doctor says of idleness.
   *
   * @param {Record<string, string>} [env]
   */
  async checkIdleness(env) {
    /** @type {{ checks: { name: string, message: string }[] }} */
    const { checks } = JSON.parse(
      await this.#session.run([this.#programs.node, CLI, '--json', 'doctor'], env),
    );
    return checks.find(({ name }) => name === 'idle')?.message ?? '';
  }

  /** With no display and no bus in its environment. */
  async startService() {
    await this.#session.startUntilReady('serve', [this.#programs.node, CLI, 'serve']);
  }

  /**
   * @param {Desktop} desktop
   * @param {{ hidden: boolean }} options
   */
  async startApp({ env }, { hidden }) {
    const flags = [
      `--ozone-platform=${env.XDG_SESSION_TYPE}`,
      '--disable-gpu',
      ...(isRoot() ? ['--no-sandbox'] : []),
    ];
    if (hidden) this.#session.start('app', [this.#programs.electron, ROOT, ...flags, '--hidden'], { env });
    // The app prints a line when its window has loaded.
    else await this.#session.startUntilReady('app', [this.#programs.electron, ROOT, ...flags], { env });
    await waitFor('the engine', () => existsSync(join(this.#session.env.LULL_HOME, 'engine.sock')));
  }

  async addJob() {
    const name = `job-${(this.#jobs += 1)}`;
    const { id } = await this.call(
      'add',
      '--queue',
      'idle',
      '--',
      `echo $$ $(date +%s%3N) > ${name}; exec sleep 600`,
    );
    return new Job(id, join(this.#session.folder, name));
  }

  /** Ends its jobs too, so that its keeper goes. */
  async stop() {
    await this.call('stop', '--interrupt').catch(() => {});
  }
}
