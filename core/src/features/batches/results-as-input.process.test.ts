import { renameSync, symlinkSync, mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { making, MIRROR, runWith, specWith, treeOf } from '../../../test/batch-results.ts';
import { LOG, ranIn, runBatch, withFiles } from '../../../test/batches.ts';

const BESIDE = '{dir}/{stem}-small.jpg';

test.each([BESIDE, 'Small/{reldir}/{name}', '{dir}/small/{name}', '{dir}/.{name}', '{}.jpg'])(
  'results at %s are no input to a preview, a pass or a trial, nor once the template has changed',
  async (out) => {
    const hosted = await withFiles('a.jpg', 'sub/b.jpg');
    const [hidden, again] = [{ hidden: true }, { hidden: true, again: true }];
    await runWith(hosted, out, hidden);
    expect(await hosted.call('batches.preview', specWith(hosted, out, again))).toMatchObject({
      matched: 2,
      toRun: 2,
      problemCount: 0,
    });
    await expect(hosted.call('batches.try', specWith(hosted, out, hidden))).rejects.toThrow('no file to try');
    expect(await runWith(hosted, out, hidden)).toMatchObject({ total: 2, taken: 0, health: 'ok' });

    expect(await runWith(hosted, MIRROR, again)).toMatchObject({ total: 2, done: 2, health: 'ok' });
    expect(treeOf(hosted.sandbox, 'out')).toEqual({ 'a.jpg': 'x1', 'sub/b.jpg': 'x1' });
  },
);

test('a temporary file is no input, even to a batch that takes hidden files and has no results', async () => {
  const hosted = await withFiles('.a', '.lull-tmp-0123456789ab/b');
  await runBatch(hosted, LOG, { hidden: true });
  expect(ranIn(hosted)).toEqual(['.a']);
});

test('a result stays one when it is retouched or moved, and a new file in the place of an orphan is not', async () => {
  const hosted = await withFiles('a.jpg', 'b.jpg', 'c.jpg');
  const { sandbox } = hosted;
  await runWith(hosted, BESIDE);
  sandbox.write('in/a-small.jpg', 'retouched');
  renameSync(sandbox.path('in/b-small.jpg'), sandbox.path('in/kept.jpg'));
  renameSync(sandbox.path('in/c.jpg'), sandbox.path('c.jpg'));
  sandbox.write('in/c-small.jpg', 'another');
  await runWith(hosted, MIRROR, { again: true });
  expect(Object.keys(treeOf(sandbox, 'out')).sort()).toEqual(['a.jpg', 'b.jpg', 'c-small.jpg']);
});

test('a results folder that is a link into the folder is not read', async () => {
  const hosted = await withFiles('a', 'inner/orphan');
  mkdirSync(hosted.sandbox.path('in/inner'), { recursive: true });
  symlinkSync('in/inner', hosted.sandbox.path('out'));
  await runWith(hosted, MIRROR);
  expect(await runWith(hosted, MIRROR)).toMatchObject({ total: 1, health: 'ok' });
});

test('a watch takes neither results nor temporary files, and goes on without a pause', async () => {
  const hosted = await withFiles('a.jpg', 'b.jpg', 'c.jpg', 'd.jpg');
  const { call, sandbox } = hosted;
  await call('batches.start', specWith(hosted, BESIDE, { watch: true, hidden: true }));
  const done = async (): Promise<number> => (await call('batches.get', { name: 'in' })).done;
  await expect.poll(done, { timeout: 25_000 }).toBe(4);
  // The results arrived before this file, so they have been judged by the time that it is done.
  sandbox.write('in/e.jpg', 'x');
  await expect.poll(done, { timeout: 25_000 }).toBe(5);
  expect(await call('batches.get', { name: 'in' })).toMatchObject({
    state: 'watching',
    health: 'ok',
    total: 5,
  });
});

test.each([BESIDE, 'Small/{name}'])(
  'a batch that is removed and made again refuses to replace the results at %s, and still takes none',
  async (out) => {
    const hosted = await withFiles('a.jpg');
    await runWith(hosted, out);
    await hosted.call('batches.remove', { name: 'in' });
    const { problems, ...again } = await runWith(hosted, out, {}, making('2'));
    expect(again).toMatchObject({ total: 0, health: 'incomplete', refused: 1, inTheWay: 1 });
    expect(problems[0]?.message).toContain('exists, and this batch did not make it');

    expect(await runWith(hosted, out, { overwrite: true }, making('2'))).toMatchObject({
      total: 1,
      health: 'ok',
    });
    expect(Object.values(treeOf(hosted.sandbox, 'in')).sort()).toEqual(['x', 'x2']);
  },
);
