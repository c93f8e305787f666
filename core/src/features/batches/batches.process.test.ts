import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { LOG, specOf, withFiles } from '../../../test/batches.ts';
import { startHosted, type Hosted } from '../../../test/hosted.ts';
import { startWithSensors } from '../../../test/idle.ts';
import { until } from '../../../test/sandbox.ts';
import type { Batch, BatchSpec } from '../../contract/index.ts';

/** Runs a pass, waits for its jobs, and returns the batch and the files that ran. */
async function pass(
  hosted: Hosted,
  command = LOG,
  more: Partial<BatchSpec> = {},
): Promise<Batch & { ran: string[] }> {
  hosted.sandbox.write('log');
  const { name } = await hosted.call('batches.start', specOf(hosted, command, more));
  await expect
    .poll(async () => (await hosted.call('batches.get', { name })).state)
    .toMatch(/finished|paused/);
  return {
    ...(await hosted.call('batches.get', { name })),
    ran: hosted.sandbox.read('log').split('\n').filter(Boolean).sort(),
  };
}

test('a second pass runs only new, changed and failed files, and ignores edits made by the command itself', async () => {
  const hosted = await withFiles('same', 'changed', 'sub/failing');
  const command = `${LOG}; echo edited >> {}; [ {name} != failing ]`;
  expect(await pass(hosted, command)).toMatchObject({
    name: 'in',
    ran: ['changed', 'same', 'sub/failing'],
    counts: { failed: 1 },
  });
  hosted.sandbox.write('in/changed', 'other');
  hosted.sandbox.write('in/new');
  expect(await pass(hosted, command)).toMatchObject({
    name: 'in',
    ran: ['changed', 'new', 'sub/failing'],
    total: 4,
    taken: 3,
  });
  expect((await pass(hosted, command, { again: true })).ran).toHaveLength(4);
});

test('on an existing batch, again applies to one pass only', async () => {
  const hosted = await withFiles('a');
  await pass(hosted);
  await pass(hosted, LOG, { again: true });
  expect((await hosted.run({ batch: 'in' })).reason).toBe('Added jobs for 0 files');
});

test('a new exclusion cancels the pending jobs that it matches, and its brackets are plain characters', async () => {
  const hosted = await withFiles('a', 'Copy (1)/b');
  await hosted.call('queues.pause', { name: 'default' });
  await hosted.call('batches.start', specOf(hosted, LOG));
  await expect.poll(() => hosted.call('jobs.count', {})).toMatchObject({ pending: 2 });
  await hosted.call('batches.start', specOf(hosted, LOG, { excludes: ['Copy (1)'] }));
  await hosted.call('queues.resume', { name: 'default' });
  await expect
    .poll(() => hosted.call('batches.get', { name: 'in' }))
    .toMatchObject({ state: 'finished', total: 1 });
  expect(hosted.sandbox.read('log')).toBe('a\n');
});

test('a batch whose command edits and renames its file is also paused for processing its own output', async () => {
  const hosted = await withFiles('a');
  const command = 'echo edited >> {}; mv {} {dir}/done-{name}';
  for (let round = 0; round < 2; round += 1) await pass(hosted, command);
  expect((await pass(hosted, command)).state).toBe('paused');
});

test('a watch survives the replacement of its folder, and skips a file while it is open for writing', async () => {
  const rig = await startWithSensors(Date.now());
  const { call, clock, sandbox, eventually } = rig;
  mkdirSync(sandbox.path('in'));
  await call('batches.start', specOf(rig, LOG, { watch: true }));
  await eventually(() => call('batches.get', { name: 'in' })).toMatchObject({ state: 'watching' });
  rmSync(sandbox.path('in'), { recursive: true });
  const stalled = openSync(sandbox.write('in/stalled'), 'a');
  sandbox.write('in/whole');
  const replacedAt = clock.now();
  await eventually(() => sandbox.read('log')).toBe('whole\n');
  expect(clock.now() - replacedAt).toBeLessThan(5 * 60_000);
  closeSync(stalled);
  await eventually(() => sandbox.read('log'), 500).toBe('whole\nstalled\n');
});

test('a batch is identified by its name, or else by its folder, globs and command', async () => {
  const hosted = await withFiles('a');
  expect(await pass(hosted)).toMatchObject({ name: 'in', ran: ['a'] });
  expect(await pass(hosted, `${LOG}; true`)).toMatchObject({ name: 'in-2', ran: ['a'] });
  expect(await pass(hosted, `${LOG}; :`, { name: 'in' })).toMatchObject({ name: 'in', ran: [] });
});

test('a scan does not follow link loops, and lists what it cannot read while it runs the rest', async () => {
  const hosted = await withFiles('sub/a');
  const path = (name: string): string => hosted.sandbox.path(`in/${name}`);
  symlinkSync('..', path('sub/up'));
  symlinkSync('self', path('self'));
  symlinkSync('sub/a', path('link'));
  // Permissions do not stop root, so the folder is made unreadable by a name that is not UTF-8.
  const unreadable = Buffer.concat([Buffer.from(path('bad')), Buffer.from([0xff])]);
  mkdirSync(unreadable);
  const { ran, problems } = await pass(hosted);
  expect(ran).toEqual(['link', 'sub/a']);
  expect(problems.map((problem) => problem.path)).toEqual([path('bad\uFFFD'), path('self'), path('sub/up')]);
});

test('a scan that a stop interrupts continues at the next start, and gives no file two jobs', async () => {
  const hosted = await withFiles(...Array.from({ length: 1500 }, (_, index) => `${index % 3}/${index}`));
  await hosted.call('queues.set', { name: 'default', when: 'manual' });
  await hosted.call('batches.start', specOf(hosted, 'true', { again: true }));
  while ((await hosted.call('batches.get', { name: 'in' })).total === 0) await new Promise(setImmediate);
  await hosted.host.stop('leave');
  const [stopped] = await hosted.sandbox.json('batch', 'list');
  expect([stopped.state, stopped.total < 1500]).toEqual(['scanning', true]);

  const { call } = await startHosted({}, hosted.sandbox);
  await expect
    .poll(() => call('batches.get', { name: 'in' }))
    .toMatchObject({ state: 'working', total: 1500 });
  expect((await call('jobs.count', {})).pending).toBe(1500);
});

test('a batch can be paused, resumed and cancelled, and retry runs only the failures', async () => {
  const hosted = await withFiles('a', 'b', 'c', 'd');
  const { call, sandbox } = hosted;
  const batch = { name: 'in' };
  await call('queues.set', { name: 'default', concurrency: 1 });
  await call(
    'batches.start',
    specOf(hosted, `${LOG}; ${until('../go-{name}')}; [ {name} != a -o -e ../fixed ]`),
  );
  await expect.poll(() => sandbox.read('log')).toBe('a\n');
  await call('batches.pause', batch);
  sandbox.write('go-a');
  await expect
    .poll(() => call('batches.get', batch))
    .toMatchObject({ counts: { failed: 1, pending: 3 }, waitingFor: 'its batch to be resumed' });

  sandbox.write('go-b');
  await call('batches.resume', batch);
  await expect.poll(() => sandbox.read('log')).toBe('a\nb\nc\n');
  await call('batches.cancel', batch);
  sandbox.write('fixed');
  expect((await call('batches.retry', batch)).retried).toBe(1);
  await expect
    .poll(() => call('batches.get', batch))
    .toMatchObject({ counts: { succeeded: 2, cancelled: 2 } });
  expect(sandbox.read('log')).toBe('a\nb\nc\na\n');
});

test('a file that was tried runs at once, and not again with its batch', async () => {
  const hosted = await withFiles('a', 'b');
  const { id } = await hosted.call('batches.try', specOf(hosted, LOG, { job: { queue: 'idle' } }));
  expect(await hosted.finished(id)).toMatchObject({
    state: 'succeeded',
    name: 'a',
    subject: hosted.sandbox.path('in/a'),
  });
  expect((await hosted.call('batches.list', {})).items).toEqual([]);
  expect(await pass(hosted)).toMatchObject({ ran: ['b'], total: 2 });
});

test('a schedule repeats a batch', async () => {
  const hosted = await withFiles('a');
  await pass(hosted);
  hosted.sandbox.write('in/b');
  await hosted.call('schedules.add', { name: 's', cron: '@yearly', job: { batch: 'in' } });
  const { id } = await hosted.call('schedules.run', { name: 's' });
  expect(await hosted.finished(id)).toMatchObject({ state: 'succeeded', reason: 'Added jobs for 1 file' });
  await expect.poll(() => hosted.sandbox.read('log')).toBe('a\nb\n');
});

test('a file that is being copied into a watched folder runs once, after it stops changing', async () => {
  const rig = await startWithSensors(Date.now());
  const { call, clock, sandbox, eventually } = rig;
  mkdirSync(sandbox.path('in'));
  await call('batches.start', specOf(rig, 'wc -c < {} >> ../log; echo edited >> {}', { watch: true }));
  await eventually(() => call('batches.get', { name: 'in' })).toMatchObject({ state: 'watching' });

  sandbox.write('in/copy');
  for (let part = 0; part < 10; part += 1) {
    appendFileSync(sandbox.path('in/copy'), 'x');
    await clock.advance(2000);
  }
  expect((await call('jobs.count', {})).pending).toBe(0);
  await eventually(() => sandbox.read('log'), 500).toBe('10\n');
  sandbox.write('staging/deep/moved', 'abc');
  renameSync(sandbox.path('staging'), sandbox.path('in/new'));
  await eventually(() => call('jobs.count', {}), 500).toMatchObject({ succeeded: 2 });
  await clock.advance(10_000);
  expect(sandbox.read('log')).toBe('10\n3\n');
});

test('a watched folder catches up on what arrived while Lull was off', async () => {
  const first = await startWithSensors();
  const { sandbox, clock } = first;
  mkdirSync(sandbox.path('in'));
  await first.call('batches.start', specOf(first, LOG, { watch: true }));
  await first
    .eventually(() => first.call('batches.get', { name: 'in' }))
    .toMatchObject({ state: 'watching' });
  await first.host.stop('leave');
  writeFileSync(sandbox.path('in/meanwhile'), '');
  await startHosted({ clock }, sandbox);
  await first.eventually(() => sandbox.read('log'), 500).toBe('meanwhile\n');
});

test('a batch that processes its own output is paused, and the suggested exclusion fixes it', async () => {
  const hosted = await withFiles('a.jpg');
  const command = 'cp {} {dir}/{stem}-small.jpg';
  await pass(hosted, command);
  await pass(hosted, command);
  expect(await pass(hosted, command)).toMatchObject({
    state: 'paused',
    total: 2,
    warning: expect.stringContaining('such as a-small-small.jpg. Exclude such files'),
  });
  expect(await pass(hosted, command, { excludes: ['*-small.jpg'] })).toMatchObject({
    state: 'finished',
    warning: null,
    taken: 0,
  });
});

test('a failed file needs attention until it is retried', async () => {
  const hosted = await withFiles('a', 'b');
  const { call, sandbox } = hosted;
  const { name } = await pass(hosted, 'test -e ../fixed -a -e {}');
  expect((await call('overview', {})).attention).toMatchObject([{ type: 'batch-failed', batch: name }]);
  sandbox.write('fixed');
  await call('batches.retry', { name });
  expect((await call('overview', {})).attention).toEqual([]);
});
