import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { startWithSensors } from '../../../test/idle.ts';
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
