import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { treeOf } from '../../../test/batch-results.ts';
import { ended } from '../../../test/batches.ts';
import { startHosted, type Hosted } from '../../../test/hosted.ts';
import type { Batch, BatchSpec } from '../../contract/index.ts';

function listOf({ sandbox }: Hosted, text: string, out: string, more: Partial<BatchSpec> = {}) {
  const job = { command: 'printf %s {} > {out}', out, ...more.job };
  return { name: 'in', folder: sandbox.work, from: '-', lines: { text }, ...more, job };
}

async function runList(hosted: Hosted, ...given: [string, string, Partial<BatchSpec>?]): Promise<Batch> {
  await hosted.call('batches.start', listOf(hosted, ...given));
  return ended(hosted);
}

test('lines with one result are refused however far apart, and so are a stranger and a way out', async () => {
  const hosted = await startHosted();
  hosted.sandbox.write('out/taken', 'mine');
  await hosted.call('queues.set', { name: 'later', when: 'manual' });
  const between = Array.from({ length: 600 }, (_, index) => `n${index}`);
  const list = listOf(hosted, ['x/a', ...between, 'y/a', 'taken', '..'].join('\n'), 'out/{name}', {
    job: { queue: 'later' },
  });
  const preview = await hosted.call('batches.preview', list);
  expect(preview).toMatchObject({ matched: 604, toRun: 600, refused: 4, inTheWay: 1 });

  await hosted.call('batches.start', list);
  await expect.poll(() => hosted.call('batches.get', { name: 'in' })).toMatchObject({ state: 'working' });
  const batch = await hosted.call('batches.get', { name: 'in' });
  expect(batch).toMatchObject({ total: 600, refused: 4, health: 'incomplete' });
  expect(batch.problems).toEqual(expect.arrayContaining(preview.problems));
  expect(batch.problems).toContainEqual({ path: '"x/a"', message: expect.stringContaining('that of "y/a"') });
});

test('a line of an earlier list keeps its result, is due when that has gone, and replaces it in a redo', async () => {
  const hosted = await startHosted();
  const { sandbox, call } = hosted;
  await runList(hosted, 'x/a\nb', 'out/{name}');
  expect(await call('batches.preview', listOf(hosted, 'y/a', 'out/{name}'))).toMatchObject({ refused: 1 });
  rmSync(sandbox.path('out/b'));
  expect(await runList(hosted, 'y/a\nb', 'out/{name}')).toMatchObject({ refused: 1, taken: 1 });
  expect(treeOf(sandbox, 'out')).toEqual({ a: 'x/a', b: 'b' });

  const other = listOf(hosted, 'y/a\nb', 'out/{name}', { job: { command: 'printf new%s {} > {out}' } });
  await call('batches.start', { ...other, dropOthers: true, redo: true });
  expect(await ended(hosted)).toMatchObject({ refused: 0, counts: { failed: 0 } });
  expect(treeOf(sandbox, 'out')).toEqual({ a: 'newy/a', b: 'newb' });
});

test('a line that names a result is no input, and one that names its own result needs overwrite', async () => {
  const hosted = await startHosted();
  hosted.sandbox.write('a', 'old');
  await runList(hosted, 'a', '{}.txt');
  expect(await runList(hosted, 'a\na.txt\n.lull-tmp-0123456789ab/a.txt', '{}.txt')).toMatchObject({
    total: 1,
    health: 'ok',
  });

  const inPlace = await runList(hosted, 'a', '{}', { again: true });
  expect([inPlace.problems[0]?.message, hosted.sandbox.read('a')]).toEqual([
    expect.stringContaining('the file itself'),
    'old',
  ]);
});

test('columns tell results apart, and a template with no placeholder is refused', async () => {
  const hosted = await startHosted();
  expect(await runList(hosted, 'a,1\nb,2', 'out/{2}', { colsep: ',' })).toMatchObject({ done: 2 });
  await expect(runList(hosted, 'a', 'out/one')).rejects.toThrow('has no placeholder');
});
