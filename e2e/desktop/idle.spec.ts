import type { Job } from '../../core/src/contract/index.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { expect, isAlive, test, until } from '../support/app.ts';
import { Bus } from '../support/bus.ts';
import { startPowerManager } from '../support/desktop-services.ts';
import { createFiles } from '../support/files.ts';
import { isStopped } from '../support/processes.ts';
import { whilePresent } from '../support/mouse.ts';

// A shell and a child of it, which both last until the file `go` exists. The child blocks on a pipe, since a
// process that is forking cannot be seen as stopped.
const HOLD = `mkfifo gate.$$; cat gate.$$ & echo $$ $! > pids; (${until('go')}; : > gate.$$) & wait`;

const lines = (text: string): string[] => text.split('\n').filter(Boolean);

async function heldProcesses(sandbox: Sandbox): Promise<number[]> {
  await expect.poll(() => sandbox.read('pids'), { timeout: 120_000 }).toMatch(/\n$/);
  return sandbox.read('pids').trim().split(' ').map(Number);
}

test.beforeEach(({ sandbox }) => sandbox.json('queue', 'set', 'idle', '--idle-after', '2s'));

test('a batch of 1,000 files starts when the user is idle, pauses at input, and resumes when they are idle again', async ({
  launch,
  sandbox,
}) => {
  test.setTimeout(600_000);
  const files = createFiles(sandbox.path('files'), 1000);
  const command = `echo {} >> seen; if [ "$(wc -l < seen)" -eq 100 ]; then ${HOLD}; fi`;
  const { page } = await launch();
  await whilePresent(async () => {
    await sandbox.json(
      'each',
      'files',
      '--name',
      'sums',
      '--queue',
      'idle',
      '--cwd',
      sandbox.work,
      '--',
      command,
    );
    await expect(page.getByRole('contentinfo')).toContainText('Waiting for a lull');
    expect(sandbox.read('seen')).toBe('');
  });

  const pids = await heldProcesses(sandbox);
  await whilePresent(async () => {
    await expect.poll(() => pids.map(isStopped)).toEqual([true, true]);
    sandbox.write('go');
    await expect(page.getByRole('contentinfo')).toContainText('Waiting for a lull');
    expect(await sandbox.json('batch', 'list')).toMatchObject([{ total: 1000, counts: { succeeded: 99 } }]);
    expect(pids.map(isStopped)).toEqual([true, true]);
  });

  await expect
    .poll(() => lines(sandbox.read('seen')).length, { timeout: 400_000 })
    .toBeGreaterThanOrEqual(1000);
  await expect
    .poll(() => sandbox.json('batch', 'list'))
    .toMatchObject([{ state: 'finished', total: 1000, counts: { succeeded: 1000 } }]);
  expect(lines(sandbox.read('seen')).toSorted()).toEqual(files);
  const jobs: Job[] = await sandbox.json('jobs', '--batch', 'sums', '--all');
  expect(jobs.map(({ attempts }) => attempts)).toEqual(files.map(() => 1));
});

test('if the app is killed while a job is paused, the job resumes, and its result is collected', async ({
  launch,
  sandbox,
}) => {
  const app = await launch();
  await sandbox.json('add', '--queue', 'idle', '--', HOLD);
  const pids = await heldProcesses(sandbox);
  await whilePresent(async () => {
    await expect.poll(() => pids.map(isStopped)).toEqual([true, true]);
    await app.kill();
    await expect.poll(() => sandbox.processes().filter(({ pid }) => isStopped(pid))).toEqual([]);
  });

  sandbox.write('go');
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  await launch();
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded', attempts: 1 }]);
});

test('if the app and its keeper are killed while a job is paused, no process stays stopped', async ({
  launch,
  sandbox,
}) => {
  const app = await launch();
  await sandbox.json('add', '--queue', 'idle', '--', HOLD);
  const pids = await heldProcesses(sandbox);
  await whilePresent(async () => {
    await expect.poll(() => pids.map(isStopped)).toEqual([true, true]);
    const victims = [app.pid, ...sandbox.keepers()];
    // Both are stopped first, so that neither can react to the other's exit.
    for (const pid of victims) process.kill(pid, 'SIGSTOP');
    for (const pid of victims) process.kill(pid, 'SIGKILL');
    await expect.poll(() => victims.filter(isAlive)).toEqual([]);
    await expect.poll(() => sandbox.processes().filter(({ pid }) => isStopped(pid))).toEqual([]);

    await launch();
    await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  });

  sandbox.write('go');
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded' }]);
});

test('the maximum wait runs work for a user who is never away', async ({ launch, sandbox }) => {
  await sandbox.json('queue', 'set', 'idle', '--idle-after', '1h', '--max-wait', '2s');
  await launch();
  await whilePresent(async () => {
    await sandbox.json('add', '--queue', 'idle', '--', 'true');
    expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded' }]);
  });
});

test('a queue that keeps the machine awake does so only while work runs', async ({ launch, sandbox }) => {
  const holds = await startPowerManager(await Bus.start(sandbox, 'session'));
  await sandbox.json('queue', 'set', 'idle', '--keep-awake');
  await launch();
  await sandbox.json('add', '--queue', 'idle', '--', until('go'));
  await expect.poll(holds).toBe(1);
  expect(await sandbox.json('status')).toMatchObject({ activity: { keepingAwake: true } });

  sandbox.write('go');
  await expect.poll(holds).toBe(0);
});

test('an app that is attached to the service pauses idle work at input, and names its sources', async ({
  launch,
  sandbox,
}) => {
  const { DISPLAY = '', XAUTHORITY = '' } = process.env;
  Object.assign(sandbox.env, { DISPLAY, XAUTHORITY });
  await sandbox.serve();
  const { page } = await launch('System');
  const sources = page.getByRole('region', { name: 'Sources of readings' });
  await expect(sources).toContainText("InputFrom the X server's screen saver extension");
  await expect(sources).toContainText('Screen lockCannot be read');
  await sandbox.json('add', '--queue', 'idle', '--', HOLD);
  const pids = await heldProcesses(sandbox);
  await whilePresent(() => expect.poll(() => pids.map(isStopped)).toEqual([true, true]));
});

test('the console says so when the machine cannot be kept awake', async ({ launch, sandbox }) => {
  await sandbox.json('queue', 'set', 'default', '--keep-awake');
  const { page } = await launch('System');
  await sandbox.json('add', '--', until('go'));
  await expect(page.getByRole('contentinfo')).toContainText('The machine may still sleep');
  const readings = page.getByRole('region', { name: 'Idle time and power' });
  await expect(readings).toContainText('Lull cannot keep the machine awake');
  sandbox.write('go');
  await expect(readings).toContainText('The machine may sleep');
});
