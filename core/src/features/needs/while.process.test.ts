import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isStopped, startWithSensors, type HostedWithSensors } from '../../../test/idle.ts';
import { startRemoteHost } from '../../../test/remote.ts';
import { isAlive, until } from '../../../test/sandbox.ts';
import { Catalog } from '../../catalog/catalog.ts';
import { describeJob, HOUR, MINUTE, SECOND, type JobDetail, type NewJob } from '../../contract/index.ts';
import { slotFreed } from '../../queue/events.ts';

const JOB = `echo run >> runs; sleep 600 & echo $! > pid; ${until('go')}; kill $!`;

const eventsOf = ({ journal }: JobDetail): string[] => journal.map(({ event }) => event);

/** A host in which the file `drive` is there, and the user is away. */
async function startRig() {
  const rig = await startWithSensors();
  rig.sandbox.write('drive');
  rig.readings.inputAt -= HOUR;
  const job = (id = 1) => rig.call('jobs.get', { id });
  const started = async (): Promise<number> => {
    await rig.eventually(() => rig.sandbox.read('pid'), 10).not.toBe('');
    return Number(rig.sandbox.read('pid'));
  };
  return { ...rig, job, started, unplug: () => rmSync(rig.sandbox.path('drive')) };
}

async function running(options: NewJob, command = JOB) {
  const rig = await startRig();
  await rig.add(command, options);
  return { ...rig, pid: await rig.started() };
}

test('it must hold at the start', async () => {
  const { add, job, readings, clock } = await startRig();
  readings.power = 'battery';
  await add('true', { while: ['ac'] });
  await clock.advance(5 * SECOND);
  expect(await job()).toMatchObject({
    waitingFor: 'mains power',
    needs: [],
    while: ['mains power'],
    runs: [],
  });
});

test('a lapse pauses the run until the need holds again, and every place says why', async () => {
  const { job, call, readings, clock, pid, sandbox, finished } = await running({ while: ['battery:40'] });
  Object.assign(readings, { power: 'battery', charge: 39 });
  await clock.advance(SECOND);
  await expect.poll(() => isStopped(pid)).toBe(true);
  const words = 'mains power or a charge of 40%. The charge is 39%';
  expect(await job()).toMatchObject({
    state: 'running',
    paused: true,
    pauseReason: 'need',
    pausedFor: words,
  });
  expect(describeJob(await job())).toBe(`Paused, waiting for ${words}`);
  expect((await call('activity', {})).text).toBe(`1 job paused, waiting for ${words}`);
  expect((await call('queues.list', {}))[0]?.waitingFor).toBe(words);

  sandbox.write('go');
  await clock.advance(MINUTE);
  readings.power = 'mains';
  await clock.advance(SECOND);
  expect((await finished(1)).journal.slice(2)).toMatchObject([
    { event: 'paused', note: 'The machine was on battery, with less than 40% left' },
    { event: 'continued' },
    { event: 'succeeded' },
  ]);
  const { probes } = readings;
  await clock.advance(MINUTE);
  expect(readings.probes).toBe(probes);
});

test('a need given with --needs is not watched', async () => {
  const { job, readings, clock, unplug } = await running({ needs: ['ac', 'path:drive'] });
  readings.power = 'battery';
  unplug();
  await clock.advance(MINUTE);
  expect(eventsOf(await job())).toEqual(['added', 'started']);
});

test('a lapsed path interrupts the run at no attempt, also one that is paused', async () => {
  const { job, sandbox, pid, unplug, eventually, readings } = await running({ while: ['ac', 'path:drive'] });
  readings.power = 'battery';
  await eventually(job).toMatchObject({ paused: true });
  unplug();
  const reason = `${sandbox.path('drive')} went away`;
  await eventually(job).toMatchObject({
    state: 'pending',
    attempts: 0,
    reason,
    runs: [{ outcome: 'interrupted', reason }],
  });
  expect(isAlive(pid)).toBe(false);

  readings.power = 'mains';
  for (const name of ['go', 'drive']) sandbox.write(name);
  await eventually(job).toMatchObject({ state: 'succeeded', attempts: 1 });
  expect(sandbox.read('runs')).toBe('run\nrun\n');
});

test('with --on-crash fail, it fails the job, though attempts are left', async () => {
  const { job, unplug, eventually } = await running({ while: ['path:drive'], onCrash: 'fail', attempts: 3 });
  unplug();
  await eventually(job).toMatchObject({
    state: 'failed',
    reason: expect.stringMatching(/went away\. It is set to fail/),
  });
});

test.each([
  [
    'rm drive; exit 3',
    { state: 'pending', attempts: 0, exitCode: 3, reason: expect.stringMatching(/went away\. Exit code 3$/) },
  ],
  ['rm drive', { state: 'succeeded', attempts: 1 }],
  ['exit 3', { state: 'failed', attempts: 1, reason: 'Exit code 3' }],
])('"%s" ends before any probe, and leaves the job as %j', async (command, expected) => {
  const { add, job } = await startRig();
  await add(command, { while: ['path:drive'] });
  await expect.poll(() => job()).toMatchObject({ ...expected, runs: [{ endedAt: expect.any(String) }] });
});

const SURVIVES_TERM = `trap 'echo >> term' TERM; echo $$ > pid; ${until('go')}`;

test.each([
  ['a lapsed path', /drive went away$/],
  ['a cancel', /^It was cancelled$/],
  ['a change to on-return interrupt', /^The machine is in use$/],
  ['a stop that interrupts', /^The engine is stopping$/],
])('a paused run that %s ends says that it is stopping, and not that it is paused', async (cause, why) => {
  const rig = await running({ while: ['path:drive'], queue: 'idle', killAfterMs: HOUR }, SURVIVES_TERM);
  const { job, call, readings, clock, sandbox, eventually } = rig;
  readings.inputAt = clock.now();
  await eventually(job).toMatchObject({ paused: true, stoppingFor: null });
  if (cause === 'a lapsed path') rig.unplug();
  else if (cause === 'a cancel') await call('jobs.cancel', { ids: [1] });
  else if (cause === 'a stop that interrupts') await call('engine.stop', { running: 'interrupt' });
  else await call('queues.set', { name: 'idle', onReturn: 'interrupt' });
  await eventually(() => sandbox.read('term')).not.toBe('');

  const stopping = await job();
  const { yielded } = await call('activity', {});
  sandbox.write('go');
  expect(stopping).toMatchObject({ paused: false, pausedFor: null, stoppingFor: expect.stringMatching(why) });
  expect(describeJob(stopping)).toBe(
    cause === 'a cancel' ? 'Being cancelled' : `Stopping: ${stopping.stoppingFor}`,
  );
  expect(stopping.journal.at(-1)).toMatchObject({
    event: 'continued',
    note: `To be stopped: ${stopping.stoppingFor}`,
  });
  expect(yielded).toEqual([]);
});

test('a cancel ends a run that a need has paused', async () => {
  const { job, call, readings, eventually } = await running({ while: ['ac'] });
  readings.power = 'battery';
  await eventually(job).toMatchObject({ paused: true });
  await call('jobs.cancel', { ids: [1] });
  await eventually(job).toMatchObject({ state: 'cancelled', paused: false, pausedFor: null });
});

test.each(['need', 'lull'])(
  'a run paused for a need and for the user stays paused when only the %s is back',
  async (first) => {
    const { job, readings, clock, pid } = await running({ while: ['ac'], queue: 'idle' });
    Object.assign(readings, { power: 'battery', inputAt: clock.now() });
    await clock.advance(2 * SECOND);
    expect((await job()).pausedFor).toBe('a lull, and for mains power');
    const [plugIn, leave] = [() => (readings.power = 'mains'), () => (readings.inputAt -= HOUR)];

    (first === 'need' ? plugIn : leave)();
    await clock.advance(5 * SECOND);
    expect(await job()).toMatchObject({ paused: true, pauseReason: first === 'need' ? 'lull' : 'need' });
    expect(eventsOf(await job())).not.toContain('continued');
    await expect.poll(() => isStopped(pid)).toBe(true);

    (first === 'need' ? leave : plugIn)();
    await clock.advance(5 * SECOND);
    await expect.poll(() => isStopped(pid)).toBe(false);
  },
);

test('a drain does not override it, and goes on to other jobs after an interruption', async () => {
  const { add, call, job, readings, started, unplug, eventually } = await startRig();
  await call('queues.set', { name: 'default', when: 'manual', concurrency: 1 });
  await add(JOB, { while: ['ac', 'path:drive'] });
  await add('true');
  await call('drains.start', {});
  await started();
  readings.power = 'battery';
  await eventually(job).toMatchObject({ paused: true });
  unplug();
  await eventually(async () => (await call('drains.list', {}))[0]?.report).toMatchObject({
    stopped: 'drained',
    interrupted: 1,
    completed: 1,
  });
});

test('a drain leaves alone a run that is paused for a need and for the user', async () => {
  const { job, call, readings, clock, eventually } = await running({ while: ['ac'], queue: 'idle' });
  Object.assign(readings, { power: 'battery', inputAt: clock.now() });
  await clock.advance(2 * SECOND);
  await call('drains.start', {});
  await eventually(async () => (await call('drains.list', {}))[0]?.report).toMatchObject({
    stopped: 'drained',
  });
  readings.power = 'mains';
  await clock.advance(5 * SECOND);
  expect(await job()).toMatchObject({ paused: true, pauseReason: 'lull' });
});

test('the next engine watches a run that it adopts', async () => {
  const { host, sandbox, pid, clock } = await running({ while: ['ac', 'path:drive'] });
  await host.stop('leave');
  const next = await startWithSensors(clock.now(), sandbox);
  const job = () => next.call('jobs.get', { id: 1 });
  next.readings.power = 'battery';
  await next.eventually(job).toMatchObject({ paused: true });
  await expect.poll(() => isStopped(pid)).toBe(true);
  rmSync(sandbox.path('drive'));
  await next.eventually(job).toMatchObject({ state: 'pending', attempts: 0 });
});

test('a stop that waits for its jobs goes on watching them', async () => {
  const { host, sandbox, pid, clock, eventually } = await running({ while: ['check:test -e drive'] });
  const stopped = host.stop('wait');
  rmSync(sandbox.path('drive'));
  await eventually(() => isStopped(pid)).toBe(true);
  sandbox.write('drive');
  await eventually(() => isStopped(pid)).toBe(false);
  sandbox.write('go');
  await Promise.all([stopped, clock.advance(SECOND)]);
});

test('a need that flaps every two seconds for ten minutes pauses the run only a few times', async () => {
  const { job, readings, clock } = await running({ while: ['ac'] });
  for (let turn = 0; turn < 300; turn += 1) {
    readings.power = turn % 2 ? 'mains' : 'battery';
    await clock.advance(2 * SECOND);
  }
  expect(eventsOf(await job()).filter((event) => event === 'paused').length).toBeLessThanOrEqual(11);
  await clock.advance(5 * MINUTE);
  expect((await job()).paused).toBe(false);
});

test('a job whose path lapses again waits before it starts again', async () => {
  const { add, job, sandbox, clock, eventually } = await startRig();
  await add('rm drive; exit 1', { while: ['path:drive'] });
  for (const runs of [1, 2, 3]) {
    await eventually(job).toMatchObject({ state: 'pending', runs: { length: runs } });
    sandbox.write('drive');
  }
  const { runAt, runs } = await job();
  expect(Date.parse(runAt) - Date.parse(runs[2]?.endedAt ?? '')).toBeGreaterThan(3 * SECOND);
  expect(Date.parse(runAt)).toBeGreaterThan(clock.now());
});

test('no-process: gives way to another copy of the program, and not to its own', async () => {
  const name = `own-${process.pid}`;
  const { add, job, sandbox, clock, started, eventually } = await startRig();
  copyFileSync('/bin/sleep', sandbox.path(name));
  await add(`./${name} 600 & ${JOB}`, { while: [`no-process:${name}`] });
  await started();
  await clock.advance(10 * SECOND);
  expect(eventsOf(await job())).toEqual(['added', 'started']);

  const other = spawn(sandbox.path(name), ['600']);
  onTestFinished(() => void other.kill());
  await eventually(job).toMatchObject({ paused: true });
  other.kill();
  await eventually(job).toMatchObject({ paused: false });
});

test('a request is never paused, and is interrupted when its host goes', async () => {
  const [server, gate] = [createServer(), createServer()];
  for (const each of [server, gate]) await once(each.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const address = (of: typeof server): string => `127.0.0.1:${(of.address() as AddressInfo).port}`;
  const { add, job, readings, clock, eventually } = await startRig();
  const [asked, host] = [once(server, 'request'), address(gate)];
  await add(
    { http: { url: `http://${address(server)}/` } },
    { while: ['ac', `online:${host}`], timeoutMs: HOUR },
  );
  await asked;
  readings.power = 'battery';
  await clock.advance(5 * SECOND);
  expect(await job()).toMatchObject({ state: 'running', paused: false });
  gate.close();
  await eventually(job, 500).toMatchObject({ state: 'pending', attempts: 0, reason: `${host} went offline` });
});

test('a request is warned that it cannot be paused', async () => {
  const { call } = await startRig();
  const check = async (need: string) =>
    (await call('jobs.check', { job: { http: { url: 'http://127.0.0.1:1/' }, while: [need] } })).warnings;
  expect([await check('ac'), await check('online')]).toEqual([
    [expect.stringContaining('cannot be paused')],
    [],
  ]);
});

test('with a full disk, runs are still paused, and a step that fails frees their slots only once', async () => {
  const { add, job, readings, clock, sandbox, pid, eventually } = await running({ while: ['ac'] });
  await add(JOB, { while: ['ac'] });
  await eventually(() => sandbox.read('runs')).toBe('run\nrun\n');
  const transact = Reflect.get(Catalog.prototype, 'transact');
  const full = vi.spyOn(Catalog.prototype, 'transact').mockImplementation(function (this: Catalog, work) {
    return transact.call(this, () => {
      work();
      throw new Error('The disk is full');
    });
  });
  const emit = vi.spyOn(Catalog.prototype, 'emit');
  onTestFinished(() => void vi.restoreAllMocks());
  readings.power = 'battery';
  await clock.advance(SECOND);
  expect([(await job(1)).paused, (await job(2)).paused]).toEqual([true, true]);
  await expect.poll(() => isStopped(pid)).toBe(true);

  readings.power = 'mains';
  sandbox.write('go');
  const freed = (): number => emit.mock.calls.filter(([event]) => event === slotFreed).length;
  await eventually(freed).toBeGreaterThan(0);
  await clock.advance(10 * SECOND);
  expect(freed()).toBeLessThanOrEqual(2);
  full.mockRestore();
  await eventually(job, SECOND).toMatchObject({ state: 'succeeded' });
});

const SOURCES: Record<string, (rig: HostedWithSensors, job: NewJob) => Promise<unknown>> = {
  async 'a schedule'({ call }, job) {
    await call('schedules.add', { name: 's', cron: '@yearly', job });
    await call('schedules.run', { name: 's' });
  },
  async 'a schedule that was edited while its job waited'({ call }, job) {
    await call('schedules.add', { name: 's', cron: '@yearly', job: { ...job, while: ['path:never'] } });
    await call('schedules.run', { name: 's' });
    await call('schedules.edit', { name: 's', job });
  },
  'a batch': ({ call, sandbox }, job) =>
    call('batches.start', { name: 'b', folder: sandbox.work, globs: ['drive'], job }),
  'a workflow': ({ call }, { command, cwd, while: needs }) =>
    call('workflows.start', { cwd, text: JSON.stringify({ steps: [{ run: command, while: needs }] }) }),
};

test.each(Object.entries(SOURCES))('it holds for the job of %s', async (_name, start) => {
  const rig = await startRig();
  await start(rig, { command: JOB, cwd: rig.sandbox.work, while: ['ac'] });
  const pid = await rig.started();
  rig.readings.power = 'battery';
  await rig.eventually(() => isStopped(pid)).toBe(true);
});

test('a remote queue refuses it, and a job that had it first runs on this machine', async () => {
  const { add, call, finished } = await startRemoteHost();
  await expect(add('true', { queue: 'away', while: ['ac'] })).rejects.toThrow('cannot watch a need');
  const { remote } = await call('queues.set', { name: 'away' });
  await call('queues.set', { name: 'later', when: 'manual' });
  const id = await add('true', { queue: 'later', while: ['path:.'] });
  await call('queues.set', { name: 'later', when: 'always', remote });
  expect(await finished(id)).toMatchObject({ state: 'succeeded', worker: null });
});
