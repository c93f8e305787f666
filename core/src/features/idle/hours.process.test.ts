import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { isStopped, startWithSensors } from '../../../test/idle.ts';
import { startRemoteHost } from '../../../test/remote.ts';
import { until } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { HOUR, MINUTE, SECOND, type QueueSettings } from '../../contract/index.ts';

// The test clock starts on a Tuesday, at 09:00 UTC.
beforeEach(() => void vi.stubEnv('TZ', 'UTC'));
afterEach(() => void vi.unstubAllEnvs());

const JOB = `echo run >> runs; sleep 600 & echo $! > pid; ${until('go')}; kill $!`;

async function startQueue(settings: QueueSettings) {
  const rig = await startWithSensors();
  await rig.call('queues.set', { name: 'night', ...settings });
  rig.readings.inputAt -= HOUR;
  const job = (id = 1) => rig.call('jobs.get', { id });
  const queue = async () => (await rig.call('queues.list', {})).find(({ name }) => name === 'night');
  return { ...rig, job, queue };
}

/** A job that is running, a minute before its hours close. */
async function nearClosing(settings: QueueSettings = {}) {
  const rig = await startQueue({ hours: ['08:00-09:01', '09:05-10:00'], ...settings });
  await rig.add(JOB, { queue: 'night' });
  await rig.eventually(() => rig.sandbox.read('pid'), 10).not.toBe('');
  const advanceTo = (time: string) => rig.clock.advance(Date.parse(`2027-03-02T${time}Z`) - rig.clock.now());
  return { ...rig, advanceTo, pid: Number(rig.sandbox.read('pid')) };
}

test.each(['always', 'idle'] as const)(
  'an %s queue waits for its hours, says when they open, and reads no sensor meanwhile',
  async (when) => {
    const { add, call, clock, job, queue, readings, finished } = await startQueue({
      when,
      onAc: true,
      hours: ['10:00-11:00'],
    });
    await call('settings.set', { recordWeek: false });
    await add('true', { queue: 'night' });
    await clock.advance(SECOND);
    const timer = async () => (await call('timers.list', {})).find(({ label }) => label === 'idle');
    const before = await timer();
    await clock.advance(HOUR - SECOND - 1);

    const words = 'the hours of "night" to open at 10:00';
    expect(await job()).toMatchObject({ state: 'pending', waitReason: 'hours', waitingFor: words });
    expect(await call('activity', {})).toMatchObject({ type: 'waiting', text: `Waiting for ${words}` });
    expect(await queue()).toMatchObject({
      waitingFor: words,
      hoursOpenAt: '2027-03-02T10:00:00.000Z',
      hoursCloseAt: '2027-03-02T11:00:00.000Z',
    });
    const { hours = [], hoursOpenAt, hoursCloseAt } = (await queue()) ?? {};
    expect(await call('queues.previewHours', { hours })).toMatchObject({ hoursOpenAt, hoursCloseAt });
    expect([readings.probes, (await timer())?.counts.runs]).toEqual([0, before?.counts.runs ?? NaN]);

    await clock.advance(1);
    expect(await finished(1)).toMatchObject({ state: 'succeeded', startedAt: '2027-03-02T10:00:00.000Z' });
    expect(await queue()).toMatchObject({ hoursOpenAt: null });
  },
);

test.each([
  ['Wed 08:00-09:00', 'on Wednesday at 08:00'],
  ['Tue 08:00-09:00', 'on 2027-03-09 at 08:00'],
])('the hours %s are said to open %s', async (hours, words) => {
  const { add, job } = await startQueue({ hours: [hours] });
  await add('true', { queue: 'night' });
  expect((await job()).waitingFor).toBe(`the hours of "night" to open ${words}`);
});

test.each(['always', 'idle'] as const)(
  'in an %s queue, a run is paused when the hours close, and continues when they open',
  async (when) => {
    const { advanceTo, job, queue, pid, sandbox, finished } = await nearClosing({ when });
    await advanceTo('09:00:59.999');
    expect((await job()).paused).toBe(false);
    await advanceTo('09:01');
    const words = 'the hours of "night" to open at 09:05';
    expect(await job()).toMatchObject({ paused: true, pauseReason: 'hours', pausedFor: words });
    expect(await queue()).toMatchObject({ waitingFor: words });
    await expect.poll(() => isStopped(pid)).toBe(true);

    sandbox.write('go');
    await advanceTo('09:05');
    expect((await finished(1)).journal.map(({ event }) => event)).toEqual([
      'added',
      'started',
      'paused',
      'continued',
      'succeeded',
    ]);
  },
);

test('with interrupt, the run ends at no attempt, and the idle drain says that the hours closed', async () => {
  const { advanceTo, job, call, sandbox, eventually } = await nearClosing({
    when: 'idle',
    onReturn: 'interrupt',
  });
  await advanceTo('09:01');
  await eventually(job).toMatchObject({ state: 'pending', attempts: 0, reason: "Its queue's hours closed" });
  await eventually(async () => (await call('idleDrains.list', {})).items).toMatchObject([
    { stopped: 'closed', yielded: 1 },
  ]);
  sandbox.write('go');
  await advanceTo('09:05');
  await eventually(job).toMatchObject({ state: 'succeeded', attempts: 1 });
});

test.each<[string, QueueSettings]>([
  ['with finish', { onReturn: 'finish' }],
  ['where two ranges touch', { hours: ['08:00-09:01', '09:01-10:00'] }],
])('%s, the run goes on', async (_name, settings) => {
  const { advanceTo, job } = await nearClosing(settings);
  await advanceTo('09:02');
  expect((await job()).journal.map(({ event }) => event)).toEqual(['added', 'started']);
});

test('only its hours stop the running job of an always queue, and a pause does not hide them', async () => {
  const { advanceTo, job, call, readings } = await nearClosing({ onAc: true });
  readings.power = 'battery';
  await call('activity.pause', { forMs: HOUR });
  await advanceTo('09:00:50');
  expect((await job()).paused).toBe(false);
  await advanceTo('09:01');
  expect((await job()).pauseReason).toBe('hours');
});

test.each(['a drain', 'taking the hours away'])(
  '%s continues a paused run, and starts the next job',
  async (what) => {
    const { advanceTo, add, call, job, sandbox, eventually } = await nearClosing();
    await advanceTo('09:01');
    await add('true', { queue: 'night' });
    sandbox.write('go');
    await (what === 'a drain' ? call('drains.start', {}) : call('queues.set', { name: 'night', hours: [] }));
    await eventually(() => job(2), 10).toMatchObject({ state: 'succeeded' });
  },
);

test('the activity names a closed queue that keeps work waiting, and not one whose job runs on', async () => {
  const { advanceTo, add, call } = await nearClosing({ onReturn: 'finish' });
  await advanceTo('09:02');
  expect((await call('activity', {})).text).toBe('Running 1 job');
  await call('queues.set', { name: 'weekly', hours: ['22:00-23:00'] });
  await add('true', { queue: 'weekly' });
  await advanceTo('09:03');
  expect((await call('activity', {})).text).toBe(
    'Running 1 job. Waiting for the hours of "weekly" to open at 22:00',
  );
});

test.each<[QueueSettings, QueueSettings]>([
  [{ hours: ['10:00-11:00'] }, { hours: [] }],
  [{ when: 'idle', idleAfterMs: 9 * HOUR }, { when: 'always' }],
])('a job that waits for the rule %j starts when it is removed', async (rule, removal) => {
  const { add, call, clock, job, finished } = await startQueue(rule);
  await add('true', { queue: 'night' });
  await clock.advance(SECOND);
  expect(await job()).toMatchObject({ state: 'pending' });
  await call('queues.set', { name: 'night', ...removal });
  // The runner's step comes before the poll that forgets the hold.
  await new Promise(setImmediate);
  await clock.advance(SECOND);
  expect(await finished(1)).toMatchObject({ state: 'succeeded' });
});

test('the maximum wait does not override the hours', async () => {
  const { add, clock, job } = await startQueue({ when: 'idle', maxWaitMs: MINUTE, hours: ['22:00-07:00'] });
  await add('true', { queue: 'night' });
  await clock.advance(5 * MINUTE);
  expect(await job()).toMatchObject({ state: 'pending', waitReason: 'hours' });
});

test.each([
  ['a sleep', 14 * HOUR, 'UTC'],
  ['a clock that is set back', -3 * HOUR, 'UTC'],
  ['a new zone', 0, 'America/New_York'],
])('after %s, hours that are now open are noticed within 15 s', async (_what, jumpMs, zone) => {
  const { add, clock, finished } = await startQueue({ hours: ['22:00-07:00'] });
  await add('true', { queue: 'night' });
  await clock.advance(SECOND);
  clock.jump(jumpMs);
  vi.stubEnv('TZ', zone);
  await clock.advance(15 * SECOND + 1);
  expect((await finished(1)).state).toBe('succeeded');
});

test('a schedule skips overlaps on a queue with hours, so a day of waiting leaves one job', async () => {
  const { call, clock } = await startQueue({ hours: ['22:00-07:00'] });
  const job = { command: 'true', queue: 'night' };
  expect(await call('schedules.add', { name: 's', cron: '* * * * *', job })).toMatchObject({
    overlap: 'skip',
  });
  await clock.advance(5 * MINUTE);
  expect((await call('jobs.list', {})).items).toHaveLength(1);
  await call('queues.set', { name: 'night', hours: [] });
  expect(await call('schedules.get', { name: 's' })).toMatchObject({ overlap: 'allow' });
});

const closedNow = (): string =>
  `${(new Date().getUTCHours() + 12) % 24}:00-${(new Date().getUTCHours() + 12) % 24}:01`;

test('outside its hours a remote queue takes back what no worker has started, and a drain hands it over', async () => {
  const { call, send, job, addWorker, finished, remote } = await startRemoteHost();
  const id = await send('true');
  await expect.poll(remote).toMatchObject({ handedOver: 1 });
  await call('queues.set', { name: 'away', hours: [closedNow()] });
  await expect.poll(() => job(id)).toMatchObject({ state: 'pending', attempts: 0, waitReason: 'hours' });
  await call('drains.start', {});
  await expect.poll(remote).toMatchObject({ handedOver: 1 });
  await addWorker('one');
  expect(await finished(id)).toMatchObject({ state: 'succeeded', worker: 'one', runs: { length: 2 } });
});

test('with no engine, the CLI says when the hours open, and refuses hours that it cannot read', async () => {
  const sandbox = createSandbox();
  const set = await sandbox.lull('queue', 'set', 'night', '--hours', closedNow());
  expect(set.stdout).toMatch(/Opens .*\n.*Closes .*\n.*On closing +Pause running jobs until the hours open/);
  expect((await sandbox.lull('status')).stdout).toMatch(/Hours +Queue "night" opens at .*, in 1[12]h/);
  await sandbox.lull('add', '--queue', 'night', '--', 'true');
  for (const words of [['jobs'], ['queue', 'list'], ['show', '1']])
    expect((await sandbox.lull(...words)).stdout).toMatch(/the hours of "night" to open/);
  expect(await sandbox.lull('queue', 'set', 'night', '--hours', '9-5')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"9" is not a time of day'),
  });
  expect((await sandbox.lull('queue', 'set', 'night', '--when', 'manual')).stderr).toContain(
    'no effect on a manual queue',
  );
});
