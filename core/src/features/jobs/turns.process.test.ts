import { once } from 'node:events';
import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { isStopped, startWithSensors, type HostedWithSensors } from '../../../test/idle.ts';
import { startRemoteHost } from '../../../test/remote.ts';
import { isAlive, until, type Sandbox } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { DAY, MINUTE, SECOND } from '../../contract/index.ts';

/** Its shell forks nothing while it waits, so it is either running or stopped. */
const LONG = 'echo >> runs; echo $$ > pid; exec sleep 600';

async function pidIn(sandbox: Sandbox): Promise<number> {
  await expect.poll(() => sandbox.read('pid')).toMatch(/\n$/);
  return Number(sandbox.read('pid'));
}

async function startLong(rig: HostedWithSensors, options = {}): Promise<number> {
  await rig.add(LONG, options);
  await rig.eventually(() => rig.sandbox.read('pid')).toMatch(/\n$/);
  return pidIn(rig.sandbox);
}

const ONE = { ids: [1] };

test('the commands say what they did and what a job still waits for, and it all outlasts the engine', async () => {
  const sandbox = createSandbox();
  const say = async (...words: string[]): Promise<string> => (await sandbox.lull(...words)).stdout;
  await say('queue', 'set', 'one', '--concurrency', '1');
  const add = (name: string, ...flags: string[]): Promise<string> =>
    say('add', '--queue', 'one', ...flags, '--', `echo ${name} >> order`);
  expect(await add('held', '--paused')).toBe('Added job 1 to queue "one". It waits for you to resume it.\n');
  await add('old');
  await add('young', '--priority', 'low');
  await say('add', '--queue', 'idle', '--needs', 'path:drive', '--in', '1d', '--', 'true');
  expect(await say('job', 'front', '3')).toMatch(/^Moved job 3 to the front of queue "one"\./);
  expect(await sandbox.lull('job', 'start', '4')).toMatchObject({
    stdout: expect.stringMatching(/^Job 4 still waits for .*drive.*, and starts then\.\n$/),
    stderr: expect.stringContaining('No engine is running'),
  });
  expect(await say('jobs')).toMatch(/3 +pending .*At the front, waiting for .*\n.*\n +1 +paused /);

  await sandbox.serve();
  await say('wait', '2', '3');
  expect(sandbox.read('order')).toBe('young\nold\n');
  expect(await sandbox.json('show', '4')).toMatchObject({
    state: 'pending',
    forced: true,
    waitReason: 'need',
  });
  sandbox.write('drive');
  expect((await sandbox.lull('wait', '4')).code).toBe(0);
  expect(await sandbox.lull('job', 'resume', '1', '2')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Job 2 cannot be resumed: it has finished (succeeded).'),
  });
  expect(await say('job', 'resume', '1')).toBe('Resumed job 1.\n');
  expect((await sandbox.lull('wait', '1')).code).toBe(0);
});

test('a paused command keeps its lock, and the pause counts towards neither its timeout nor its time', async () => {
  const { add, call, sandbox, finished } = await startHosted();
  await add(LONG, { lock: ['repo'], timeoutMs: 5 * SECOND });
  const pid = await pidIn(sandbox);
  await call('jobs.pause', ONE);
  await expect.poll(() => isStopped(pid)).toBe(true);
  const second = await add('true', { lock: ['repo'] });
  expect(await call('jobs.start', { ids: [second] })).toMatchObject([
    { state: 'pending', waitReason: 'lock' },
  ]);
  // The keeper has its own clock.
  await finished(await add('sleep 6'));
  const paused = await call('jobs.get', { id: 1 });
  expect(paused).toMatchObject({ state: 'running', paused: true, pauseReason: 'job-paused', activeAt: null });
  expect(paused.activeMs).toBeLessThan(5 * SECOND);
  await call('jobs.cancel', ONE);
  expect(await finished(1)).toMatchObject({ state: 'cancelled', pausedByUser: false });
  expect([isAlive(pid), (await finished(second)).state]).toEqual([false, 'succeeded']);
});

test('a command stays stopped while no engine runs, and is resumed through the next', async () => {
  const sandbox = createSandbox();
  const engine = await sandbox.serve();
  sandbox.write('in/a.txt', 'a');
  await sandbox.lull('each', 'in', '--name', 'files', '--', `${LONG} # {}`);
  const pid = await pidIn(sandbox);
  expect((await sandbox.lull('job', 'pause', '1')).stdout).toBe(
    'Paused job 1. It keeps its slot and its locks.\n',
  );
  await expect.poll(() => isStopped(pid)).toBe(true);
  engine.kill('SIGKILL');
  await once(engine, 'exit');

  expect(await sandbox.json('show', '1')).toMatchObject({ state: 'running', paused: true });
  expect((await sandbox.lull('status')).stdout).toMatch(/^Jobs +1 paused$/m);
  expect(await sandbox.json('batch', 'show', 'files')).toMatchObject({ pausedFiles: 1 });
  expect((await sandbox.lull('job', 'resume', '1')).stderr).toContain('no engine here looks after its run');
  expect(isStopped(pid)).toBe(true);
  await sandbox.serve();
  expect(await sandbox.json('show', '1')).toMatchObject({ paused: true, pauseReason: 'job-paused' });
  expect(isStopped(pid)).toBe(true);
  await sandbox.lull('job', 'resume', '1');
  await expect.poll(() => isStopped(pid)).toBe(false);
  expect(sandbox.read('runs')).toBe('\n');
});

test('a paused run that is lost with its keeper goes back to its queue, still paused', async () => {
  const { add, call, sandbox } = await startHosted();
  await add(LONG);
  const pid = await pidIn(sandbox);
  await call('jobs.pause', ONE);
  for (const keeper of sandbox.keepers()) process.kill(keeper, 'SIGKILL');
  await expect
    .poll(() => call('jobs.get', { id: 1 }))
    .toMatchObject({ state: 'pending', waitReason: 'job-paused' });
  expect(isAlive(pid)).toBe(false);
  await call('jobs.resume', ONE);
  await expect.poll(() => sandbox.read('runs')).toBe('\n\n');
});

test('a wait, a drain and a stop that waits each name the paused job, and end once it is resumed', async () => {
  const { add, call, sandbox } = await startHosted();
  await call('queues.set', { name: 'one', when: 'manual', concurrency: 1 });
  await add(`echo $$ > pid; ${until('go')}`, { queue: 'one' });
  await add('true', { queue: 'one' });
  await call('jobs.start', ONE);
  await pidIn(sandbox);
  await call('jobs.pause', ONE);
  sandbox.write('go');
  expect((await call('activity', {})).text).toBe('1 job paused by hand');
  const later = await add('true', { after: [1] });
  const exits = [];
  for (const words of [['wait', '1'], ['wait', String(later)], ['drain'], ['stop', '--wait']]) {
    const command = sandbox.spawn(...words);
    exits.push(once(command, 'exit'));
    let said = '';
    command.stderr.on('data', (text) => (said += String(text)));
    await expect.poll(() => said).toMatch(/Job 1 .*resume|resume job 1/);
  }
  expect((await sandbox.lull('job', 'resume', '1')).code).toBe(0);
  // The second waits for a job that the stopping engine no longer starts.
  await Promise.all(exits.toSpliced(1, 1));
  expect(await sandbox.json('show', '1')).toMatchObject({ state: 'succeeded' });
});

test("a resume ends only the user's pause, and a need that returns only its own", async () => {
  const rig = await startWithSensors();
  const { call, eventually, readings } = rig;
  const pid = await startLong(rig, { while: ['ac'] });
  const job = (): Promise<unknown> => call('jobs.get', { id: 1 });
  readings.power = 'battery';
  await eventually(job).toMatchObject({ pauseReason: 'need' });
  await call('jobs.pause', ONE);
  expect(await call('jobs.resume', ONE)).toMatchObject([
    { changed: true, paused: true, pauseReason: 'need' },
  ]);
  await call('jobs.pause', ONE);
  readings.power = 'mains';
  await rig.clock.advance(10 * MINUTE);
  expect([await job(), isStopped(pid)]).toMatchObject([{ pauseReason: 'job-paused' }, true]);
  await call('jobs.resume', ONE);
  await eventually(() => isStopped(pid)).toBe(false);
});

test('a start by hand runs idle work while the user is there and Lull is paused, and continues a run that gave way', async () => {
  const rig = await startWithSensors();
  const { call, eventually, readings, clock } = rig;
  await call('queues.set', { name: 'idle', idleAfterMs: MINUTE, onReturn: 'pause' });
  await clock.advance(MINUTE);
  const pid = await startLong(rig, { queue: 'idle' });
  readings.inputAt = clock.now();
  await eventually(() => isStopped(pid)).toBe(true);
  await rig.sandbox.lull('pause');
  await rig.add(until('go'), { queue: 'idle' });
  await call('jobs.start', { ids: [1, 2] });
  await clock.advance(10 * SECOND);
  for (const id of [1, 2])
    expect(await call('jobs.get', { id })).toMatchObject({ state: 'running', paused: false, forced: true });
  await eventually(() => isStopped(pid)).toBe(false);
});

test('the marks outlast an edit and a rename of the schedule, and a start waits for a paused batch', async () => {
  const sandbox = createSandbox();
  await sandbox.lull('schedule', 'add', 'nightly', '0 3 * * *', '--', 'echo old');
  await sandbox.lull('schedule', 'run', 'nightly');
  await sandbox.lull('job', 'pause', '1');
  await sandbox.lull('job', 'front', '1');
  await sandbox.lull('schedule', 'edit', 'nightly', '--', 'echo new');
  await sandbox.lull('schedule', 'rename', 'nightly', 'daily');
  expect(await sandbox.json('show', '1')).toMatchObject({
    schedule: 'daily',
    payload: { command: 'echo new' },
    pausedByUser: true,
    atFront: true,
  });

  sandbox.write('in/a.txt', 'a');
  await sandbox.lull('each', 'in', '--name', 'files', '--queue', 'idle', '--', 'cat {}');
  await sandbox.lull('batch', 'pause', 'files');
  await sandbox.serve();
  expect((await sandbox.lull('job', 'start', '2')).stdout).toBe(
    'Job 2 still waits for its batch to be resumed, and starts then.\n',
  );
  await sandbox.lull('batch', 'resume', 'files');
  expect((await sandbox.lull('wait', '2')).code).toBe(0);
});

test.each(['waiting', 'running'])('a schedule whose %s job is left paused becomes overdue', async (state) => {
  const { call, clock, sandbox, eventually } = await startWithSensors();
  const queue = state === 'waiting' ? 'idle' : 'default';
  await sandbox.lull('schedule', 'add', 'yearly', '0 3 1 1 *', '--queue', queue, '--', LONG);
  await call('schedules.run', { name: 'yearly' });
  if (state === 'running') await eventually(() => sandbox.read('pid')).toMatch(/\n$/);
  await call('jobs.pause', ONE);
  const schedule = (): Promise<unknown> => call('schedules.get', { name: 'yearly' });
  const waiting = { jobId: 1, waitingFor: 'you to resume it' };
  clock.jump(3 * DAY - MINUTE);
  expect(await schedule()).toMatchObject({ overdue: false, waiting });
  clock.jump(2 * MINUTE);
  expect(await schedule()).toMatchObject({ overdue: true, waiting });
});

test('on a remote queue a pause takes a job back, a start hands it over, and a run on a worker is refused', async () => {
  const { send, call, job, addWorker, pid } = await startRemoteHost();
  await send(LONG);
  await expect.poll(() => job(1)).toMatchObject({ state: 'running', waitReason: 'worker' });
  await call('jobs.pause', ONE);
  await expect.poll(() => job(1)).toMatchObject({ state: 'pending', waitReason: 'job-paused', attempts: 0 });
  await call('queues.pause', { name: 'away' });
  await call('jobs.start', ONE);
  await addWorker('one');
  await pid();
  await expect.poll(() => job(1)).toMatchObject({ worker: 'one', attempts: 1 });
  await expect(call('jobs.pause', ONE)).rejects.toThrow(
    'it is running on one, and a worker cannot stop a run',
  );
});

test('a batch names its paused file only when that is all that it waits for', async () => {
  const { call, sandbox, finished } = await startHosted();
  for (const name of ['a', 'b']) sandbox.write(`in/${name}.txt`, name);
  await call('queues.set', { name: 'held', when: 'manual' });
  await sandbox.lull('each', 'in', '--name', 'files', '--queue', 'held', '--', 'cat {}');
  await call('jobs.pause', ONE);
  expect(await call('batches.get', { name: 'files' })).toMatchObject({ waitReason: 'drain' });
  await call('jobs.start', { ids: [2] });
  await finished(2);
  expect(await call('batches.get', { name: 'files' })).toMatchObject({ waitingFor: 'you to resume job 1' });
});

test('a restore does not start a job that was started by hand before the backup', async () => {
  const sandbox = createSandbox();
  await sandbox.lull('add', '--', 'true');
  await sandbox.lull('job', 'start', '1');
  const { file } = await sandbox.json('backup');
  await sandbox.json('restore', file);
  expect(await sandbox.json('show', '1')).toMatchObject({
    forced: false,
    atFront: true,
    waitReason: 'queue-paused',
  });
});
