import { mkdirSync, renameSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ended, LOG, ranIn, runBatch, withFiles } from '../../../test/batches.ts';
import { summary } from '../../../test/config.ts';
import type { Batch } from '../../contract/index.ts';
import { jsonSchemaOf } from './json-schemas.ts';

const LATER = 'queues: { later: { when: manual } }\n';

const fileWith = (keys = '', run = 'echo {rel} >> log'): string =>
  `batches:\n  in: { folder: in, run: '${run}'${keys && `, ${keys}`} }\n`;

async function start(...files: string[]) {
  const hosted = await withFiles(...files);
  const { call, sandbox, add, finished } = hosted;
  const apply = (text: string, more = {}) =>
    call('config.apply', { file: sandbox.path('lull.yaml'), text, ...more });
  const get = (): Promise<Batch> => call('batches.get', { name: 'in' });
  const scan = async () => finished(await add({ batch: 'in' }));
  const reach = (wanted: object) => expect.poll(get, { timeout: 30_000 }).toMatchObject(wanted);
  return { ...hosted, apply, get, scan, reach };
}

test('applying starts no pass, and a schedule of the same file makes one', async () => {
  const hosted = await start('a.jpg', 'b.txt');
  const { apply, call, get, sandbox } = hosted;
  const text = `schedules: { nightly: { cron: '@daily', batch: in } }\n${fileWith(`glob: '*.jpg', onSuccess: echo hook >> log`)}`;
  const dry = await apply(text, { dryRun: true });
  expect((await call('batches.list', {})).items).toEqual([]);
  expect(await apply(text)).toEqual({ ...dry, applied: true, warnings: [] });
  expect(summary(dry)).toEqual(['add batch in', 'add schedule nightly']);
  expect(await get()).toMatchObject({ scanned: false, openPass: null, source: sandbox.path('lull.yaml') });

  await call('schedules.run', { name: 'nightly' });
  await hosted.reach({ lastPass: { result: 'ok', hook: { name: 'on-success', failure: null } } });
  expect(ranIn(hosted)).toEqual(['a.jpg', 'hook']);
  expect((await apply(text)).changes).toEqual([]);
  expect(await apply(fileWith('', 'true {}'))).toMatchObject({
    warnings: [expect.stringContaining('1 file was done with an earlier command')],
  });
  expect(await get()).toMatchObject({ earlier: 1, openPass: null });
});

test('a watched batch starts at once, stops when it is taken out, and returns with its done files', async () => {
  const hosted = await start('a');
  const { apply, get, reach, sandbox, call } = hosted;
  await apply(fileWith('watch: true'));
  await reach({ state: 'watching', done: 1, openPass: null });

  expect(summary(await apply('batches: {}'))).toEqual(['remove batch in']);
  expect(await get()).toMatchObject({ state: 'finished', done: 1, takenOut: true, source: null });
  expect((await apply('batches: {}')).changes).toEqual([]);
  expect((await call('config.export', { batches: true })).config).not.toHaveProperty('batches');

  const { spec } = await get();
  await call('batches.edit', { name: 'in', opened: spec, edited: spec });
  await ended(hosted);
  sandbox.write('in/b');
  const back = await apply(fileWith('watch: true'), { file: sandbox.path('other.yaml') });
  expect(summary(back)).toEqual(['add batch in']);
  await reach({ state: 'watching', done: 2, takenOut: false });
  expect(ranIn(hosted)).toEqual(['a', 'b']);
}, 90_000);

test('a change reaches the waiting jobs in the same commit, and a paused batch stays paused', async () => {
  const hosted = await start('a', 'b', 'c');
  const { apply, call, get } = hosted;
  await apply(LATER + fileWith('queue: later'));
  await hosted.scan();
  await call('batches.pause', { name: 'in' });
  const run = 'echo new-{rel} >> log';
  const dry = await apply(fileWith('exclude: c', run), { dryRun: true });
  expect(await get()).toMatchObject({ total: 3, queue: 'later' });

  const { changes, warnings } = await apply(fileWith('exclude: c', run));
  expect(changes).toEqual(dry.changes);
  expect(changes).toMatchObject([
    { action: 'remove', name: 'later' },
    { type: 'batch', waitingJobs: 2 },
  ]);
  expect(warnings).toEqual([expect.stringContaining('leave out 1 file')]);
  expect(await get()).toMatchObject({ state: 'paused', total: 2 });
  await apply(fileWith('exclude: c, paused: false', run));
  expect((await ended(hosted)).lastPass).toMatchObject({ result: 'ok', reason: '2 files done' });
  expect(ranIn(hosted)).toEqual(['new-a', 'new-b']);
});

test('the waiting jobs of a batch that is taken out stay, and end its pass', async () => {
  const hosted = await start('a');
  await hosted.apply(LATER + fileWith('queue: later'));
  await hosted.scan();
  const { changes, warnings } = await hosted.apply(`${LATER}schedules: { s: { cron: '@daily', batch: in } }`);
  expect(changes[0]).toMatchObject({ type: 'batch', action: 'remove', waitingJobs: 1 });
  expect(warnings).toEqual([expect.stringContaining('schedule "s" still repeats it')]);
  await hosted.call('drains.start', { queue: 'later' });
  await hosted.reach({ lastPass: { reason: '1 file done' } });
});

test('a batch that stops watching finishes the scan that a job asked for', async () => {
  const hosted = await start('a');
  const { apply, sandbox, call } = hosted;
  renameSync(sandbox.path('in'), sandbox.path('away'));
  await apply(fileWith('watch: true'));
  await hosted.scan();
  await apply(fileWith());
  expect(await hosted.get()).toMatchObject({ lastPass: null, openPass: { cause: 'scan' } });
  renameSync(sandbox.path('away'), sandbox.path('in'));
  await call('batches.scan', { name: 'in' });
  await hosted.reach({ lastPass: { reason: '1 file done' } });
});

test('a missing folder is a warning, and another folder must hold the done files', async () => {
  const hosted = await start('a');
  const { apply, sandbox } = hosted;
  await apply(fileWith());
  await hosted.scan();
  await ended(hosted);
  const moved = fileWith().replace('folder: in', 'folder: new');
  mkdirSync(sandbox.path('new'));
  expect((await apply(moved)).problems).toEqual([{ line: 2, message: expect.stringContaining('still in') }]);

  renameSync(sandbox.path('in'), sandbox.path('new'));
  expect(await apply(fileWith())).toMatchObject({
    applied: true,
    warnings: [expect.stringContaining('does not exist')],
  });
  expect(summary(await apply(moved))).toEqual(['update batch in']);
  expect(await hosted.scan()).toMatchObject({ reason: 'Added jobs for 0 files' });
});

test('a batch made by hand is exported on request, and changes only when it is adopted', async () => {
  const [here, there] = [await start('a'), await start()];
  const job = { env: {}, priority: 'normal' as const, warnExit: [3], onFailure: 'true' };
  await runBatch(here, LOG, { globs: ['none', '*'], hidden: false, redoMoved: true, job });
  expect((await here.call('config.export', {})).config).not.toHaveProperty('batches');
  const { text, config } = await here.call('config.export', { batches: true });
  expect(new Ajv({ strict: false }).validate(jsonSchemaOf('config'), parse(text))).toBe(true);

  expect(await here.apply(text)).toMatchObject({ applied: true, changes: [] });
  expect(await here.apply('batches: {}')).toMatchObject({ changes: [], leftAlone: [{ name: 'in' }] });
  expect((await here.apply(fileWith())).problems[0]?.message).toMatch(/made by hand, and differs in: .*run/);
  expect(await here.apply(text, { adopt: true })).toMatchObject({ applied: true, changes: [] });
  expect(await here.get()).toMatchObject({ done: 1, earlier: 0, source: here.sandbox.path('lull.yaml') });
  expect((await here.call('config.export', {})).warnings).toEqual([expect.stringContaining('leaves out')]);

  await there.apply(text);
  expect((await there.call('config.export', { batches: true })).config).toEqual(config);
});

test.each([
  ['{ run: x }', 'needs a folder'],
  ['{ folder: in }', 'needs a command'],
  ['{ folder: in/a, run: x }', 'is a file'],
  ['{ folder: in, run: [gzip, {}] }', 'needs quotes'],
  ['{ folder: in, run: [cp, {stem}, x] }', 'needs quotes'],
  ["{ folder: in, run: 'mv {} {.}.x' }", '{stem}'],
  ['{ folder: in, run: x, glob: *.jpg }', 'needs quotes'],
  ["{ folder: in, run: x, glob: '../*' }", 'cannot match'],
  ['{ folder: in, run: x, globs: a }', 'Did you mean "glob"'],
  ['{ folder: in, run: x, watch: often }', 'not true or false'],
  ['{ folder: in, run: x, queue: idel }', 'Did you mean "idle"'],
  ['{ folder: in, http: "http://localhost/" }', 'Only a list can send requests'],
])('with the batch %s, nothing is applied, and its line is named', async (batch, cause) => {
  const { apply, call } = await start('a');
  const { problems } = await apply(`${fileWith('watch: true')}  bad: ${batch}\n`);
  expect(problems).toEqual([{ line: 3, message: expect.stringContaining(cause) }]);
  expect((await call('batches.list', {})).items).toEqual([]);
});

test('a schedule is not blamed for the mistake of its batch', async () => {
  const { apply } = await start('a');
  const { problems } = await apply(
    `${fileWith('watch: often')}schedules: { s: { cron: '@daily', batch: in } }`,
  );
  expect(problems.map(({ line }) => line)).toEqual([2]);
});

test('a hook that fails turns its pass into a warning, and its last lines are kept', async () => {
  const hosted = await start('a');
  await hosted.apply(fileWith(`onSuccess: 'echo no room; exit 3'`));
  await hosted.scan();
  await hosted.reach({
    lastPass: { result: 'warning', hook: { failure: expect.stringContaining('3'), tail: 'no room' } },
  });
});
