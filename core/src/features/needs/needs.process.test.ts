import { once } from 'node:events';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { startWithSensors } from '../../../test/idle.ts';
import { until } from '../../../test/sandbox.ts';
import { HOUR } from '../../contract/index.ts';

test('a catch-up that fires 20 s before the network is back waits, then succeeds, with no attempt spent', async () => {
  const { call, clock, host, eventually } = await startWithSensors();
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  await call('schedules.add', {
    name: 's',
    cron: '30 * * * *',
    job: { command: 'true', needs: [`online:127.0.0.1:${port}`] },
  });
  clock.jump(HOUR);
  host.notePowerEvent('resume');
  await clock.advance(20_000);
  expect(await call('jobs.get', { id: 1 })).toMatchObject({
    attempts: 0,
    waitingFor: `127.0.0.1:${port} to be online`,
  });

  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  await eventually(() => call('jobs.get', { id: 1 }), 500).toMatchObject({ state: 'succeeded', attempts: 1 });
});

test('a need is probed once for all jobs that share it, in their folder, and delays no other job', async () => {
  const { add, call, run, sandbox, eventually } = await startWithSensors();
  const needs = ['ac', 'check:echo >> probes; test -e ready'];
  for (let job = 0; job < 20; job += 1) await add('true', { needs });
  expect((await run('true')).state).toBe('succeeded');
  await call('drains.start', { maxJobs: 0 });
  await expect.poll(() => sandbox.read('probes')).not.toBe('');
  expect(sandbox.read('probes').length).toBeLessThanOrEqual(2);

  sandbox.write('ready');
  await eventually(() => call('jobs.count', {})).toMatchObject({ succeeded: 21 });
});

test('a drain waits for a probe, and probes again each time', async () => {
  const { add, call, readings } = await startWithSensors();
  await call('queues.set', { name: 'default', when: 'manual' });
  const id = await add('true', { needs: ['ac'] });
  expect((await call('jobs.get', { id })).waitingFor).toBe('a manual drain, and for mains power');
  for (const [power, completed] of [
    ['battery', 0],
    ['mains', 1],
  ] as const) {
    readings.power = power;
    await call('drains.start', {});
    await expect.poll(async () => (await call('drains.list', {}))[0]?.report).toMatchObject({ completed });
  }
});

test('a check that hangs is ended after 30 s, and counts as unmet', async () => {
  const { add, call, clock, sandbox, eventually } = await startWithSensors();
  await add('true', { needs: ['check:echo >> probes; sleep 600'] });
  await expect.poll(() => sandbox.read('probes')).toBe('\n');
  await clock.advance(30_000);
  await call('queues.pause', { name: 'default' });
  await eventually(() => sandbox.processes().filter(({ command }) => command.includes('sleep 600'))).toEqual(
    [],
  );
  expect((await call('jobs.get', { id: 1 })).attempts).toBe(0);
});

test.each(['path:marker', 'check:test -e marker'])(
  'of twelve jobs that need %s, only the first runs if it removes the file',
  async (need) => {
    const { add, call, sandbox, eventually } = await startWithSensors();
    sandbox.write('marker');
    await call('queues.set', { name: 'default', when: 'manual', concurrency: 1 });
    for (let job = 0; job < 12; job += 1) await add('rm -f marker', { needs: [need] });
    await call('drains.start', {});
    await eventually(() => call('drains.list', {}), 0).toMatchObject([
      { report: { completed: 1, held: 11 } },
    ]);
  },
);

test('a job that does not share a path need can end it for the next job', async () => {
  const { add, call, sandbox, eventually } = await startWithSensors();
  sandbox.write('marker');
  await call('queues.set', { name: 'default', when: 'manual', concurrency: 1 });
  await add('true', { needs: ['path:marker'] });
  await add('rm marker');
  const last = await add('true', { needs: ['path:marker'] });
  await call('drains.start', {});
  await eventually(() => call('drains.list', {}), 0).toMatchObject([{ report: { completed: 2, held: 1 } }]);
  expect(await call('jobs.get', { id: last })).toMatchObject({ state: 'pending', attempts: 0 });
});

test("a check gets its job's variables, and jobs with other variables do not share its result", async () => {
  const { add, call, sandbox, finished, eventually } = await startWithSensors();
  const needs = ['check:test "$TARGET" = nas'];
  const other = await add('true', { needs, env: { TARGET: 'cloud' } });
  const given = await add('true', { needs, env: { TARGET: 'nas' } });
  const fromFile = await add('true', { needs, envFile: sandbox.write('job.env', 'TARGET=nas\n') });
  for (const id of [given, fromFile]) expect((await finished(id)).state).toBe('succeeded');
  await eventually(() => call('jobs.get', { id: other })).toMatchObject({ attempts: 0, waitReason: 'need' });
});

test.each([
  ['its folder is missing', 'true', { cwd: '/no/such/folder' }, 'The folder /no/such/folder does not exist'],
  [
    'its env file is missing',
    'true',
    { envFile: '/no/such.env' },
    'The env file /no/such.env cannot be read',
  ],
  ['its program is missing', 'no-such-program', {}, 'A program in it was not found (exit code 127)'],
])('a check that cannot start because %s says so', async (_cause, line, options, why) => {
  const { add, call } = await startWithSensors();
  const id = await add('true', { needs: [`check:${line}`], ...options });
  await expect
    .poll(async () => (await call('jobs.get', { id })).waitingFor)
    .toContain(`the check "${line}" to pass. ${why}`);
});

test('a check that a real-time signal ended has not passed', async () => {
  const { add, call, run, sandbox } = await startWithSensors();
  const id = await add('true', { needs: [`check:exec bash -c 'echo > checked; kill -s RTMIN+3 $$'`] });
  await expect.poll(() => sandbox.read('checked')).not.toBe('');
  await run('true', { needs: ['check:true'] });
  expect(await call('jobs.get', { id })).toMatchObject({ state: 'pending', waitReason: 'need' });
});

test('twenty distinct checks run four at a time, and all of their jobs run', async () => {
  const { add, call, sandbox, run, eventually } = await startWithSensors();
  for (let job = 0; job < 20; job += 1)
    await add('true', { needs: [`check:echo >> begun; ${until('go')} # ${job}`] });
  await expect.poll(() => sandbox.read('begun').length).toBe(4);
  expect((await run('true')).state).toBe('succeeded');
  expect(sandbox.read('begun').length).toBe(4);

  sandbox.write('go');
  await eventually(() => call('jobs.count', {})).toMatchObject({ succeeded: 21 });
});

test('checks that hang leave room for one that passes', async () => {
  const { add, call, clock, sandbox, finished } = await startWithSensors();
  for (let job = 0; job < 4; job += 1)
    await add('true', { needs: [`check:echo >> begun; sleep 600 # ${job}`] });
  await expect.poll(() => sandbox.read('begun').length).toBe(4);
  const sound = await add('true', { needs: ['check:true'] });
  await clock.advance(5000);
  expect((await finished(sound)).state).toBe('succeeded');

  await clock.advance(25_000);
  await expect
    .poll(async () => (await call('jobs.get', { id: 1 })).waitingFor)
    .toMatch(/It did not end within 30/);
});

test('a job whose check passed earlier keeps its place in a busy queue while the check runs again', async () => {
  const { add, call, sandbox, eventually } = await startWithSensors();
  await call('queues.set', { name: 'default', when: 'manual', concurrency: 1 });
  await add('echo first >> order', { needs: ['check:true'] });
  await call('drains.start', {});
  await eventually(() => call('jobs.count', {}), 0).toMatchObject({ succeeded: 1 });
  await add('echo checked >> order', { needs: ['check:true'] });
  await add('echo plain >> order');
  await call('queues.set', { name: 'default', when: 'always' });
  await eventually(() => sandbox.read('order'), 0).toBe('first\nchecked\nplain\n');
});

test('a drive that was first seen mounted when a job started is guarded from then on, until its folder is marked', async () => {
  const { call, sandbox, eventually } = await startWithSensors();
  const drive = sandbox.path('drive');
  const job = { command: 'true', needs: [`path:${drive}`] };
  const drain = async (report: object): Promise<void> => {
    const { id } = await call('drains.start', {});
    await eventually(
      async () => (await call('drains.list', {})).find((each) => each.id === id)?.report,
    ).toMatchObject(report);
  };
  await call('queues.set', { name: 'default', when: 'manual' });
  await call('schedules.add', { name: 's', cron: '@yearly', job });
  // A link to another file system stands for a mounted drive.
  symlinkSync('/dev/shm', drive);
  await call('schedules.run', { name: 's' });
  await drain({ completed: 1 });

  rmSync(drive);
  mkdirSync(drive);
  await call('schedules.run', { name: 's' });
  await drain({ completed: 0, held: 1 });
  writeFileSync(`${drive}/.lull-no-drive`, '');
  await drain({ completed: 1 });
});
