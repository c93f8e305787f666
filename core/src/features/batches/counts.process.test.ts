import { expect, test } from 'vitest';
import { making, MIRROR, runWith, specWith } from '../../../test/batch-results.ts';
import { ended, runBatch, specOf, withFiles } from '../../../test/batches.ts';
import { attentionWord, formatBatchPercent, formatBatchProgress, type Batch } from '../../contract/index.ts';

const name = 'in';
const shown = (batch: Batch): string => `${formatBatchProgress(batch)} ${formatBatchPercent(batch)}`.trim();

test('a refused file is among the total that is shown, once, and `total` stays the files with a job', async () => {
  const hosted = await withFiles('a', 'é/b', 'c');
  const { sandbox, call } = hosted;
  sandbox.write('out/c', 'mine');
  const first = await runWith(hosted, MIRROR);
  expect([shown(first), first.total]).toEqual(['2 of 3', 2]);
  expect((await sandbox.lull('batch', 'show', name)).stdout).toMatch(/Done +2 of 3, 1 refused\n/);
  expect((await call('attention.list', {})).map(attentionWord)).toEqual(['Refused']);

  for (const path of ['in/é/b', 'out/é/b']) sandbox.write(path, 'changed since');
  expect(await runWith(hosted, MIRROR)).toMatchObject({ refused: 2, totalWithRefused: 3 });
});

test('a line that makes no job is among the total that is shown, and so is one whose result is refused', async () => {
  const hosted = await withFiles();
  const { sandbox } = hosted;
  sandbox.write('list', 'a,1\nb\nc,3\n');
  sandbox.write('out/3', 'mine');
  const list = ['--name', name, '--from', 'list', '--colsep', ','];
  await sandbox.lull('each', ...list, '--out', 'out/{2}', '--', 'echo {1} > {out}');
  await ended(hosted, name);
  expect((await sandbox.lull('batch', 'show', name)).stdout).toMatch(/Done +1 of 3, 2 refused\n/);
});

test('failures are no progress, and a halt has one name wherever it holds jobs', async () => {
  const hosted = await withFiles('a', 'b', 'c', 'd');
  const { call } = hosted;
  await call('queues.set', { name: 'default', concurrency: 1 });
  await call('batches.start', specOf(hosted, 'false {}', { name, haltAfter: 2 }));
  await expect.poll(async () => (await call('batches.get', { name })).halt).not.toBeNull();
  expect(shown(await call('batches.get', { name }))).toBe('0 of 4 0%');
  expect((await call('attention.list', {})).map(attentionWord)).toEqual(['Halted', 'Failed']);

  const queueWait = async (): Promise<unknown> =>
    (await call('queues.list', {})).find((queue) => queue.name === 'default')?.waitingFor;
  await expect.poll(queueWait).toBe('batch "in" to be resumed');
  await call('jobs.add', { command: 'true', delayMs: 3_600_000 });
  expect(await queueWait()).toBeNull();

  await call('batches.cancel', { name });
  expect((await hosted.sandbox.lull('batch', 'show', name)).stdout).toMatch(
    /Last pass +Cancelled, with failures/,
  );
});

test('files of an earlier command are no progress, and are not offered for a redo that is under way', async () => {
  const hosted = await withFiles('a', 'b');
  const { sandbox, call } = hosted;
  await runWith(hosted, MIRROR);
  sandbox.write('in/c');
  await call('queues.set', { name: 'later', when: 'manual' });
  const changed = specWith(hosted, MIRROR, { job: { queue: 'later' } }, making('2'));
  await call('batches.start', changed);
  await expect.poll(async () => (await call('batches.get', { name })).state).toBe('working');
  const waiting = await call('batches.get', { name });
  expect([shown(waiting), waiting.earlier, waiting.redoing]).toEqual(['0 of 3 0%', 2, 0]);

  // The second call is answered while the redo still looks at the disk.
  const [after, during] = await Promise.all([call('batches.redo', { name }), call('batches.get', { name })]);
  expect(during).toMatchObject({ earlier: 2, redoing: 2 });
  expect(after).toMatchObject({ earlier: 0, redoing: 0, redone: 2 });
});

test('the counts of a pass that took only some files say that they are that pass’s', async () => {
  const hosted = await withFiles('a', 'b');
  const lastPass = async (): Promise<string> => (await hosted.sandbox.lull('batch', 'show', name)).stdout;
  await runBatch(hosted, 'test {name} = a', { name });
  expect(await lastPass()).not.toContain('In that pass');
  await hosted.call('batches.retry', { name });
  await ended(hosted, name);
  expect(await lastPass()).toMatch(/Done +1 of 2, 1 failed\n[^]*In that pass, 1 of 1 file failed/);
});
