import { mkdtempSync, mkdirSync, rmSync, symlinkSync, unlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { ended, LOG, pauseAfter, ranIn, runBatch, specOf, withFiles } from '../../../test/batches.ts';
import { until } from '../../../test/sandbox.ts';

const IN = { name: 'in' };
const [OLD, NEW] = ['echo old {rel} >> ../log', 'echo new {rel} >> ../log'];

test('the waiting files of a paused batch take its new command and queue', async () => {
  const hosted = await withFiles(...Array.from({ length: 20 }, (_, index) => `${index + 10}`));
  const { call } = hosted;
  await pauseAfter(hosted, 4, OLD);
  await call('queues.set', { name: 'later', when: 'manual' });
  const edit = specOf(hosted, NEW, { ...IN, job: { queue: 'later' } });
  expect(await call('batches.preview', edit)).toMatchObject({ toUpdate: 16, earlier: 4 });
  expect(await call('batches.start', edit)).toMatchObject({
    changes: [
      { field: 'command', to: NEW },
      { field: 'queue', from: 'default', to: 'later' },
    ],
    updated: 16,
  });
  expect(await call('jobs.count', { queue: 'later' })).toMatchObject({ pending: 16 });
  await call('drains.start', { queue: 'later' });
  expect(await ended(hosted)).toMatchObject({ total: 20, done: 16, earlier: 4, health: 'outdated' });
  expect(ranIn(hosted).map((line) => line.slice(0, 3))).toEqual([
    ...Array(16).fill('new'),
    ...Array(4).fill('old'),
  ]);
});

test('files that were done with an earlier command are counted apart until they are redone', async () => {
  const hosted = await withFiles('a', 'b', 'deleted');
  await runBatch(hosted, OLD, IN);
  expect(await runBatch(hosted, OLD, { ...IN, job: { timeoutMs: 60_000 } })).toMatchObject({
    done: 3,
    health: 'ok',
  });
  expect(await runBatch(hosted, NEW, IN)).toMatchObject({ done: 0, earlier: 3, health: 'outdated' });
  expect(await runBatch(hosted, OLD, IN)).toMatchObject({ done: 3, earlier: 0, health: 'ok' });
  await runBatch(hosted, NEW, IN);
  rmSync(hosted.sandbox.path('in/deleted'));
  expect(await hosted.call('batches.redo', IN)).toMatchObject({ redone: 2 });
  expect(await ended(hosted)).toMatchObject({ total: 2, done: 2, earlier: 0, health: 'ok' });
  expect(ranIn(hosted)).toEqual(['new a', 'new b', 'old a', 'old b', 'old deleted']);
});

test('a redo also covers the file that was running the earlier command, once that run has ended', async () => {
  const hosted = await withFiles('a');
  const { call, sandbox } = hosted;
  await call('batches.start', specOf(hosted, `${OLD}; ${until('../go')}`, IN));
  await expect.poll(() => ranIn(hosted)).toEqual(['old a']);
  expect(await call('batches.start', { ...specOf(hosted, NEW, IN), redo: true })).toMatchObject({
    counts: { running: 1, pending: 0 },
  });
  sandbox.write('go');
  expect(await ended(hosted)).toMatchObject({ done: 1, earlier: 0 });
  expect(ranIn(hosted)).toEqual(['new a', 'old a']);
});

test('a trial of an unsaved command records nothing', async () => {
  const hosted = await withFiles('a');
  const before = await runBatch(hosted, OLD, IN);
  const tryNew = async () => hosted.finished((await hosted.call('batches.try', specOf(hosted, NEW, IN))).id);
  expect(await tryNew()).toMatchObject({ state: 'succeeded', name: 'a', batch: null });
  hosted.sandbox.write('in/b');
  expect(await tryNew()).toMatchObject({ state: 'succeeded', name: 'b', batch: null });
  expect(await hosted.call('batches.get', IN)).toEqual(before);
  await runBatch(hosted, OLD, IN);
  expect(ranIn(hosted)).toEqual(['new a', 'new b', 'old a', 'old b']);
});

test('a batch that is saved during a trial waits for it, and a second trial takes another file', async () => {
  const hosted = await withFiles('done');
  const { call, sandbox } = hosted;
  for (const name of ['default', 'wide']) await call('queues.set', { name, concurrency: 4 });
  await runBatch(hosted, OLD, IN);
  sandbox.write('in/a');
  const edit = specOf(hosted, `${NEW}; ${until('../go')}`, { ...IN, job: { queue: 'wide' } });
  const first = await call('batches.try', edit);
  await expect.poll(() => ranIn(hosted)).toEqual(['new a', 'old done']);
  await call('batches.try', edit);
  await expect.poll(() => ranIn(hosted)).toEqual(['new a', 'new done', 'old done']);
  await expect(call('batches.try', edit)).rejects.toThrow('There is no file to try');
  await call('batches.start', { ...edit, redo: true });
  await expect
    .poll(() => call('batches.get', IN))
    .toMatchObject({ counts: { pending: 2, running: 0 }, waitingFor: `its turn after job ${first.id}` });

  sandbox.write('go');
  expect(await ended(hosted)).toMatchObject({ done: 2, health: 'ok' });
  expect(ranIn(hosted)).toEqual(['new a', 'new a', 'new done', 'new done', 'old done']);
});

test.each([
  ['its name', IN],
  ['no name', {}],
  ['another name', { name: 'first' }],
])(
  'a new batch waits for the running trials of other commands in its folder, which had %s',
  async (_name, named) => {
    const hosted = await withFiles('a', 'b');
    const { call, sandbox } = hosted;
    await call('queues.set', { name: 'default', concurrency: 4 });
    for (const [index, word] of ['one', 'two'].entries()) {
      await call('batches.try', specOf(hosted, `echo ${word} {rel} >> ../log; ${until('../go')}`, named));
      await expect.poll(() => ranIn(hosted)).toHaveLength(index + 1);
    }
    expect(
      ranIn(hosted)
        .map((line) => line.slice(4))
        .sort(),
    ).toEqual(['a', 'b']);
    await call('batches.start', specOf(hosted, NEW, IN));
    await expect
      .poll(() => call('batches.get', IN))
      .toMatchObject({ counts: { pending: 2 }, waitReason: 'turn' });
    sandbox.write('go');
    expect(await ended(hosted)).toMatchObject({ done: 2, health: 'ok' });
  },
);

test.each([
  ['saved', (hosted) => hosted.call('batches.start', specOf(hosted, OLD, IN))],
  ['cancelled', (hosted) => hosted.call('batches.cancel', IN)],
  ['tried again', (hosted) => hosted.call('batches.try', specOf(hosted, LOG, IN))],
])('a trial that still waits when its batch is %s never runs, even by a retry', async (_name, act) => {
  const hosted = await withFiles('a');
  const { call } = hosted;
  await runBatch(hosted, OLD, IN);
  const { id } = await call('batches.try', specOf(hosted, NEW, { ...IN, job: { needs: ['path:absent'] } }));
  await act(hosted);
  expect(await hosted.finished(id)).toMatchObject({ state: 'cancelled', attempts: 0 });
  expect(await call('jobs.retry', { ids: [id] })).toMatchObject({
    changed: 0,
    refused: [{ message: expect.stringContaining('was a trial of unsaved settings') }],
  });
});

test('a batch is not moved to a folder of other files while its done files are in the old one', async () => {
  const hosted = await withFiles('a');
  const { call, sandbox } = hosted;
  await runBatch(hosted, OLD, IN);
  const move = () => call('batches.move', { ...IN, folder: sandbox.path('other') });
  sandbox.write('other/a', 'another file');
  await expect(move()).rejects.toThrow('such as a, are still in');
  sandbox.write('other/a', 'x');
  expect(await move()).toMatchObject({ folder: sandbox.path('other'), done: 1 });
});

test('a redo leaves out the done and the running files that are now excluded', async () => {
  const hosted = await withFiles('a', 'raw/done', 'raw/slow');
  const { call, sandbox } = hosted;
  await call('batches.start', specOf(hosted, `${OLD}; [ {rel} != raw/slow ] || ${until('../go')}`, IN));
  await expect.poll(() => call('batches.get', IN)).toMatchObject({ done: 2, counts: { running: 1 } });
  const edit = specOf(hosted, NEW, { ...IN, excludes: ['raw'] });
  expect(await call('batches.start', { ...edit, redo: true })).toMatchObject({ redone: 1 });
  sandbox.write('go');
  expect(await ended(hosted)).toMatchObject({ total: 1, done: 1, health: 'ok' });
  expect(ranIn(hosted)).toEqual(['new a', 'old a', 'old raw/done', 'old raw/slow']);
});

test.each([
  ['gets no further attempt', [['a']], { total: 0 }, 1],
  ['and taken back gets its next attempt', [['a'], []], { total: 1, done: 1 }, 2],
])('a file that is excluded while it runs %s', async (_name, edits, tally, runs) => {
  const hosted = await withFiles('a');
  const { call, sandbox } = hosted;
  const failsOnce = `${LOG}; ${until('../go')}; [ "$(wc -l < ../log)" -gt 1 ]`;
  const spec = specOf(hosted, failsOnce, { ...IN, job: { attempts: 2, backoffMs: 1 } });
  await call('batches.start', spec);
  await expect.poll(() => ranIn(hosted)).toEqual(['a']);
  for (const excludes of edits) await call('batches.start', { ...spec, excludes });
  sandbox.write('go');
  expect(await ended(hosted)).toMatchObject(tally);
  expect(ranIn(hosted)).toHaveLength(runs);
});

test('a retry of a replaced job never runs its file twice, nor with the old command', async () => {
  const hosted = await withFiles('a');
  const { call, sandbox } = hosted;
  const fails = `${NEW}; test -e ../fixed`;
  await runBatch(hosted, `${OLD}; false`, IN);
  await runBatch(hosted, fails, IN);
  await call('queues.pause', { name: 'default' });
  sandbox.write('log');
  await call('batches.retry', IN);
  await call('jobs.retry', { ids: [1] });
  expect(await call('jobs.count', {})).toMatchObject({ pending: 1 });
  await call('queues.resume', { name: 'default' });
  await ended(hosted);
  expect(ranIn(hosted)).toEqual(['new a']);

  sandbox.write('fixed');
  await call('jobs.retry', { ids: [1] });
  expect(await ended(hosted)).toMatchObject({ done: 1 });
  expect((await call('jobs.retry', { ids: [1] })).refused?.[0]?.message).toContain(
    'Job 3 has replaced job 1, and has done its file.',
  );
  expect(ranIn(hosted)).toEqual(['new a', 'new a']);
});

test('a preview says what a new batch would change in an old one', async () => {
  const hosted = await withFiles('a');
  const { call } = hosted;
  await call('batches.start', specOf(hosted, LOG, { watch: true }));
  expect(await call('batches.preview', specOf(hosted, LOG, { job: { priority: 'normal' } }))).toMatchObject({
    exists: true,
    changes: [{ field: 'watch', from: 'on', to: null }],
  });
  expect((await call('batches.preview', specOf(hosted, NEW, { ...IN, watch: true }))).changes).toEqual([
    { field: 'command', label: 'Command', from: LOG, to: NEW },
  ]);
  expect(await call('batches.preview', specOf(hosted, NEW))).toMatchObject({
    name: 'in-2',
    changes: [],
    sameFolder: ['in'],
  });
});

test('an edit saves only what was edited, and refuses a setting that was also changed elsewhere', async () => {
  const hosted = await withFiles('a');
  const { call } = hosted;
  const { spec: opened } = await runBatch(hosted, OLD, IN);
  await runBatch(hosted, NEW, IN);
  const saved = await call('batches.edit', {
    ...IN,
    opened,
    edited: { ...opened, excludes: ['b'], again: true },
  });
  expect(saved.spec).toMatchObject({ excludes: ['b'], again: true, job: { command: NEW } });

  const edited = { ...opened, hidden: true, job: { command: LOG } };
  await expect(call('batches.edit', { ...IN, opened, edited })).rejects.toThrow(`Command is now: ${NEW}`);
  expect((await call('batches.get', IN)).spec).toEqual(saved.spec);
});

test('a new batch with the name of a removed one starts clean, and an old job cannot be retried into it', async () => {
  const hosted = await withFiles('a');
  await runBatch(hosted, `${OLD}; false`, IN);
  await hosted.call('batches.remove', IN);
  expect(await runBatch(hosted, NEW, IN)).toMatchObject({ done: 1, health: 'ok' });
  expect(await hosted.call('jobs.count', { batch: 'in', current: true })).toMatchObject({
    succeeded: 1,
    failed: 0,
  });
  expect((await hosted.call('jobs.retry', { ids: [1] })).refused?.[0]?.message).toContain(
    'has replaced job 1',
  );
});

test.runIf(process.platform === 'linux')(
  'a drive that was once seen mounted stays guarded when the batch runs again while it is away',
  async () => {
    const hosted = await withFiles('a');
    const { call, sandbox } = hosted;
    // A link to another file system looks like a mount point, and needs no privileges.
    const [drive, elsewhere] = [sandbox.path('drive'), mkdtempSync('/dev/shm/lull-')];
    onTestFinished(() => rmSync(elsewhere, { recursive: true }));
    symlinkSync(elsewhere, drive);
    const more = { ...IN, job: { needs: [`path:${drive}`] } };
    await runBatch(hosted, OLD, more);

    unlinkSync(drive);
    mkdirSync(drive);
    sandbox.write('in/b');
    for (const command of [OLD, NEW]) {
      await call('batches.start', specOf(hosted, command, more));
      await expect
        .poll(() => call('batches.get', IN))
        .toMatchObject({ state: 'working', waitReason: 'need', waitingFor: expect.stringContaining(drive) });
    }
    await call('drains.start', { queue: 'default' });
    await expect.poll(() => call('drains.list', {})).toMatchObject([{ report: { held: 1 } }]);
    expect(ranIn(hosted)).toEqual(['old a']);

    await runBatch(hosted, NEW, IN);
    expect(ranIn(hosted)).toEqual(['new b', 'old a']);
  },
);
