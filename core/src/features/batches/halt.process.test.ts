import { expect, test } from 'vitest';
import { ended, LOG, ranIn, specOf, withFiles } from '../../../test/batches.ts';
import type { Hosted } from '../../../test/hosted.ts';
import { createSandbox } from '../../../test/world.ts';
import type { Batch, BatchSpec } from '../../contract/index.ts';

const FAILS = `${LOG}; test -e ../mended`;
const name = 'in';

async function start(files: number, more: Partial<BatchSpec>, command = FAILS): Promise<Hosted> {
  const hosted = await withFiles(...Array.from({ length: files }, (_, index) => `f${index}`));
  await hosted.call('queues.set', { name: 'default', concurrency: 1 });
  await hosted.call('batches.start', specOf(hosted, command, more));
  return hosted;
}

/** A job that is added behind the batch's own ends only once the runner has passed them over. */
async function halted({ call, run }: Hosted): Promise<Batch> {
  await expect.poll(async () => (await call('batches.get', { name })).halt).not.toBeNull();
  await run('true');
  return call('batches.get', { name });
}

test('no job starts after the failure that reaches the count, and the halt asks for attention', async () => {
  const hosted = await start(6, { haltAfter: 2 });
  const cause = 'Its failures reached the limit of 2. Fix the cause';
  expect(await halted(hosted)).toMatchObject({
    state: 'paused',
    halt: { failed: 2, ended: 2, haltAfter: 2 },
    counts: { failed: 2, pending: 4 },
    waitReason: 'batch-paused',
    warning: expect.stringContaining(cause),
  });
  expect(ranIn(hosted)).toHaveLength(2);
  expect(await hosted.call('attention.list', {})).toContainEqual(
    expect.objectContaining({
      type: 'batch-stopped',
      cause: 'halted',
      message: expect.stringContaining(cause),
    }),
  );
  await expect
    .poll(async () => (await hosted.call('notices.list', {})).items.flatMap(({ items }) => items))
    .toContainEqual(expect.objectContaining({ batch: name, text: expect.stringContaining(cause) }));
});

test('only a job that has failed for good counts, and a cancel does not', async () => {
  const hosted = await start(4, { haltAfter: 2, job: { attempts: 2, backoffMs: 3_600_000 } });
  const { call } = hosted;
  await expect.poll(() => ranIn(hosted)).toHaveLength(4);
  await expect.poll(async () => (await call('batches.get', { name })).counts.pending).toBe(4);
  const [first = 0, ...others] = (await call('jobs.list', { batch: name })).items.map(({ id }) => id);
  await call('jobs.cancel', { ids: [first] });
  expect((await call('batches.get', { name })).halt).toBeNull();
  await call('jobs.retry', { ids: others, anyState: true });
  expect(await halted(hosted)).toMatchObject({ halt: { failed: 2, ended: 2 }, counts: { pending: 1 } });
});

test('a resume and a new pass each count afresh, and a retry leaves the batch halted', async () => {
  const hosted = await start(7, { haltAfter: 2 });
  const { call, sandbox } = hosted;
  await halted(hosted);
  await call('batches.resume', { name });
  expect((await halted(hosted)).counts).toMatchObject({ failed: 4, pending: 3 });

  await call('batches.start', specOf(hosted, FAILS, { haltAfter: 3 }));
  expect((await halted(hosted)).halt).toMatchObject({ failed: 3, haltAfter: 3 });
  expect(ranIn(hosted)).toHaveLength(7);

  sandbox.write('mended');
  await call('batches.retry', { name });
  expect((await halted(hosted)).counts).toMatchObject({ failed: 0, pending: 7 });
  await call('batches.resume', { name });
  expect(await ended(hosted)).toMatchObject({ done: 7, halt: null, warning: null, health: 'ok' });
});

test('the failures of an earlier pass do not count towards a retry of the batch or of a job', async () => {
  const hosted = await start(2, { haltAfter: 3 });
  const { call } = hosted;
  await ended(hosted);
  await call('batches.retry', { name });
  await ended(hosted);
  const { items } = await call('jobs.list', { batch: name, current: true });
  await call('jobs.retry', { ids: items.map(({ id }) => id) });
  expect(await ended(hosted)).toMatchObject({ halt: null, counts: { failed: 2 } });
  expect(ranIn(hosted)).toHaveLength(6);
});

test('a percentage of a small batch is of all its files', async () => {
  const hosted = await start(20, { haltAfter: '15%' });
  expect((await halted(hosted)).counts).toMatchObject({ failed: 3, pending: 17 });
});

test('a watched batch counts across the passes of its arrivals', async () => {
  const hosted = await start(1, { haltAfter: 2, watch: true });
  await expect.poll(async () => (await hosted.call('batches.get', { name })).lastPass).not.toBeNull();
  hosted.sandbox.write('in/later', 'x');
  expect((await halted(hosted)).halt).toMatchObject({ failed: 2 });
});

test('a list halts too: a drain names it, and so does a wait', async () => {
  const sandbox = createSandbox();
  sandbox.write('lines', 'a\nb\nc\nd\n');
  await sandbox.json('queue', 'set', 'default', '--concurrency', '1');
  await sandbox.json(
    'each',
    '--from',
    'lines',
    '--name',
    'my list',
    '--halt-after',
    '1',
    '--',
    'false',
    '{}',
  );
  const { stdout, stderr } = await sandbox.lull('drain');
  expect(stdout).toContain('1 failed. Batch "my list" has halted after 1 failure.');
  expect(stdout).not.toContain('Nothing more is ready');
  expect(stderr).toContain("lull batch resume 'my list'");
  expect((await sandbox.lull('batch', 'show', 'my list')).stdout).toMatch(
    /State +Halted[^]*Halt after +1 failure/,
  );
  expect((await sandbox.lull('batch', 'retry', 'my list')).stderr).toContain("lull batch resume 'my list'");
  const waited = await sandbox.lull('wait', '--batch', 'my list');
  const advice = "No failure is left to retry. Resume it to go on.\nTo go on: lull batch resume 'my list'";
  expect(waited).toMatchObject({ code: 1, stdout: expect.stringContaining(advice) });
  expect((await sandbox.lull('attention')).stdout).toContain('No failure is left to retry.');
}, 120_000);

test('a config file sets and exports it, and applying the file again lifts no halt', async () => {
  const sandbox = createSandbox();
  for (const file of ['a', 'b', 'c']) sandbox.write(`in/${file}`);
  const config =
    'batches:\n  in:\n    folder: in\n    run: false {}\n    haltAfter: 50%\n    paused: false\n';
  sandbox.write('lull.yaml', config);
  await sandbox.json('apply', 'lull.yaml');
  expect((await sandbox.lull('export', '--batches')).stdout).toContain('haltAfter: 50%');
  await sandbox.json('add', '--batch', name);
  await sandbox.json('drain');
  await sandbox.json('apply', 'lull.yaml');
  expect(await sandbox.json('batch', 'show', name)).toMatchObject({
    state: 'paused',
    halt: { haltAfter: '50%' },
  });
  sandbox.write('lull.yaml', config.replace('50%', '0'));
  expect((await sandbox.lull('apply', 'lull.yaml')).stderr).toContain('"0" is not a number of failures');
}, 120_000);
