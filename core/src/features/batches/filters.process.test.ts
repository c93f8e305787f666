import { renameSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ended, LOG, ranIn, runBatch, specOf, withFiles } from '../../../test/batches.ts';
import type { Hosted } from '../../../test/hosted.ts';
import { createSandbox } from '../../../test/world.ts';
import { DAY, SECOND } from '../../contract/index.ts';

function write({ sandbox }: Pick<Hosted, 'sandbox'>, name: string, bytes: number, ageMs = 0): void {
  const at = new Date(Date.now() - ageMs);
  utimesSync(sandbox.write(`in/${name}`, 'x'.repeat(bytes)), at, at);
}

test('a preview, a trial and a pass take the same files', async () => {
  const hosted = await withFiles();
  write(hosted, 'a-young', 5, DAY);
  write(hosted, 'b-ancient', 5, 40 * DAY);
  write(hosted, 'c-small', 1, 10 * DAY);
  write(hosted, 'd-large', 50, 10 * DAY);
  write(hosted, 'e-right', 5, 10 * DAY);
  write(hosted, 'f-right', 9, 10 * DAY);
  const filters = { olderThanMs: 7 * DAY, newerThanMs: 30 * DAY, minSizeBytes: 2, maxSizeBytes: 9 };
  const spec = specOf(hosted, LOG, filters);

  expect(await hosted.call('batches.preview', spec)).toMatchObject({ matched: 2, toRun: 2, filtered: 4 });
  expect(await hosted.finished((await hosted.call('batches.try', spec)).id)).toMatchObject({
    name: 'e-right',
  });
  expect(await runBatch(hosted, LOG, filters)).toMatchObject({ health: 'ok', total: 2 });
  expect(ranIn(hosted)).toEqual(['e-right', 'f-right']);
});

test('a watch takes a file once it is old enough, also one that is dated in the future', async () => {
  const hosted = await withFiles();
  write(hosted, 'young', 1);
  write(hosted, 'future', 1, -400 * DAY);
  write(hosted, 'never', 9);
  const since = Date.now();
  await hosted.call(
    'batches.start',
    specOf(hosted, LOG, { watch: true, olderThanMs: 5 * SECOND, maxSizeBytes: 1 }),
  );
  await expect.poll(() => ranIn(hosted), { timeout: 25_000 }).toEqual(['future', 'young']);
  for (const { createdAt } of (await hosted.call('jobs.list', {})).items)
    expect(Date.parse(createdAt) - since).toBeGreaterThan(4.5 * SECOND);
});

test('a done file that falls out of a filter keeps its record, also when it is moved meanwhile', async () => {
  const hosted = await withFiles('a');
  await runBatch(hosted, LOG);
  renameSync(hosted.sandbox.path('in/a'), hosted.sandbox.path('in/b'));
  expect(await runBatch(hosted, LOG, { minSizeBytes: 100 })).toMatchObject({ done: 1, health: 'ok' });
  expect(await runBatch(hosted, LOG)).toMatchObject({ done: 1, total: 1, taken: 0 });
  expect(ranIn(hosted)).toEqual(['a']);
});

test('a new filter cancels the waiting jobs of the files that it leaves out, and a redo passes them by', async () => {
  const hosted = await withFiles();
  const { call } = hosted;
  write(hosted, 'large', 50);
  write(hosted, 'small', 1);
  await call('queues.set', { name: 'later', when: 'manual' });
  const waiting = specOf(hosted, LOG, { name: 'in', job: { queue: 'later' } });
  await call('batches.start', waiting);
  await expect.poll(() => call('batches.get', { name: 'in' })).toMatchObject({ counts: { pending: 2 } });

  const { changes } = await call('batches.start', specOf(hosted, LOG, { name: 'in', minSizeBytes: 10 }));
  expect(changes).toContainEqual({ field: 'minSizeBytes', label: 'At least', from: null, to: '10 bytes' });
  expect(await ended(hosted)).toMatchObject({ total: 1, health: 'ok' });
  expect(ranIn(hosted)).toEqual(['large']);

  const other = specOf(hosted, `true; ${LOG}`, { name: 'in', maxSizeBytes: 10 });
  expect(await call('batches.start', { ...other, redo: true })).toMatchObject({ redone: 0 });
  await ended(hosted);
  expect(ranIn(hosted)).toEqual(['large', 'small']);
});

test('the filters go from flags to show, an export, and a file that changes them', async () => {
  const sandbox = createSandbox();
  write({ sandbox }, 'a', 2048, 3 * DAY);
  write({ sandbox }, 'b', 10, 3 * DAY);
  const each = (...flags: string[]) =>
    sandbox.lull('each', 'in', ...flags, '--queue', 'idle', '--', 'true', '{}');

  const clash = await each('--older-than', '7d', '--newer-than', '1d');
  expect(clash.code).toBe(2);
  expect(clash.stderr).toContain('No file can be older than 7d and newer than 1d.');
  for (const flag of ['--older-than', '--newer-than'])
    expect(await each(flag, '30')).toMatchObject({ code: 2, stderr: expect.stringContaining('has no unit') });
  expect((await each('--min-size', '12')).stderr).toContain('--min-size: "12" is not a size.');
  expect((await each('--min-size', '1K', '--dry-run')).stdout).toContain(
    '1 other is left out by age or size.',
  );

  await each('--older-than', '2d', '--max-size', '1M');
  expect((await sandbox.lull('batch', 'show', 'in')).stdout).toMatch(/Older than +2d\nAt most +1 MiB/);
  const { stdout: exported } = await sandbox.lull('export', '--batches');
  expect(exported).toMatch(/olderThan: 2d\n +maxSize: 1M/);
  for (const age of ['30', '"30"']) {
    const file = sandbox.write('bare.yaml', exported.replace('olderThan: 2d', `olderThan: ${age}`));
    const { code, stderr } = await sandbox.lull('apply', file, '--adopt');
    expect([code, stderr]).toEqual([2, expect.stringMatching(/unit|duration/)]);
  }
  await sandbox.json(
    'apply',
    sandbox.write('lull.yaml', exported.replace('maxSize: 1M', 'maxSize: 1K')),
    '--adopt',
  );
  expect(await sandbox.json('batch', 'show', 'in')).toMatchObject({ total: 1, spec: { maxSizeBytes: 1024 } });

  const both = sandbox.write('lull.yaml', exported.replace('maxSize: 1M', 'maxSize: 1K\n    minSize: 1M'));
  expect((await sandbox.lull('apply', both)).stderr).toContain(
    'No file can be at least 1 MiB and at most 1 KiB',
  );
});
