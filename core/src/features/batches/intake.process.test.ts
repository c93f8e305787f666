import { closeSync, copyFileSync, linkSync, openSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LOG, specOf, withFiles } from '../../../test/batches.ts';
import type { Hosted } from '../../../test/hosted.ts';
import { startWithSensors } from '../../../test/idle.ts';
import { until } from '../../../test/sandbox.ts';
import { MINUTE, type Batch, type BatchSpec } from '../../contract/index.ts';

const EDIT = `${LOG}; echo edited >> {}`;

const get = ({ call }: Hosted): Promise<Batch> => call('batches.get', { name: 'in' });
const logged = ({ sandbox }: Hosted): string[] => sandbox.read('log').split('\n').filter(Boolean).sort();
const move = ({ sandbox }: Hosted, from: string, to: string): void =>
  renameSync(sandbox.path(`in/${from}`), sandbox.path(`in/${to}`));

/** Runs a pass, and checks that a preview foretold it. */
async function pass(
  hosted: Hosted,
  command = LOG,
  more: Partial<BatchSpec> = {},
): Promise<Batch & { ran: string[] }> {
  hosted.sandbox.write('log');
  const spec = specOf(hosted, command, more);
  const { toRun, moved, problems } = await hosted.call('batches.preview', spec);
  await hosted.call('batches.start', spec);
  await expect.poll(() => get(hosted)).toMatchObject({ state: 'finished', taken: toRun, moved, problems });
  return { ...(await get(hosted)), ran: logged(hosted) };
}

test('a done file that is moved is not done again, and is counted once', async () => {
  const hosted = await withFiles('trip/a', 'trip/b', 'c');
  await pass(hosted, EDIT);
  move(hosted, 'trip', '2026-trip');
  expect(await pass(hosted, EDIT)).toMatchObject({ ran: [], moved: 2, total: 3, done: 3 });
  move(hosted, '2026-trip/a', 'd');
  expect(await pass(hosted, EDIT)).toMatchObject({ ran: [], moved: 1, total: 3 });
  expect(hosted.sandbox.read('in/d')).toBe('xedited\n');
  move(hosted, 'd', 'e');
  expect(await pass(hosted, EDIT, { again: true })).toMatchObject({
    ran: ['2026-trip/b', 'c', 'e'],
    total: 3,
  });
});

test('a file is not taken for moved if it is a copy, is changed, has failed, or its old path remains', async () => {
  const hosted = await withFiles('copied', 'changed', 'failing', 'linked');
  const path = (name: string): string => hosted.sandbox.path(`in/${name}`);
  const command = `${LOG}; [ {name} != failing ]`;
  utimesSync(path('copied'), 1000, 1000);
  await pass(hosted, command);
  copyFileSync(path('copied'), path('copied2'));
  utimesSync(path('copied2'), 1000, 1000);
  rmSync(path('copied'));
  for (const name of ['changed', 'failing']) move(hosted, name, `${name}2`);
  utimesSync(path('changed2'), 2000, 2000);
  linkSync(path('linked'), path('linked2'));
  expect(await pass(hosted, command)).toMatchObject({
    ran: ['changed2', 'copied2', 'failing2', 'linked2'],
    moved: 0,
    counts: { failed: 0 },
  });
});

test('with redoMoved, a moved file is done again and is still counted once', async () => {
  const hosted = await withFiles('a', 'b');
  await pass(hosted, LOG, { redoMoved: true });
  move(hosted, 'a', 'c');
  expect(await pass(hosted, LOG, { redoMoved: true })).toMatchObject({ ran: ['c'], moved: 0, total: 2 });
});

test('a command that renames its file runs on it once', async () => {
  const hosted = await withFiles('a');
  const command = `${LOG}; mv {} {dir}/done-{name}`;
  await pass(hosted, command);
  expect(await pass(hosted, command)).toMatchObject({ ran: [], total: 1 });
});

test('a retry of a moved file runs at its new path', async () => {
  const hosted = await withFiles('a');
  await pass(hosted);
  move(hosted, 'a', 'b');
  await pass(hosted);
  await hosted.call('jobs.retry', { ids: [1], anyState: true });
  await expect.poll(() => logged(hosted)).toEqual(['b']);
});

test('a waiting file that is moved runs at its new path only, and a running one is not run beside itself', async () => {
  const hosted = await withFiles('a', 'b');
  const { call, sandbox } = hosted;
  const spec = specOf(hosted, `${LOG}; ${until('../go')}`);
  await call('queues.set', { name: 'default', concurrency: 1 });
  await call('batches.start', spec);
  await expect.poll(() => logged(hosted)).toEqual(['a']);
  move(hosted, 'a', 'x');
  move(hosted, 'b', 'y');
  await call('batches.start', spec);
  await expect.poll(() => get(hosted)).toMatchObject({ state: 'working', taken: 1, total: 2 });
  sandbox.write('go');
  await expect.poll(() => get(hosted)).toMatchObject({ state: 'finished', done: 2 });
  expect(logged(hosted)).toEqual(['a', 'y']);
  expect(await pass(hosted, `${LOG}; ${until('../go')}`)).toMatchObject({ ran: [], moved: 1 });
});

test('a pass leaves out, and lists, a file that is open for writing and the empty file of a download', async () => {
  const hosted = await withFiles(
    'open.zip',
    'read.zip',
    'a.zip.part',
    'b.Xy3_k9Qz.zip.part',
    'c.zip.crdownload',
  );
  const { sandbox } = hosted;
  for (const name of ['a', 'b', 'c', 'empty']) sandbox.write(`in/${name}.zip`);
  const opened = [openSync(sandbox.path('in/open.zip'), 'a'), openSync(sandbox.path('in/read.zip'), 'r')];
  const first = await pass(hosted, LOG, { globs: ['*.zip'] });
  expect(first).toMatchObject({ ran: ['empty.zip', 'read.zip'], health: 'incomplete', problemCount: 4 });
  expect(first.problems.slice(2)).toEqual([
    { path: sandbox.path('in/c.zip'), message: 'It is still being downloaded' },
    { path: sandbox.path('in/open.zip'), message: 'A program still has it open for writing' },
  ]);

  for (const descriptor of opened) closeSync(descriptor);
  move(hosted, 'a.zip.part', 'a.zip');
  move(hosted, 'b.Xy3_k9Qz.zip.part', 'b.zip');
  rmSync(sandbox.path('in/c.zip.crdownload'));
  expect(await pass(hosted, LOG, { globs: ['*.zip'] })).toMatchObject({
    ran: ['a.zip', 'b.zip', 'c.zip', 'open.zip'],
    health: 'ok',
  });
});

test('a watch waits for an open file and a download, also when it reads its folder again, and says so', async () => {
  const rig = await startWithSensors(Date.now() + MINUTE);
  const { call, clock, sandbox, eventually } = rig;
  const open = openSync(sandbox.write('in/open.zip', 'half'), 'a');
  sandbox.write('in/big.zip');
  sandbox.write('in/big.zip.part', 'whole');
  await call(
    'batches.start',
    specOf(rig, 'cat {} >> ../log; echo >> ../log', { watch: true, globs: ['*.zip'] }),
  );
  const waiting = {
    state: 'watching',
    health: 'ok',
    waitingFor: 'big.zip and 1 other file to be written in full',
  };
  await eventually(() => get(rig)).toMatchObject({ ...waiting, total: 0 });
  await clock.advance(6 * MINUTE);
  sandbox.write('in/later.zip', 'later');
  await eventually(() => get(rig), 500).toMatchObject({ ...waiting, total: 1, done: 1 });

  closeSync(open);
  move(rig, 'big.zip.part', 'big.zip');
  await eventually(() => get(rig), 500).toMatchObject({ done: 3, waitingFor: null });
  expect(
    sandbox
      .read('log')
      .match(/half|later|whole/g)
      ?.sort(),
  ).toEqual(['half', 'later', 'whole']);
});

test('a watch follows a renamed subfolder, and takes only what is new in it', async () => {
  const rig = await startWithSensors(Date.now() + MINUTE);
  const { call, sandbox, eventually } = rig;
  sandbox.write('in/old/deep/a', 'x');
  await call(
    'batches.start',
    specOf(rig, 'echo {rel} >> "$LULL_HOME/../work/log"; echo edited >> {}', { watch: true }),
  );
  await eventually(() => get(rig)).toMatchObject({ done: 1 });
  move(rig, 'old', 'new');
  await eventually(() => get(rig), 500).toMatchObject({ moved: 1 });
  sandbox.write('in/new/deep/b', 'y');
  await eventually(() => get(rig), 500).toMatchObject({ done: 2, total: 2 });
  expect(logged(rig)).toEqual(['new/deep/b', 'old/deep/a']);
});

test.each([
  ['{.}', '{dir}/{stem}'],
  ['{/}', '{name}'],
  ['{//}', '{dir}'],
  ['{/.}', '{stem}'],
])('a new batch with %s is refused, and is told to write %s', async (theirs, ours) => {
  const hosted = await withFiles('a.jpeg');
  for (const command of [`mv {} '${theirs}.jpg'`, ['mv', '{}', `${theirs}.jpg`]]) {
    for (const method of ['batches.preview', 'batches.try', 'batches.start'] as const) {
      await expect(hosted.call(method, specOf(hosted, '', { job: { command } }))).rejects.toMatchObject({
        code: 'invalid',
        hint: expect.stringContaining(`Write ${ours} for ${theirs}.`),
      });
    }
  }
  expect((await hosted.call('jobs.list', {})).items).toEqual([]);
});

test("a template's and a shell's braces are not taken for GNU parallel's, and a guessed placeholder gets a warning", async () => {
  const hosted = await withFiles('a');
  const warningsOf = async (command: string): Promise<string[]> =>
    (await hosted.call('batches.preview', specOf(hosted, command))).warnings;
  expect(await warningsOf(`echo {} '{{.}}' {'.'} \${#} {a,b}`)).toEqual([]);
  expect(await warningsOf('cp {} {basename}')).toEqual([
    expect.stringContaining('{basename} stays as it is'),
  ]);
});
