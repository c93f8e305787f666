import { expect, test } from 'vitest';
import { ended, specOf, withFiles } from '../../../test/batches.ts';
import { until } from '../../../test/sandbox.ts';
import { describeBatchWork, formatBatchPercent, HOUR, MINUTE } from '../../contract/index.ts';

const HALF_DONE = `echo 50% > "$LULL_PROGRESS"; ${until('../go')}`;

test("a running file's own progress counts, in the batch and in the CLI, before any has ended", async () => {
  const hosted = await withFiles('a', 'b', 'c');
  const { call, sandbox } = hosted;
  const read = () => call('batches.get', { name: 'in' });
  await call('queues.set', { name: 'default', concurrency: 1 });
  await call('batches.start', specOf(hosted, HALF_DONE));
  await expect.poll(async () => (await read()).leftMs).not.toBeNull();

  const [job] = (await call('jobs.list', { states: ['running'] })).items;
  const batch = await read();
  expect(batch).toMatchObject({ done: 0, partlyDone: 0.5, pausedFiles: 0, perMinute: null });
  // The other half of this file, and two more of twice its time so far.
  expect(batch.leftMs).toBeGreaterThanOrEqual(5 * (job?.activeMs ?? Infinity) - 5);
  expect([formatBatchPercent(batch), describeBatchWork(batch)]).toEqual([
    '16%',
    expect.stringMatching(/^About [\dms ]+ left$/),
  ]);
  const { stdout } = await sandbox.lull('batch', 'show', 'in');
  expect(stdout).toMatch(
    /Detail +About .* left\nDone +0 of 3, 1 running, 2 waiting\nProgress +16%\nStarted .* 50%\n/,
  );

  sandbox.write('go');
  expect(await ended(hosted)).toMatchObject({ partlyDone: 0, leftMs: null });
});

test('a paused file is not counted as running, and its time left stands still', async () => {
  const hosted = await withFiles('a', 'b');
  const { call, sandbox } = hosted;
  const read = () => call('batches.get', { name: 'in' });
  await call('batches.start', specOf(hosted, HALF_DONE));
  await expect.poll(read).toMatchObject({ partlyDone: 1, leftMs: expect.any(Number) });
  const ids = (await call('jobs.list', { states: ['running'] })).items.map(({ id }) => id);

  await call('jobs.pause', { ids: ids.slice(1) });
  expect(describeBatchWork(await read())).toMatch(/^About [\dms ]+ left · 1 file paused$/);
  expect((await sandbox.lull('batch', 'show', 'in')).stdout).toContain('0 of 2, 1 running, 1 paused\n');

  await call('jobs.pause', { ids: ids.slice(0, 1) });
  const countActive = async () => (await call('jobs.list', {})).items.filter((job) => job.activeAt).length;
  await expect.poll(countActive).toBe(0);
  const paused = await read();
  expect(describeBatchWork(paused)).toMatch(/^Waiting for .* · About [\dms ]+ of work left$/);
  expect((await sandbox.lull('batch', 'show', 'in')).stdout).toContain('0 of 2, 2 paused\n');
  expect((await read()).leftMs).toBe(paused.leftMs);
});

test("the time left follows the queue's rate", async () => {
  const hosted = await withFiles('a', 'b', 'c', 'd');
  await hosted.sandbox.lull('queue', 'set', 'default', '--rate', '1/1h');
  await hosted.call('batches.start', specOf(hosted, 'true'));
  const read = () => hosted.call('batches.get', { name: 'in' });
  await expect.poll(read).toMatchObject({ done: 1 });
  const { leftMs } = await read();
  expect(leftMs).toBeGreaterThan(3 * HOUR - 5 * MINUTE);
  expect(leftMs).toBeLessThan(3 * HOUR + MINUTE);
});
