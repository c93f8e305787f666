import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { connectToEngine } from './engine.js';
import { asRoot, checkEqual, inLogin, LULL, waitFor } from './system.js';

const HOME = '/home/user/service';

/**
 * A shell line that waits for a file.
 *
 * @param {string} name
 */
export const until = (name) => `until [ -e ${name} ]; do sleep 2; done`;

/** @param {string} home */
export async function openEngine(home) {
  const call = await connectToEngine(home);
  await call('settings.set', { keepBackups: 0 });
  await call('queues.set', { name: 'default', concurrency: 8 });
  await call('queues.set', { name: 'idle', concurrency: 4, onReturn: 'finish' });

  /**
   * @param {number} id
   * @returns {Promise<any>}
   */
  const ended = (id) =>
    waitFor(`the end of job ${id}`, async () => {
      const job = await call('jobs.get', { id });
      return job.finishedAt !== null && job;
    });

  /**
   * Adds a job, which starts at once also in the idle queue.
   *
   * @param {{ queue?: string } & Record<string, unknown>} job
   * @returns {Promise<number>}
   */
  async function add(job) {
    const { id } = await call('jobs.add', job);
    if (job.queue === 'idle') await call('drains.start', { queue: 'idle' });
    return id;
  }

  /** @param {Parameters<typeof add>[0]} job */
  const run = async (job) => ended(await add(job));
  /** @returns {Promise<number>} */
  const readPid = async () => (await call('status', {})).engine.pid;
  return { call, add, ended, run, readPid };
}

/** Boots the rest of the system, and connects to the user's service, which it installs the first time. */
export async function openService() {
  asRoot('systemctl start multi-user.target');
  if (existsSync('/home/user/.config/systemd/user/lull.service'))
    asRoot('loginctl enable-linger user && systemctl start user@1000');
  else {
    const install = inLogin(`${LULL} --json --home ${HOME} service install`);
    const { started, warnings } = JSON.parse(execFileSync('runuser', install, { encoding: 'utf8' }));
    checkEqual(
      'The install waits for a slow engine, and turns on lingering',
      [started, warnings],
      [true, []],
    );
  }
  return openEngine(HOME);
}
