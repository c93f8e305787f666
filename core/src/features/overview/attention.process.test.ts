import { expect, test } from 'vitest';
import { hostAt } from '../../../test/overview.ts';
import { createSandbox } from '../../../test/world.ts';
import { DAY } from '../../contract/index.ts';
import { FAILURES_KEPT } from '../../queue/store/failures.ts';

async function rig() {
  const hosted = await hostAt('09:00');
  const { call, sandbox } = hosted;
  const reach = (id: number, state: string) =>
    expect.poll(async () => (await call('workflows.get', { id })).state).toBe(state);
  return {
    ...hosted,
    reach,
    attention: () => call('attention.list', {}),
    start: async (text: string) => (await call('workflows.start', { text, cwd: sandbox.work })).id,
  };
}

test('a failed job asks for attention at any age, until it is dismissed, and again if it fails again', async () => {
  const { call, run, clock, finished, attention } = await rig();
  const { id } = await run('exit 3', { name: 'upload' });
  clock.jump(3 * DAY);
  const item = { type: 'jobs-failed', jobId: id, message: '1 job failed: upload' };
  expect(await attention()).toMatchObject([item]);

  expect(await call('attention.dismiss', { jobIds: [id] })).toEqual({ dismissed: 1 });
  expect(await attention()).toEqual([]);
  expect(await call('jobs.get', { id })).toMatchObject({ state: 'failed', dismissed: true });
  expect(await call('attention.dismiss', { jobIds: [id] })).toEqual({ dismissed: 0 });

  await call('jobs.retry', { ids: [id] });
  expect(await finished(id)).toMatchObject({ state: 'failed', dismissed: false });
  expect(await attention()).toMatchObject([item]);
});

test('a retry that succeeds ends the failure', async () => {
  const { call, run, finished, attention, sandbox } = await rig();
  const { id } = await run('test -e mended');
  sandbox.write('mended');
  await call('jobs.retry', { ids: [id] });
  await finished(id);
  expect(await attention()).toEqual([]);
});

test('a dismissal never covers a failure that came after the one the user saw', async () => {
  const { call, run, attention } = await rig();
  const seen = await run('exit 1');
  const unseen = await run('exit 2');
  await expect(call('attention.dismiss', { otherJobs: true, seenJobId: seen.id })).rejects.toThrow(
    'Another job has failed',
  );
  expect(await attention()).toMatchObject([{ message: '2 jobs failed. The latest: exit 2' }]);
  expect(await call('attention.dismiss', { otherJobs: true, seenJobId: unseen.id })).toEqual({
    dismissed: 2,
  });
});

test('a dismissal that names something unknown changes nothing', async () => {
  const { call, run, attention } = await rig();
  const { id } = await run('exit 1');
  for (const unknown of [{ schedule: 'none' }, { batch: 'none' }, { workflowId: 9 }])
    await expect(call('attention.dismiss', { jobIds: [id], ...unknown })).rejects.toMatchObject({
      code: 'not-found',
    });
  expect(await attention()).toHaveLength(1);
});

test('a job that fails after its schedule was removed is still reported, and not against a new schedule of that name', async () => {
  const { call, schedule, finished, attention } = await rig();
  await call('queues.pause', { name: 'default' });
  await schedule('backup', '@yearly', 'exit 1');
  const { id } = await call('schedules.run', { name: 'backup' });
  await call('schedules.remove', { name: 'backup' });
  await schedule('backup', '@yearly', 'true');
  await call('queues.resume', { name: 'default' });
  await finished(id);
  expect(await attention()).toMatchObject([{ type: 'jobs-failed', schedule: null, jobId: id }]);
});

test('a failed workflow is one item, which its step or the workflow dismisses', async () => {
  const { call, start, reach, attention } = await rig();
  const id = await start('name: publish\nsteps: [{ run: exit 1 }]');
  await reach(id, 'failed');
  expect(await attention()).toMatchObject([{ type: 'workflow-failed', workflow: { id, name: 'publish' } }]);
  expect(await call('attention.dismiss', { workflowId: id })).toEqual({ dismissed: 1 });
  expect(await attention()).toEqual([]);

  await call('workflows.retry', { id });
  await reach(id, 'failed');
  expect(await call('workflows.get', { id })).toMatchObject({ dismissed: false });
  const [step] = (await call('jobs.list', {})).items;
  await call('attention.dismiss', { jobIds: [step.id] });
  expect(await attention()).toEqual([]);
});

test('a workflow asks for attention for as long as it waits for a signal, and that cannot be dismissed', async () => {
  const { call, start, reach, attention } = await rig();
  const id = await start('name: release\nsteps: [{ wait: { signal: approved } }, { run: "true" }]');
  const message = `Workflow ${id} waits for the signal "approved".`;
  await call('attention.dismiss', { all: true });
  expect(await call('overview', {})).toMatchObject({
    attention: [{ type: 'workflow-waiting', message }],
    awaitingWorkflows: 1,
  });

  await call('workflows.pause', { id });
  expect(await attention()).toEqual([]);
  await call('workflows.resume', { id });
  expect(await attention()).toHaveLength(1);
  await call('workflows.signal', { id, name: 'approved' });
  await reach(id, 'succeeded');
  expect(await call('overview', {})).toMatchObject({ attention: [], awaitingWorkflows: 0 });
});

test('pruning keeps the newest failures until they are dismissed', async () => {
  const { call, add, finished, clock } = await rig();
  const failed = async () => (await call('jobs.count', {})).failed;
  const ids: number[] = [];
  for (let index = 0; index <= FAILURES_KEPT; index += 1) ids.push(await add(['/absent']));
  for (const id of ids) await finished(id);
  await call('settings.set', { keepForMs: DAY });
  /** In steps, as pruning doubts a clock that leaps. */
  const age = async () => {
    for (let step = 0; step < 4; step += 1) {
      clock.jump(DAY / 3);
      await clock.advance(15_000);
    }
  };
  await age();
  await expect.poll(failed).toBe(FAILURES_KEPT);
  await expect(call('jobs.get', { id: ids[0] })).rejects.toThrow('pruned');

  await call('attention.dismiss', { all: true });
  await age();
  await expect.poll(failed).toBe(0);
});

test('the CLI lists, counts and dismisses failures', async () => {
  const sandbox = createSandbox();
  sandbox.write('files/a');
  await sandbox.json('add', '--name', 'upload', '--', 'exit 1');
  await sandbox.json('schedule', 'add', 'backup', '@yearly', '--', 'exit 2');
  await sandbox.json('schedule', 'run', 'backup');
  await sandbox.json('each', 'files', '--name', 'sums', '--', 'false', '{}');
  await sandbox.json('drain');
  expect((await sandbox.lull('status')).stdout).toContain('3 things need');
  expect((await sandbox.lull('metrics')).stdout).toContain('lull_attention 3');
  expect((await sandbox.lull('attention')).stdout).toMatch(
    /schedule backup .*\n.*batch sums .*\n.*1 other job failed: upload/,
  );

  expect(await sandbox.lull('dismiss')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No failure was named'),
  });
  expect(await sandbox.json('dismiss', '--schedule', 'backup')).toEqual({ dismissed: 1 });
  expect(await sandbox.json('attention')).toMatchObject([{ batch: 'sums' }, { type: 'jobs-failed' }]);
  expect(await sandbox.json('dismiss', '--all')).toEqual({ dismissed: 2 });
  expect((await sandbox.lull('attention')).stdout).toBe('Nothing needs your attention.\n');
});
