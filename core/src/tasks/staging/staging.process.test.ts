import { existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../../../test/sandbox.ts';
import { serve } from '../../../test/served.ts';
import { leftovers } from '../../../test/staged.ts';
import { createSandbox } from '../../../test/world.ts';
import type { NewJob } from '../../contract/index.ts';

async function setUp() {
  const sandbox = createSandbox();
  return { sandbox, ...(await serve(sandbox)) };
}

test('a result appears only once its command has succeeded, in folders that are made for it', async () => {
  const { sandbox, add, expectJob } = await setUp();
  const out = 'new/deep/shop.tar.gz';
  const id = await add({
    command: `echo {out} {} > told; printf half > {out}; ${until('go')}; echo ed >> "$LULL_OUT"`,
    out,
  });
  await expect
    .poll(() => sandbox.read('told'))
    .toMatch(/\/work\/new\/deep\/\.lull-tmp-\w+\/shop\.tar\.gz \{\}\n$/);
  expect(existsSync(sandbox.path(out))).toBe(false);

  sandbox.write('go');
  await expectJob(id, { state: 'succeeded', reason: null, outPath: sandbox.path(out) });
  expect([sandbox.read(out), leftovers(sandbox)]).toEqual(['halfed\n', []]);
  expect((await sandbox.lull('show', String(id))).stdout).toMatch(new RegExp(`Result +${sandbox.path(out)}`));
});

test('no failure harms an earlier result or leaves a temporary file', async () => {
  const { sandbox, run } = await setUp();
  const half = 'echo half > {out}';
  const failures: [string, NewJob, string][] = [
    [`${half}; exit 3`, {}, 'Exit code 3'],
    [`${half}; kill -9 $$`, {}, 'Ended by SIGKILL'],
    [`${half}; sleep 60`, { timeoutMs: 500 }, 'Timed out'],
    [`${half}; tail /dev/zero`, { memoryBytes: 30 * 2 ** 20 }, 'more memory than its limit'],
    ['false | gzip > {out}', { pipefail: true }, 'Exit code 1'],
    [half, { expect: ['output:done'] }, '"done"'],
    [half, { expect: ['check:grep whole {out}'] }, 'Its check'],
    [half, { before: 'false' }, 'It did not start'],
    ['false', { finally: 'rm -f {out} "$LULL_OUT"', onFailure: 'rm -f {out} "$LULL_OUT"' }, 'Exit code 1'],
    ['true', {}, 'was not made: it wrote nothing to {out}'],
    ['rm -r "$(dirname {out})"', {}, 'was not made: it wrote nothing to {out}'],
    ['exit 3', { warnExit: [3] }, 'it wrote nothing'],
    [': > {out}', {}, 'what it wrote is empty'],
    ['mkdir {out}; echo a > {out}/a', {}, 'it made {out} a folder, and not a file'],
    ['ln -s /etc/passwd {out}', {}, 'it made {out} a link'],
    ['mkfifo {out}', {}, 'a device or a pipe'],
    [
      'cd "$(dirname {out})"; touch a-0 a-1 a-2 a-3',
      {},
      'it wrote a-0, a-1, a-2 and 1 more, but nothing to {out}',
    ],
  ];
  for (const [index, [command, options, reason]] of failures.entries()) {
    sandbox.write(`r${index}`, 'earlier');
    expect(await run(command, { ...options, out: `r${index}` })).toMatchObject({
      state: 'failed',
      reason: expect.stringContaining(reason),
    });
  }
  expect(readdirSync(sandbox.work).map((name) => sandbox.read(name))).toEqual(failures.map(() => 'earlier'));
  expect(leftovers(sandbox)).toEqual([]);
});

test('a cancel and a lapse remove the temporary file, even of a command that then exits 0', async () => {
  const { sandbox, call, add, expectJob } = await setUp();
  for (const name of ['a', 'b', 'drive']) sandbox.write(name, 'earlier');
  const command = `trap 'exit 0' TERM; echo half > {out}; echo >> started; ${until('never')}`;
  const cancelled = await add({ command, out: 'a' });
  const lapsed = await add({ command, out: 'b', while: ['path:drive'] });
  await expect.poll(() => sandbox.read('started')).toBe('\n\n');
  await call('jobs.cancel', { ids: [cancelled] });
  await add({ command: 'rm drive' });
  await expectJob(cancelled, { state: 'cancelled' });
  await expectJob(lapsed, { state: 'pending' });
  expect([sandbox.read('a'), sandbox.read('b'), leftovers(sandbox)]).toEqual(['earlier', 'earlier', []]);
});

test('a warning keeps the result, a skip needs and keeps none, and files beside it are named and dropped', async () => {
  const { sandbox, run } = await setUp();
  sandbox.write('kept', 'earlier');
  const codes = { warnExit: [3], skipExit: [4] };
  expect(await run('echo new > {out}; exit 3', { ...codes, out: 'warned' })).toMatchObject({
    result: 'warning',
  });
  expect(await run('exit 4', { ...codes, out: 'none' })).toMatchObject({ result: 'skipped' });
  expect(await run('echo new > {out}; exit 4', { ...codes, out: 'kept' })).toMatchObject({
    result: 'skipped',
  });
  expect(await run('echo new | tee {out} {out}.log', { out: 'one' })).toMatchObject({
    result: 'ok',
    reason: 'It wrote one.log beside {out}, which Lull did not keep',
  });
  const files = readdirSync(sandbox.work).map((name) => `${name} ${sandbox.read(name)}`);
  expect(files).toEqual(['kept earlier', 'one new\n', 'warned new\n']);
});

test('checks see the temporary file, and finally and on-success the result in its place', async () => {
  const { sandbox, run } = await setUp();
  sandbox.write('r', 'earlier\n');
  const job = await run('echo new > {out}', {
    out: 'r',
    before: 'ls -A >> seen',
    expect: ['fresh:r', 'fresh:{out}', 'fresh:.', 'check:cat {out} r >> seen'],
    finally: 'cat "$LULL_OUT_FINAL" >> seen; ls -A >> seen',
    onSuccess: 'cat {out} >> seen',
  });
  expect(job).toMatchObject({ state: 'succeeded', reason: null });
  await expect.poll(() => sandbox.read('seen')).toBe('r\nseen\nnew\nearlier\nnew\nr\nseen\nnew\n');
});

test('any name serves, in a shell line and in a list of words, and {out} is text in a job with no result', async () => {
  const { sandbox, run } = await setUp();
  const source = sandbox.write('source', 'content');
  for (const out of [`${'é'.repeat(124)}.tar.gz`, `-a 'b' "c" $(touch x) 5%d\n.txt`, '~/home.txt']) {
    const path = out.startsWith('~') ? join(sandbox.userHome, 'home.txt') : sandbox.path(out);
    for (const command of ['test ! -e {out} && sh -c \'cp source "{out}"\'', ['cp', source, '{out}']])
      expect(await run(command, { out })).toMatchObject({ state: 'succeeded', outPath: path });
    expect(statSync(path).size).toBe(7);
  }
  expect(await run('echo {out} {{out}} "$LULL_OUT"')).toMatchObject({
    output: '{out} {{out}} \n',
    outPath: null,
  });
  expect((await run('echo {{out}} | tee {out}', { out: 'r' })).output).toBe('{out}\n');
});

test('a result replaces a link and not its target, stays as private as the earlier one, and never replaces a folder', async () => {
  const { sandbox, run } = await setUp();
  symlinkSync(sandbox.write('target', 'earlier'), sandbox.path('link'));
  sandbox.write('private', 'earlier', 0o600);
  mkdirSync(sandbox.path('folder'));
  const command = 'echo new > {out}; echo >> runs';
  for (const out of ['link', 'private']) await run(command, { out });
  expect([sandbox.read('target'), lstatSync(sandbox.path('link')).isFile()]).toEqual(['earlier', true]);
  expect([sandbox.read('private'), statSync(sandbox.path('private')).mode & 0o777]).toEqual(['new\n', 0o600]);

  expect(await run(command, { out: 'folder', attempts: 3 })).toMatchObject({
    state: 'failed',
    attempts: 1,
    reason: expect.stringContaining('is a folder, which a result cannot replace'),
  });
  expect((await run(command, { out: 'target/below' })).reason).toContain('It did not start');
  expect(sandbox.read('runs')).toBe('\n\n');
});

test('the job is warned of or refused as it is saved, if it could not make its result', async () => {
  const sandbox = createSandbox();
  const said = async (...words: string[]) => (await sandbox.lull('add', ...words)).stderr;
  expect(await said('--out', 'a', '--', 'echo "$LULL_OUTPUT" > a')).toContain(
    'never mentions {out} or LULL_OUT',
  );
  expect(await said('--', 'echo > {out}')).toContain('{out} stays as it is');
  expect(await said('--out', 'a-$(date)', '--', 'echo > {out}')).toContain('is taken as it is written');
  expect(await said('--out', 'Small/', '--', 'echo > {out}')).toContain('must end with the name of a file');
  expect(await said('--out', 'a', '--', 'echo > "$LULL_OUT"')).not.toContain('{out}');
});

test("a schedule's job and a workflow's step have results, with no engine but a drain", async () => {
  const sandbox = createSandbox();
  await sandbox.json('schedule', 'add', 'nightly', '@daily', '--out', 'a', '--', 'echo one > {out}');
  await sandbox.json('schedule', 'run', 'nightly');
  sandbox.write(
    'flow.yaml',
    'steps:\n  - run: echo two > {out}\n    out: b\n  - run: cat b > {out}\n    out: c\n',
  );
  await sandbox.json('workflow', 'start', 'flow.yaml');
  await sandbox.json('drain');
  expect([sandbox.read('a'), sandbox.read('c'), leftovers(sandbox)]).toEqual(['one\n', 'two\n', []]);
});

test("a batch's result does not replace a file that appears while it waits or runs, and an empty file's copy counts", async () => {
  const { sandbox, call, expectJob } = await setUp();
  for (const name of ['a', 'b', 'c']) sandbox.write(`in/${name}`, name === 'c' ? '' : name);
  await call('queues.set', { name: 'default', concurrency: 1 });
  const command = `echo {name} >> runs; ${until('go')}; cp {} {out}`;
  await call('batches.start', {
    folder: sandbox.path('in'),
    job: { command, out: 'out/{name}', cwd: sandbox.work, queue: 'default' },
  });
  await expect.poll(() => sandbox.read('runs')).toBe('a\n');
  for (const name of ['out/a', 'out/b', 'go']) sandbox.write(name, 'mine');

  for (const id of [1, 2])
    await expectJob(id, { state: 'failed', reason: expect.stringContaining('its batch did not make it') });
  await expectJob(3, { state: 'succeeded', outPath: sandbox.path('out/c') });
  expect(['out/a', 'out/b', 'runs'].map((name) => sandbox.read(name))).toEqual(['mine', 'mine', 'a\nc\n']);
  expect([existsSync(sandbox.path('out/c')), leftovers(sandbox)]).toEqual([true, []]);
});
