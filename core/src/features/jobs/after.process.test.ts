import { once } from 'node:events';
import { expect, test } from 'vitest';
import { ended, LOG, runBatch, specOf, withFiles } from '../../../test/batches.ts';
import { startHosted, type Hosted } from '../../../test/hosted.ts';
import { startRemoteHost } from '../../../test/remote.ts';
import { until } from '../../../test/sandbox.ts';
import { serve } from '../../../test/served.ts';
import { createSandbox } from '../../../test/world.ts';
import type { JobState } from '../../contract/index.ts';

const UNLESS_BROKEN = 'test ! -e ../broken';
const after = ['batch:in'];

const expectJob = ({ call }: Pick<Hosted, 'call'>, id: number) =>
  expect.poll(() => call('jobs.get', { id }), { timeout: 60_000 });
const reach = (hosted: Hosted, id: number, state: JobState) => expectJob(hosted, id).toMatchObject({ state });

test('a host runs a chain of 1,000 commands on one slot, after their failure and its retry', async () => {
  const hosted = await startHosted();
  const { call, add, sandbox } = hosted;
  await call('queues.set', { name: 'default', concurrency: 1 });
  await add(`${until('go')}; test -e mended && echo 1 >> log`);
  // A higher priority would put each of them before the one that it waits for.
  for (let id = 2; id <= 1000; id += 1)
    await add(`echo ${id} >> log`, { after: [id - 1], priority: id % 2 ? 'high' : 'low' });
  sandbox.write('go');
  await reach(hosted, 1000, 'cancelled');
  expect(await call('attention.list', {})).toMatchObject([
    { type: 'jobs-failed', jobId: 1 },
    {
      type: 'jobs-cancelled',
      jobId: 2,
      message: '999 jobs were cancelled because job 1 failed. Retrying that brings them back.',
    },
  ]);
  await expect
    .poll(async () => (await call('notices.list', {})).items, { timeout: 60_000 })
    .toMatchObject([
      { items: [{ type: 'failed' }, { text: '999 jobs were cancelled because job 1 failed' }] },
    ]);

  sandbox.write('mended');
  expect(await call('jobs.retry', { ids: [1] })).toEqual({ changed: 1, skipped: 0, broughtBack: 999 });
  expect(await call('attention.list', {})).toEqual([]);
  await expect
    .poll(() => call('jobs.count', {}), { timeout: 240_000, interval: 500 })
    .toMatchObject({ succeeded: 1000 });
  expect(sandbox.read('log')).toBe(Array.from({ length: 1000 }, (_, index) => `${index + 1}\n`).join(''));
}, 360_000);

test('a cancel counts what goes with it, and a retry of many takes them in any order', async () => {
  const { call, add } = await startHosted();
  await call('queues.pause', { name: 'default' });
  await add('true');
  for (let id = 2; id <= 300; id += 1) await add('true', { after: [id - 1] });
  expect(await call('jobs.cancel', { ids: [1, 2] })).toEqual({ changed: 2, skipped: 0, alsoCancelled: 298 });
  expect((await call('jobs.retry', { ids: [300] })).refused).toEqual([
    {
      id: 300,
      message: 'Job 300 cannot run, since job 2 was cancelled.',
      hint: 'Retry job 2, which brings this one back, or edit this job so that it does not wait. To run it without that: lull retry 300 --unset after',
    },
  ]);
  await call('attention.dismiss', { all: true });
  expect(await call('attention.list', {})).toEqual([]);
  expect(await call('jobs.retry', { filter: { states: ['cancelled'] } })).toEqual({
    changed: 300,
    skipped: 0,
  });
  expect(await call('jobs.count', {})).toMatchObject({ pending: 300 });
});

test("a job waits for a batch's pass and for a file's job, and a retry of the batch brings both back", async () => {
  const hosted = await withFiles('a');
  const { call, add, sandbox } = hosted;
  sandbox.write('broken');
  await call('batches.start', specOf(hosted, `${until('../go')}; ${UNLESS_BROKEN}`, { name: 'in' }));
  await expect.poll(() => call('jobs.count', {})).toMatchObject({ running: 1 });
  const [ofPass, ofFile] = [await add('true', { after }), await add('true', { after: [1] })];
  const ofEnd = await add('true', { afterEnd: after });
  expect(await call('jobs.get', { id: ofPass })).toMatchObject({
    waitingFor: 'the pass of batch "in" to succeed',
    waitTarget: { type: 'batch', name: 'in' },
  });
  sandbox.write('go');
  await reach(hosted, ofEnd, 'succeeded');
  expect((await call('jobs.get', { id: ofPass })).reason).toBe(
    'It waited for the pass of batch "in", which failed',
  );
  await reach(hosted, ofFile, 'cancelled');

  await call('batches.retry', { name: 'in' });
  await ended(hosted);
  await reach(hosted, ofPass, 'cancelled');
  await hosted.run('rm broken');
  // This retry is redirected to the job that the last one added.
  await call('jobs.retry', { ids: [1] });
  await reach(hosted, ofPass, 'succeeded');
  await reach(hosted, ofFile, 'succeeded');
});

test('with no pass open it goes by the latest, or by the one that a job is about to begin', async () => {
  const hosted = await withFiles('a');
  const { call, add, run, sandbox } = hosted;
  await runBatch(hosted, LOG);
  expect(await run('true', { after })).toMatchObject({ state: 'succeeded' });
  await expect(add({ batch: 'in' }, { after })).rejects.toThrow('cannot wait for that pass');

  sandbox.write('in/b', 'x');
  const gate = await add(until('go'));
  const pass = await add({ batch: 'in' }, { after: [gate] });
  const last = await add('grep b log', { after });
  await call('jobs.cancel', { ids: [pass] });
  await reach(hosted, last, 'cancelled');
  await call('jobs.retry', { ids: [pass] });
  await reach(hosted, last, 'pending');
  sandbox.write('go');
  await reach(hosted, last, 'succeeded');
});

test('a new batch with the name of a removed one is not taken for it', async () => {
  const hosted = await withFiles('a');
  const { call, add } = hosted;
  await call('batches.start', specOf(hosted, until('../never'), { name: 'in' }));
  await expect.poll(() => call('jobs.count', {})).toMatchObject({ running: 1 });
  const id = await add('true', { after });
  await call('batches.cancel', { name: 'in' });
  await reach(hosted, id, 'cancelled');
  await call('batches.remove', { name: 'in' });
  await runBatch(hosted, LOG, { name: 'in' });
  expect(await call('jobs.get', { id })).toMatchObject({
    state: 'cancelled',
    reason: 'It waited for the pass of batch "in", and that batch has been removed',
    dependencies: [{ gone: true }],
  });
});

test("a workflow's job can wait and be waited for, and the workflow's retry brings back what waited", async () => {
  const hosted = await startHosted();
  const { call, add, sandbox } = hosted;
  const first = await add(until('go'));
  const flow = await add(
    { workflow: { text: 'name: w\nsteps:\n  - run: test -e mended\n' } },
    { after: [first] },
  );
  const last = await add('true', { after: [flow] });
  expect(await call('jobs.get', { id: flow })).toMatchObject({ workflowId: null, waitReason: 'after' });
  sandbox.write('go');
  await reach(hosted, last, 'cancelled');
  sandbox.write('mended');
  await call('workflows.retry', { id: 1 });
  await reach(hosted, last, 'succeeded');
});

test('a backfill that runs a failed occurrence again brings back what waited for its job', async () => {
  const hosted = await startHosted();
  const { call, add, sandbox } = hosted;
  await call('schedules.add', {
    name: 's',
    cron: '@yearly',
    tz: 'UTC',
    job: { command: 'test -e mended', cwd: sandbox.work },
  });
  const range = { name: 's', from: '2020-01-01T00:00:00.000Z', to: '2020-02-01T00:00:00.000Z' };
  await call('schedules.backfill', range);
  const id = await add('true', { after: [1] });
  await reach(hosted, id, 'cancelled');
  sandbox.write('mended');
  await call('schedules.backfill', range);
  await reach(hosted, id, 'succeeded');
});

test('a job goes on after one that ended while no engine ran, and again after a restore', async () => {
  const sandbox = createSandbox();
  const first = await serve(sandbox);
  await sandbox.lull('add', '--', `echo one >> log; ${until('go')}`);
  const added = await sandbox.lull('add', '--after', '1', '--', 'echo two >> log');
  expect(added.stdout).toContain('It waits for job 1 to succeed.');
  await expect.poll(() => sandbox.read('log')).toBe('one\n');
  const file = sandbox.path('backup.db');
  await first.call('backups.create', { file });
  first.engine.kill('SIGKILL');
  await once(first.engine, 'exit');
  sandbox.write('go');
  const second = await serve(sandbox);
  await second.expectJob(2, { state: 'succeeded' });
  second.engine.kill('SIGTERM');
  await once(second.engine, 'exit');

  await sandbox.json('restore', file);
  expect(await sandbox.json('show', '2')).toMatchObject({
    state: 'pending',
    dependencies: [{ outcome: null }],
  });
  await sandbox.json('queue', 'resume', 'default');
  await sandbox.json('drain');
  expect(sandbox.read('log')).toBe('one\ntwo\none\ntwo\n');
});

test('a chain crosses to a worker and back, and no link is handed over before its turn', async () => {
  const rig = await startRemoteHost();
  const { add, send, call, sandbox } = rig;
  await rig.addWorker('one');
  await add(`${until('go')}; echo here >> order`);
  await send('test -e mended && echo there >> order', { after: [1] });
  await add('echo back >> order', { after: [2] });
  expect(await rig.finished(await send('true'))).toMatchObject({ state: 'succeeded' });
  expect(await rig.job(2)).toMatchObject({ state: 'pending', waitReason: 'after', attempts: 0 });

  sandbox.write('go');
  await expectJob(rig, 3).toMatchObject({ state: 'cancelled', comesBack: true });
  sandbox.write('mended');
  await call('jobs.retry', { ids: [2] });
  await expectJob(rig, 3).toMatchObject({ state: 'succeeded' });
  expect(sandbox.read('order')).toBe('here\nthere\nback\n');
});

test('the CLI shows both ends of a link, and says what a failure, a retry and a cancel do', async () => {
  const sandbox = createSandbox();
  const said = async (...args: string[]): Promise<string> => {
    const { stdout, stderr } = await sandbox.lull(...args);
    return stdout + stderr;
  };
  await said('add', '--', 'false');
  await said('add', '--', 'true');
  await said('add', '--after', '1,2', '--', 'true');
  await said('add', '--after-end', '3', '--', 'true');
  expect(await said('jobs')).toContain('Waiting for job 3 to end');
  await said('drain');
  expect(await said('show', '3')).toMatch(
    /After +job 1 \(failed\); job 2 \(succeeded\)\nFollowed by +job 4 \(succeeded\)/,
  );
  expect(await said('add', '--after', '1', '--', 'true')).toContain('It was cancelled at once.');
  expect(await said('retry', '3')).toContain('Job 3 cannot run, since job 1 failed.');
  expect(await said('retry', '1')).toContain('Brought back 2 jobs');
  expect(await said('cancel', '1')).toContain('Also cancelled 2 jobs');
  expect(await said('cancel', '3')).toContain('now stays cancelled');
  expect(await said('attention')).toContain('1 job was cancelled because job 1 was cancelled.');
  await said('dismiss', '--cancelled-jobs');
  expect(await sandbox.json('attention')).toEqual([]);
}, 120_000);

test.each([
  [['schedule', 'add', 's', '@daily', '--after', '1', '--', 'true'], 'A schedule cannot wait'],
  [['each', '.', '--after-end', '1', '--', 'true', '{}'], 'A batch cannot wait'],
  [['apply', 'schedule.yaml'], 'A schedule cannot wait'],
  [['apply', 'batch.yaml'], 'A batch cannot wait'],
  [['workflow', 'start', 'flow.yaml'], "A workflow's step cannot wait"],
])('%j is refused with the reason', async (args, reason) => {
  const sandbox = createSandbox();
  sandbox.write('schedule.yaml', 'schedules:\n  s:\n    cron: "@daily"\n    run: "true"\n    after: 1\n');
  sandbox.write('batch.yaml', 'batches:\n  b:\n    folder: .\n    run: echo {}\n    afterEnd: 1\n');
  sandbox.write('flow.yaml', 'steps:\n  - run: "true"\n    after: 1\n');
  expect((await sandbox.lull(...args)).stderr).toContain(reason);
});
