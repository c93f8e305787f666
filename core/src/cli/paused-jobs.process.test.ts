import { expect, test } from 'vitest';
import { startWithSensors } from '../../test/idle.ts';
import { until } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';

/** Job 1 is paused for mains power, and job 2 is running. */
async function withPausedJob() {
  const rig = await startWithSensors();
  await rig.add(`echo >> runs; ${until('go')}`, { name: 'upload', while: ['ac'] });
  await rig.add(`echo >> runs; ${until('go')}`);
  await rig.eventually(() => rig.sandbox.read('runs')).toBe('\n\n');
  rig.readings.power = 'battery';
  await rig
    .eventually(() => rig.call('jobs.get', { id: 1 }))
    .toMatchObject({ state: 'running', paused: true });
  return { ...rig, print: async (...words: string[]) => (await rig.sandbox.lull(...words)).stdout };
}

test('a paused job is counted and listed apart from the running ones', async () => {
  const { print } = await withPausedJob();
  expect(await print('status')).toMatch(/Jobs +1 running, 1 paused\n/);
  expect(await print('jobs')).toMatch(/2 +running .*\n +1 +paused /);
  expect(await print('show', '1')).toMatch(/State +paused\n/);
});

test('a stop that waits names a paused job, every place says so, and a second stop ends the wait', async () => {
  const { sandbox, call, print, eventually } = await withPausedJob();
  const waiting = sandbox.lull('stop', '--wait');
  await eventually(async () => (await call('status', {})).engine?.mode).toBe('stopping');
  expect(await print('add', '--', 'true')).toContain(
    'It waits for the next engine, because this one is stopping.',
  );
  expect(await print('status')).toMatch(
    /Now +Stopping\. Running 1 job\. 1 job paused, waiting for mains power\n/,
  );
  expect((await call('doctor', {})).checks).toContainEqual(
    expect.objectContaining({ name: 'engine', status: 'warning' }),
  );

  await print('stop');
  const { code, stderr } = await waiting;
  expect(code).toBe(0);
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/^Waiting for 2 jobs to finish\. To stop now .*: lull stop\./),
    'Job 1 (upload): Paused, waiting for mains power.',
  ]);
});

test('resume says whether it ended a pause', async () => {
  const sandbox = createSandbox();
  await sandbox.lull('pause');
  expect((await sandbox.lull('resume')).stdout).toBe('Resumed.\n');
  expect((await sandbox.lull('resume')).stdout).toBe('Lull was not paused.\n');
});
