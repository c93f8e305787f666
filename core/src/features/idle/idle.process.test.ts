import { expect, test } from 'vitest';
import { isStopped, startWithSensors, type HostedWithSensors } from '../../../test/idle.ts';
import { isAlive, until } from '../../../test/sandbox.ts';
import { HOUR, MINUTE, type QueueSettings } from '../../contract/index.ts';

const JOB = `echo run >> runs; sleep 600 & echo $! > child; ${until('go')}; kill $!`;

/** Starts a job of the idle queue in a lull, with a second job pending behind it. */
async function inLull(settings: QueueSettings = {}): Promise<HostedWithSensors & { child: number }> {
  const rig = await startWithSensors();
  await rig.call('queues.set', { name: 'idle', ...settings });
  await rig.add(JOB, { queue: 'idle' });
  await rig.add('true', { queue: 'idle' });
  rig.readings.inputAt -= HOUR;
  await rig.eventually(() => rig.sandbox.read('child')).not.toBe('');
  return { ...rig, child: Number(rig.sandbox.read('child')) };
}

test('idle work starts after 5 min without input and not before, and runs at low priority', async () => {
  const { add, call, clock, finished, output } = await startWithSensors();
  const id = await add('nice & wait', { queue: 'idle' });
  await clock.advance(2 * MINUTE + 5000);
  expect(await call('activity', {})).toMatchObject({
    type: 'waiting',
    text: 'Waiting for a lull: 3 min to go',
  });
  await clock.advance(3 * MINUTE - 5001);
  expect(await call('jobs.get', { id })).toMatchObject({
    state: 'pending',
    waitingFor: expect.stringMatching(/^a lull: \d s to go$/),
  });
  await clock.advance(201);
  await finished(id);
  expect(await output(id)).toBe('19\n');
});

test('a locked screen is a lull at once, and when idle time is unknown Lull says so and waits', async () => {
  const { add, call, clock, readings, finished } = await startWithSensors();
  readings.source = 'unknown';
  const id = await add('true', { queue: 'idle' });
  await clock.advance(10 * MINUTE);
  expect(await call('activity', {})).toMatchObject({
    type: 'unknown',
    text: expect.stringContaining('cannot tell'),
  });
  Object.assign(readings, { source: 'input', inputAt: clock.now(), locked: true });
  await clock.advance(2000);
  expect((await finished(id)).state).toBe('succeeded');
});

test('no sensor is read while no idle job is ready and the week is not recorded', async () => {
  const { add, run, call, clock, readings } = await startWithSensors();
  await call('settings.set', { recordWeek: false });
  await call('queues.set', { name: 'idle', onAc: true });
  await add('true', { queue: 'idle', delayMs: 10 * MINUTE });
  await run('true');
  await clock.advance(10 * MINUTE - 1);
  expect(readings.probes).toBe(0);
  await clock.advance(1);
  expect(readings.probes).toBeGreaterThan(0);
});

test("when the user returns, claims stop and the job's processes are paused until the next lull, at no cost in attempts", async () => {
  const { call, clock, readings, child, sandbox, finished, eventually } = await inLull();
  readings.inputAt = clock.now();
  await clock.advance(200);
  await expect.poll(() => isStopped(child)).toBe(true);
  expect((await call('activity', {})).yielded).toEqual([{ queue: 'idle', jobs: 1 }]);
  await call('queues.set', { name: 'idle', concurrency: 2 });
  await clock.advance(MINUTE);
  expect((await call('jobs.list', {})).items).toMatchObject([
    { state: 'pending' },
    { state: 'running', paused: true },
  ]);
  // The test's clock has run on for a minute, and the job's time has not.
  await expect.poll(() => call('jobs.get', { id: 1 })).toMatchObject({ activeAt: null });
  expect((await call('jobs.get', { id: 1 })).activeMs).toBeLessThan(MINUTE);

  await call('queues.set', { name: 'idle', concurrency: 1 });
  sandbox.write('go');
  await clock.advance(4 * MINUTE + 200);
  expect((await finished(1)).journal.map(({ event }) => event)).toEqual([
    'added',
    'started',
    'paused',
    'continued',
    'succeeded',
  ]);
  expect(sandbox.read('runs')).toBe('run\n');
  await eventually(
    async () => (await call('timeline', { pastMs: HOUR, futureMs: 0 })).idleDrains,
  ).toMatchObject([
    { cause: 'lull', stopped: 'returned', completed: 0, yielded: 1 },
    { cause: 'lull', stopped: 'drained', completed: 2, yielded: 0 },
  ]);
});

test('with on-return finish the job finishes, and the next waits', async () => {
  const { call, clock, readings, sandbox, finished } = await inLull({ onReturn: 'finish' });
  readings.inputAt = clock.now();
  await clock.advance(1000);
  sandbox.write('go');
  expect((await finished(1)).state).toBe('succeeded');
  expect((await call('jobs.get', { id: 2 })).state).toBe('pending');
});

test('with on-return interrupt the job is ended, and its attempt refunded', async () => {
  const { call, clock, readings, child } = await inLull({ onReturn: 'interrupt' });
  readings.inputAt = clock.now();
  await clock.advance(200);
  await expect.poll(() => call('jobs.get', { id: 1 })).toMatchObject({ state: 'pending', attempts: 0 });
  expect(isAlive(child)).toBe(false);
});

test('a job that is being ended for its timeout is not said to be paused when the user returns', async () => {
  const { add, call, clock, readings, sandbox, eventually } = await startWithSensors();
  readings.inputAt -= HOUR;
  await add(`trap : TERM; ${until('go')}`, { queue: 'idle', timeoutMs: 2000, killAfterMs: HOUR });
  const job = () => call('jobs.get', { id: 1 });
  await eventually(job).toMatchObject({ stoppingFor: 'It timed out' });
  readings.inputAt = clock.now();
  await clock.advance(1000);
  const stopping = await job();
  sandbox.write('go');
  expect(stopping).toMatchObject({ paused: false, journal: [{ event: 'added' }, { event: 'started' }] });
});

test.each(['quit', 'keeper killed', 'cancel', 'drain', 'queue set to always'])(
  'after %s, no paused process stays stopped',
  async (event) => {
    const { call, clock, readings, child, host, sandbox, eventually } = await inLull();
    readings.inputAt = clock.now();
    await eventually(() => isStopped(child)).toBe(true);
    if (event === 'quit') await host.stop('leave');
    if (event === 'keeper killed') {
      for (const keeper of sandbox.keepers()) process.kill(keeper, 'SIGKILL');
      await host.stop('leave');
    }
    if (event === 'cancel') await call('jobs.cancel', { ids: [1] });
    if (event === 'drain') await call('drains.start', { maxJobs: 1 });
    if (event === 'queue set to always') await call('queues.set', { name: 'idle', when: 'always' });
    await eventually(() => isAlive(child) && isStopped(child)).toBe(false);
  },
);

test('a drain runs idle jobs at once and to the end, even while the machine is in use and on battery', async () => {
  const { add, call, clock, readings, sandbox, finished } = await startWithSensors();
  readings.power = 'battery';
  await call('queues.set', { name: 'idle', onAc: true });
  const id = await add(JOB, { queue: 'idle' });
  await call('drains.start', {});
  await clock.advance(1000);
  sandbox.write('go');
  expect((await finished(id)).journal.map(({ event }) => event)).toEqual(['added', 'started', 'succeeded']);
});

test('when the user is never away long enough, only the jobs that reached the maximum wait run', async () => {
  const { add, call, clock, readings, finished } = await startWithSensors();
  await call('queues.set', { name: 'idle', maxWaitMs: 10 * MINUTE });
  await add('exit 3', { queue: 'idle', warnExit: [3] });
  for (let minute = 1; minute <= 10; minute += 1) {
    expect((await call('jobs.get', { id: 1 })).state).toBe('pending');
    if (minute === 5) await add('true', { queue: 'idle' });
    readings.inputAt = clock.now();
    await clock.advance(MINUTE);
  }
  await clock.advance(2000);
  expect((await finished(1)).state).toBe('succeeded');
  expect((await call('jobs.get', { id: 2 })).state).toBe('pending');
  expect((await call('idleDrains.list', {})).items).toMatchObject([
    { cause: 'max-wait', completed: 1, warned: 1, skipped: 0 },
  ]);
});

test.each(['default', 'idle'])(
  'on battery, a job in queue %s says that it waits for power, and starts on mains',
  async (queue) => {
    const { add, call, clock, readings, finished } = await startWithSensors();
    readings.power = 'battery';
    await call('queues.set', { name: queue, onAc: true, maxWaitMs: MINUTE });
    const id = await add('true', { queue });
    await clock.advance(10 * MINUTE);
    expect((await call('jobs.get', { id })).waitingFor).toBe('mains power');
    readings.power = 'mains';
    await clock.advance(2000);
    expect((await finished(id)).state).toBe('succeeded');
  },
);

test('a schedule on an idle queue fires at 02:00, runs in the next lull, and adds no second job meanwhile', async () => {
  const { call, clock, readings, finished } = await startWithSensors(Date.parse('2027-03-02T01:59:00Z'));
  await call('schedules.add', {
    name: 's',
    cron: '0,2 2 * * *',
    tz: 'UTC',
    job: { command: 'true', queue: 'idle' },
  });
  await clock.advance(4 * MINUTE);
  expect(await call('schedules.get', { name: 's' })).toMatchObject({
    fired: 1,
    missed: 1,
    recent: [{ state: 'pending' }],
  });
  readings.locked = true;
  await clock.advance(2000);
  expect(await finished(1)).toMatchObject({ state: 'succeeded', scheduledFor: '2027-03-02T02:00:00.000Z' });
});

test('a global pause stops every queue for its duration, and pauses running idle jobs', async () => {
  const { add, call, clock, child, finished, eventually } = await inLull();
  await call('activity.pause', { forMs: 10 * MINUTE });
  const pausedAt = clock.now();
  const id = await add('true');
  await eventually(() => isStopped(child)).toBe(true);
  await clock.advance(pausedAt + 10 * MINUTE - 1 - clock.now());
  expect((await call('jobs.get', { id })).waitingFor).toMatch(/^the pause to end at \d\d:\d\d$/);
  await clock.advance(1);
  expect((await finished(id)).state).toBe('succeeded');
  await eventually(() => isStopped(child)).toBe(false);
});

test('keep-awake is shown, and is released by a pause, by the end of the work and by a stop', async () => {
  const { add, call, clock, readings, host, sandbox, eventually } = await inLull({ keepAwake: true });
  await eventually(() => call('activity', {})).toMatchObject({ keepingAwake: true });
  readings.inputAt = clock.now();
  await eventually(() => readings.holds).toBe(0);
  readings.locked = true;
  await eventually(() => readings.holds).toBe(1);
  sandbox.write('go');
  await eventually(() => readings.holds).toBe(0);
  await add(until('never'), { queue: 'idle' });
  await eventually(() => readings.holds).toBe(1);
  await host.stop('leave');
  expect(readings.holds).toBe(0);
});

test('a job that starts just before a six-hour sleep does not time out and does not run twice', async () => {
  const { add, call, clock, host, sandbox, finished } = await startWithSensors();
  const id = await add(JOB, { timeoutMs: 5 * MINUTE });
  await expect.poll(() => sandbox.read('runs')).toBe('run\n');
  clock.jump(6 * HOUR);
  host.notePowerEvent('resume');
  await clock.advance(1000);
  expect((await call('recoveries.list', {})).items[0]).toMatchObject({ cause: 'wake', reclaimed: 0 });
  sandbox.write('go');
  expect(await finished(id)).toMatchObject({ state: 'succeeded', attempts: 1 });
});
