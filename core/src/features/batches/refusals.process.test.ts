import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { making, MIRROR, runWith, specWith, treeOf } from '../../../test/batch-results.ts';
import { ended, ranIn, withFiles } from '../../../test/batches.ts';
import type { Hosted } from '../../../test/hosted.ts';
import { until } from '../../../test/sandbox.ts';

const AS_JPEG = '../out/{reldir}/{stem}.jpg';
const FLAT = '../out/{name}';

/** Starts batch "in" in a queue that runs nothing. */
async function startWaiting(hosted: Hosted, out: string, pending: number, overwrite = false): Promise<void> {
  await hosted.call('queues.set', { name: 'later', when: 'manual' });
  await hosted.call('batches.start', specWith(hosted, out, { overwrite, job: { queue: 'later' } }));
  await expect
    .poll(() => hosted.call('batches.get', { name: 'in' }))
    .toMatchObject({ state: 'working', counts: { pending } });
}

test('a template with no placeholder is refused at saving', async () => {
  const hosted = await withFiles('a');
  for (const method of ['batches.start', 'batches.try', 'batches.preview'] as const)
    await expect(hosted.call(method, specWith(hosted, 'Small/x.jpg'))).rejects.toThrow('has no placeholder');
  expect((await hosted.call('batches.list', {})).items).toEqual([]);
});

test.each([
  ['two endings', AS_JPEG, 'a.png', 'a.jpg'],
  ['two folders', FLAT, 'x/a', 'y/z/a'],
  ['two ways to store an accent', FLAT, 'x/\u00e9', 'y/e\u0301'],
  ['a file and its own place', '{dir}/{stem}.jpg', 'a.png', 'a.jpg'],
])(
  'files with one result are both refused, even with overwrite, and the rest run: %s',
  async (_, out, ...pair) => {
    const hosted = await withFiles(...pair, 'other.png');
    const preview = await hosted.call('batches.preview', specWith(hosted, out, { overwrite: true }));
    expect(preview).toMatchObject({ matched: 3, toRun: 1, refused: 2, inTheWay: 0, problemCount: 2 });

    const batch = await runWith(hosted, out, { overwrite: true });
    expect(batch).toMatchObject({
      health: 'incomplete',
      done: 1,
      refused: 2,
      lastPass: { result: 'failed' },
    });
    expect(batch.problems).toEqual(expect.arrayContaining(preview.problems));
    expect(batch.problems).toContainEqual({
      path: hosted.sandbox.path(`in/${pair[0]}`),
      message: expect.stringContaining(`would also be that of ${pair[1]}`),
    });
    expect(ranIn(hosted)).toEqual(['other.png']);

    const excludes = [`./${pair[1]}`];
    expect(await runWith(hosted, out, { overwrite: true, excludes })).toMatchObject({
      health: 'ok',
      done: 2,
    });
  },
);

test('a link that joins two results folders is seen through, and case counts where the drive keeps it apart', async () => {
  const hosted = await withFiles('x/a', 'y/a', 'B', 'b');
  mkdirSync(hosted.sandbox.path('out/x'), { recursive: true });
  symlinkSync('x', hosted.sandbox.path('out/y'));
  expect(await runWith(hosted, MIRROR)).toMatchObject({ refused: 2 });
  expect(ranIn(hosted)).toEqual(['B', 'b']);
});

test('a done file keeps its result from a newcomer, until it has gone itself', async () => {
  const hosted = await withFiles('a.png');
  const { sandbox } = hosted;
  await runWith(hosted, AS_JPEG);
  sandbox.write('in/a.gif', 'gif');
  sandbox.write('in/a.png', 'png');
  const { problems } = await runWith(hosted, AS_JPEG);
  expect([problems.map(({ path }) => path), sandbox.read('out/a.jpg')]).toEqual([
    [sandbox.path('in/a.gif')],
    'png1',
  ]);

  rmSync(sandbox.path('in/a.png'));
  expect(await runWith(hosted, AS_JPEG)).toMatchObject({ health: 'ok' });
  expect(sandbox.read('out/a.jpg')).toBe('gif1');
});

test('only overwrite replaces a stranger or a retouched result, and nothing replaces a folder', async () => {
  const hosted = await withFiles('retouched');
  const { sandbox, call } = hosted;
  await runWith(hosted, MIRROR);
  for (const name of ['retouched', 'stranger', 'folder']) sandbox.write(`in/${name}`, 'new');
  for (const name of ['retouched', 'stranger', 'folder/inner']) sandbox.write(`out/${name}`, 'mine');
  await expect(call('batches.try', specWith(hosted, MIRROR))).rejects.toThrow('is a folder');

  const { problems, inTheWay } = await runWith(hosted, MIRROR);
  expect([inTheWay, ...problems.map(({ message }) => message)]).toEqual([
    2,
    expect.stringContaining('is a folder'),
    expect.stringContaining('has been changed since this batch made it'),
    expect.stringContaining('this batch did not make it'),
  ]);
  expect(Object.values(treeOf(sandbox, 'out'))).toEqual(['mine', 'mine', 'mine']);

  expect(await runWith(hosted, MIRROR, { overwrite: true })).toMatchObject({ refused: 1, done: 2 });
  expect(treeOf(sandbox, 'out')).toEqual({ retouched: 'new1', stranger: 'new1', 'folder/inner': 'mine' });
});

test('a refusal asks for attention until it is dismissed, and a further one asks again', async () => {
  const hosted = await withFiles('a');
  const { sandbox, call } = hosted;
  const attention = async (): Promise<string> => JSON.stringify(await call('attention.list', {}));
  sandbox.write('out/a', 'mine');
  await runWith(hosted, MIRROR);
  expect(await attention()).toContain('1 file was refused');
  await call('attention.dismiss', { batch: 'in' });
  await runWith(hosted, MIRROR);
  expect(await attention()).toBe('[]');
  for (const name of ['in/b', 'out/b']) sandbox.write(name, 'x');
  await runWith(hosted, MIRROR);
  expect(await attention()).toContain('2 files were refused');
});

test('a file that appears during the run is not replaced, until the batch may overwrite', async () => {
  const hosted = await withFiles('a');
  const { sandbox } = hosted;
  const command = `${making()}; ${until('../go')}`;
  await hosted.call('batches.start', specWith(hosted, MIRROR, {}, command));
  await expect.poll(() => ranIn(hosted)).toEqual(['a']);
  sandbox.write('out/a', 'mine');
  sandbox.write('go');
  expect(await ended(hosted)).toMatchObject({ health: 'failed' });
  await hosted.call('batches.retry', { name: 'in' });
  expect(await ended(hosted)).toMatchObject({ health: 'failed' });
  expect(treeOf(sandbox, 'out')).toEqual({ a: 'mine' });

  expect(await runWith(hosted, MIRROR, { overwrite: true }, command)).toMatchObject({ health: 'ok' });
  expect(treeOf(sandbox, 'out')).toEqual({ a: 'x1' });
});

test('turning overwrite on or off reaches the waiting jobs', async () => {
  const hosted = await withFiles('a', 'b');
  const { sandbox, call } = hosted;
  await startWaiting(hosted, MIRROR, 2);
  sandbox.write('out/a', 'mine');
  const later = { job: { queue: 'later' } };
  expect(await call('batches.start', specWith(hosted, MIRROR, { ...later, overwrite: true }))).toMatchObject({
    updated: 2,
  });
  expect(await runWith(hosted, MIRROR)).toMatchObject({ refused: 1, counts: { failed: 0, succeeded: 1 } });
  expect(treeOf(sandbox, 'out')).toEqual({ a: 'mine', b: 'x1' });
});

test('a new template that gives waiting files one result is shown first, and starts neither', async () => {
  const hosted = await withFiles('x/a', 'y/a', 'y/b');
  await startWaiting(hosted, MIRROR, 3, true);
  expect(await hosted.call('batches.preview', specWith(hosted, FLAT))).toMatchObject({ refused: 2 });
  expect(await runWith(hosted, FLAT, { overwrite: true })).toMatchObject({ refused: 2, total: 1, done: 1 });
  expect(treeOf(hosted.sandbox, 'out')).toEqual({ b: 'x1' });
});

test('a redo refuses the done files that a new template gives one result', async () => {
  const hosted = await withFiles('x/a', 'y/a', 'y/b');
  await runWith(hosted, MIRROR);
  const flat = specWith(hosted, '../flat/{name}', { overwrite: true });
  expect(await hosted.call('batches.start', { ...flat, redo: true })).toMatchObject({ redone: 1 });
  expect(await ended(hosted)).toMatchObject({ refused: 2, done: 1, earlier: 0, health: 'incomplete' });
  expect(existsSync(hosted.sandbox.path('flat/a'))).toBe(false);
});

test('an edit in place needs overwrite, is whole or absent, and is not done again, not even after a move', async () => {
  const hosted = await withFiles('a', 'bad');
  const { sandbox } = hosted;
  const command = `${making()}; [ {name} != bad ]`;
  const { problems } = await runWith(hosted, '{}', {}, command);
  expect(problems.map(({ message }) => message)).toEqual(
    Array(2).fill(expect.stringContaining('the file itself')),
  );

  await runWith(hosted, '{}', { overwrite: true }, command);
  await runWith(hosted, '{}', { overwrite: true }, command);
  renameSync(sandbox.path('in/a'), sandbox.path('in/b'));
  expect(await runWith(hosted, '{}', { overwrite: true }, command)).toMatchObject({ done: 1, moved: 1 });
  expect(treeOf(sandbox, 'in')).toEqual({ b: 'x1', bad: 'x' });
});
