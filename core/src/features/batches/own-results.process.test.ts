import { renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { making, MIRROR, runWith, specWith, treeOf } from '../../../test/batch-results.ts';
import { ended, ranIn, runBatch, withFiles } from '../../../test/batches.ts';
import { until } from '../../../test/sandbox.ts';

test('a result that has gone makes its file due, unless the job skipped its work', async () => {
  const hosted = await withFiles('a', 'b', 'skip');
  const [job, command] = [{ skipExit: [75] }, `${making()}; [ {name} != skip ] || exit 75`];
  await runWith(hosted, MIRROR, { job }, command);
  rmSync(hosted.sandbox.path('out/a'));
  const preview = await hosted.call('batches.preview', specWith(hosted, MIRROR, { job }, command));
  expect(preview).toMatchObject({ toRun: 1, samples: [{ result: hosted.sandbox.path('out/a') }] });
  expect(await runWith(hosted, MIRROR, { job }, command)).toMatchObject({ taken: 1, health: 'ok' });
  expect(ranIn(hosted)).toEqual(['a', 'a', 'b', 'skip']);
});

test('a changed file, a retried job and a redo each replace the result that the batch made', async () => {
  const hosted = await withFiles('a');
  const { sandbox, call } = hosted;
  await runWith(hosted, MIRROR);
  sandbox.write('in/a', 'new');
  await runWith(hosted, MIRROR);
  expect(sandbox.read('out/a')).toBe('new1');

  const ids = (await call('jobs.list', { batch: 'in', current: true })).items.map(({ id }) => id);
  await call('jobs.retry', { ids, anyState: true });
  expect(await ended(hosted)).toMatchObject({ health: 'ok' });
  expect(ranIn(hosted)).toHaveLength(3);

  await call('batches.start', { ...specWith(hosted, MIRROR, {}, making('2')), redo: true });
  expect(await ended(hosted)).toMatchObject({ health: 'ok', done: 1 });
  expect(treeOf(sandbox, 'out')).toEqual({ a: 'new2' });
});

test('another template counts as another command, and the earlier one counts again on its return', async () => {
  const hosted = await withFiles('a', 'b');
  await runWith(hosted, MIRROR);
  expect(await runWith(hosted, '../web/{name}')).toMatchObject({ health: 'outdated', earlier: 2, taken: 0 });
  expect(await runWith(hosted, MIRROR)).toMatchObject({ health: 'ok', done: 2, taken: 0 });

  rmSync(hosted.sandbox.path('out/a'));
  expect(await runWith(hosted, '../web/{name}')).toMatchObject({ earlier: 1, done: 1 });
  await hosted.call('batches.redo', { name: 'in' });
  await ended(hosted);
  expect(treeOf(hosted.sandbox, 'web')).toEqual({ a: 'x1', b: 'x1' });
});

test('a file that was done before the batch had results is due, since it has none', async () => {
  const hosted = await withFiles('a');
  await runBatch(hosted, 'cat {}', { name: 'in' });
  expect(await runWith(hosted, MIRROR)).toMatchObject({ health: 'ok', taken: 1, earlier: 0 });
  expect(treeOf(hosted.sandbox, 'out')).toEqual({ a: 'x1' });
});

test('a moved file is done again only if its result has another path', async () => {
  const hosted = await withFiles('x/a', 'x/b');
  const move = (from: string, to: string): void =>
    renameSync(hosted.sandbox.path(`in/${from}`), hosted.sandbox.path(`in/${to}`));
  await runWith(hosted, '../out/{name}');
  move('x/a', 'a');
  move('x/b', 'x/c');
  expect(await runWith(hosted, '../out/{name}')).toMatchObject({ moved: 1, taken: 1, total: 2 });
  expect(await runWith(hosted, '../out/{name}', { again: true })).toMatchObject({ taken: 2, health: 'ok' });
  expect(ranIn(hosted)).toEqual(['a', 'x/a', 'x/b', 'x/c', 'x/c']);
});

test.each(['relative', 'absolute', 'from above'])(
  'results inside a moved folder stay done and stay its own: %s',
  async (kind) => {
    const hosted = await withFiles('a');
    const { sandbox, call } = hosted;
    const start = { absolute: sandbox.path('in/'), 'from above': 'in/' }[kind] ?? '';
    const job = { cwd: kind === 'from above' ? sandbox.work : undefined };
    await runWith(hosted, `${start}{stem}-small`, { job }, '{ cat {}; printf 1; } > {out}');
    renameSync(sandbox.path('in'), sandbox.path('moved'));
    const { spec } = await call('batches.move', { name: 'in', folder: sandbox.path('moved') });
    await call('batches.start', spec);
    expect(await ended(hosted)).toMatchObject({ health: 'ok', done: 1, total: 1, taken: 0 });

    sandbox.write('moved/a', 'new');
    await call('batches.start', spec);
    expect(await ended(hosted)).toMatchObject({ health: 'ok' });
    expect(treeOf(sandbox, 'moved')).toEqual({ a: 'new', 'a-small': 'new1' });
  },
);

test('what trials make is the own of the batch, before it is saved and after', async () => {
  const hosted = await withFiles('a');
  const { sandbox, call, finished } = hosted;
  const out = '{stem}-small';
  async function tryWith(mark: string): Promise<void> {
    const { id } = await call('batches.try', specWith(hosted, out, {}, making(mark)));
    expect(await finished(id)).toMatchObject({ state: 'succeeded' });
    expect(treeOf(sandbox, 'in')).toEqual({ a: 'x', 'a-small': `x${mark}` });
  }
  await tryWith('1');
  await tryWith('2');
  expect(await runWith(hosted, out, {}, making('3'))).toMatchObject({ health: 'ok', done: 1 });
  await tryWith('4');
  expect(await runWith(hosted, out, { again: true }, making('3'))).toMatchObject({ health: 'ok', done: 1 });
  expect(sandbox.read('in/a-small')).toBe('x3');
});

test('a job that waited for a trial replaces what that made', async () => {
  const hosted = await withFiles('a');
  const { sandbox, call } = hosted;
  await call('batches.try', specWith(hosted, MIRROR, {}, `${making('T')}; ${until('../go')}`));
  await expect.poll(() => ranIn(hosted)).toEqual(['a']);
  await call('batches.start', specWith(hosted, MIRROR));
  await expect.poll(() => call('batches.get', { name: 'in' })).toMatchObject({ counts: { pending: 1 } });
  sandbox.write('go');
  expect(await ended(hosted)).toMatchObject({ health: 'ok' });
  expect(sandbox.read('out/a')).toBe('x1');
});
