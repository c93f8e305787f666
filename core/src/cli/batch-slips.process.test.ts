import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { enterMountNamespace } from '../../test/mount-namespace.ts';
import { until, type Sandbox } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';

const run = (sandbox: Sandbox, line: string) => sandbox.lull(...line.split(' '));

const said = (code: number, stream: 'stdout' | 'stderr', words: string) => ({
  code,
  [stream]: expect.stringContaining(words),
});

test('a list in which no line can run fails every way of starting it, waiting for it and following it', async () => {
  const sandbox = createSandbox();
  await sandbox.serve();
  sandbox.write('bad.txt', 'no-scheme/x\nnor/this');
  const hooks = ['--on-success', 'touch published', '--on-failure', 'touch alerted'];
  const each = (...flags: string[]) =>
    sandbox.lull('each', '--from', 'bad.txt', '--http', '{}', ...hooks, ...flags);
  const failed = said(1, 'stdout', 'Batch "bad": Failed. 2 lines refused.');
  expect((await each('--dry-run')).code).toBe(1);
  expect(await each()).toMatchObject(said(1, 'stdout', 'Batch "bad": 2 lines are refused.'));
  expect(await each('--wait')).toMatchObject(failed);
  expect(await run(sandbox, 'wait --batch bad')).toMatchObject(failed);
  expect((await run(sandbox, 'add --after batch:bad --wait -- touch followed')).code).toBe(1);
  expect(['alerted', 'published', 'followed'].filter((name) => existsSync(sandbox.path(name)))).toEqual([
    'alerted',
  ]);
  expect((await run(sandbox, 'batch retry bad.txt')).stderr).toContain('Did you mean "bad"?');
});

test('a halt names its two commands, and nothing calls a line a file', async () => {
  const sandbox = createSandbox();
  await sandbox.serve();
  await run(sandbox, 'queue set default --concurrency 1');
  sandbox.write('h', 'a\nb\nc');
  const each = await run(sandbox, 'each --from h --halt-after 2 --wait -- false {}');
  expect(each).toMatchObject(said(1, 'stdout', 'Batch "h": Halted. Its failures reached the limit of 2.'));
  expect(each.stdout).toContain('lull batch retry h && lull batch resume h');
  for (const line of ['jobs --batch h --current', 'wait --batch h', 'logs --batch h', 'jobs --help']) {
    const { stdout, stderr } = await run(sandbox, line);
    expect(stdout + stderr).not.toMatch(/\bfiles?\b(?!\s+or\s+line)/i);
  }
});

test('resume and retry say what they did, and how to run cancelled files', async () => {
  const sandbox = createSandbox();
  for (const name of ['L/1', 'L/2']) sandbox.write(name);
  await run(sandbox, 'each L -- cat {}');
  await run(sandbox, 'batch cancel L');
  expect((await run(sandbox, 'batch retry L')).stderr).toContain('not done: lull batch resume L');
  expect((await run(sandbox, 'batch resume L')).stdout).toBe('Resumed batch "L", and added 2 jobs.\n');
  await run(sandbox, 'cancel --all');
  const advice = '2 files were cancelled. To run what is not done: lull add --batch L';
  expect((await run(sandbox, 'batch retry L')).stderr).toContain(advice);
  expect(await run(sandbox, 'batch resume L')).toMatchObject({
    ...said(0, 'stdout', 'nothing changed'),
    ...said(0, 'stderr', advice),
  });
  await run(sandbox, 'add --batch L');
  await run(sandbox, 'drain');
  expect(await sandbox.json('batch', 'show', 'L')).toMatchObject({ done: 2, health: 'ok' });
});

test('a cancel of a queue does not count a job that had done its work', async () => {
  const sandbox = createSandbox();
  await sandbox.serve();
  await sandbox.lull('add', '--finally', `touch ended; ${until('go')}`, '--', 'true');
  await run(sandbox, 'add --paused -- true');
  await expect.poll(() => existsSync(sandbox.path('ended'))).toBe(true);
  const cancel = run(sandbox, 'cancel --queue default');
  await expect.poll(() => sandbox.json('show', '2')).toMatchObject({ state: 'cancelled' });
  sandbox.write('go');
  expect(await cancel).toMatchObject({
    stdout: 'Cancelled 1 job.\n',
    stderr: 'Job 1 succeeded before it could be cancelled.\n',
  });
});

test('an unnamed batch is not made over the results of another, nor for a folder that has moved', async () => {
  const sandbox = createSandbox();
  for (const name of ['U/deep/er/a', 'V/b']) sandbox.write(name, 'x');
  const each = (folder: string, rest: string) =>
    run(sandbox, `each ${folder} --out S/{rel} ${rest} {} {out}`);
  await each('U', '-- cp');
  await run(sandbox, 'drain');
  expect(await each('U', '--redo -- cp -p')).toMatchObject(said(2, 'stderr', 'add --name U, and --redo'));
  expect(await each('U', '--dry-run -- cp -p')).toMatchObject(said(2, 'stderr', 'add --name U, and --redo'));
  renameSync(sandbox.path('U'), sandbox.path('U2'));
  expect(await each('U2', '-- cp')).toMatchObject(said(2, 'stderr', 'lull batch move U '));
  expect(await each('U2', '-- cp -p')).toMatchObject(said(2, 'stderr', 'moved here, add --name U'));
  expect(await sandbox.json('batch', 'list')).toHaveLength(1);

  expect((await each('U2', '--name U --redo -- cp -p')).stdout).toContain('Added 1 job');
  await run(sandbox, 'drain');
  expect(await each('V', '-- cp -p')).toMatchObject(said(0, 'stdout', 'Batch "V": added 1 job'));
  expect(await each('U2', '--name other -- cp -f')).toMatchObject(said(1, 'stdout', '1 file is refused'));
  expect(await each('U2', '--overwrite -- cp -v')).toMatchObject(said(0, 'stdout', 'added 1 job'));
  rmSync(sandbox.path('S'), { recursive: true });
  expect(await each('U2', '-- cp -a')).toMatchObject(said(0, 'stdout', 'added 1 job'));
});

test.each([
  ['each urls.txt -- curl -O {}', 'lull each --from urls.txt -- COMMAND'],
  ['each . -j 2 -- cat {}', 'lull queue set NAME --concurrency N'],
  ['each --from urls.txt -j2 -- cat {}', 'lull queue set NAME --concurrency N'],
  ['each -- echo {} ::: a b', 'lull each --from - -- echo {}'],
  ['each echo {} :::: urls.txt', '--from FILE'],
])('lull %s is told to use %s', async (line, fix) => {
  const sandbox = createSandbox();
  sandbox.write('urls.txt', 'a');
  expect(await run(sandbox, line)).toMatchObject(said(2, 'stderr', fix));
});

test("a folder's dry run shows a line break in a name, and passes ::: and {1} on as text", async () => {
  const sandbox = createSandbox();
  sandbox.write('in/new\nline');
  expect(await run(sandbox, 'each in --dry-run -- echo {name} ::: k{1}')).toMatchObject({
    ...said(0, 'stdout', "echo 'new␊line' ::: 'k{1}'"),
    ...said(0, 'stderr', '{1} stays as it is'),
  });
});

test.each([
  ['--out', 'got/{name}', 'got/{name}'],
  ['--expect', 'output:ok', 'ok'],
  ['--header', 'Authorization: secret', 'Authorization'],
  ['--while', 'path:drive', 'drive'],
  ['--lock', 'site', 'site'],
  ['--queue', 'web', 'web, with a rate of 2/'],
])('a batch keeps its %s when that is left off, until it is unset', async (flag, value, shown) => {
  const sandbox = createSandbox();
  sandbox.write('urls', 'http://127.0.0.1:9/a');
  await run(sandbox, 'queue set web --rate 2/s');
  const each = (...flags: string[]) => sandbox.lull('each', '--from', 'urls', '--http', '{}', ...flags);
  const stored = async () => (await sandbox.json('batch', 'show', 'urls')).spec;
  await each(flag, value);
  const before = await stored();
  for (const { code, stderr } of [await each(), await each('--dry-run')]) {
    expect([code, stderr]).toEqual([2, expect.stringContaining(`adding: --unset ${flag.slice(2)}\n`)]);
    expect(stderr.split(`${flag} (`)[1]).toContain(shown);
    expect(stderr).not.toContain('secret');
  }
  expect(await stored()).toEqual(before);
  expect((await each('--unset', flag.slice(2))).code).toBe(0);
  expect(await stored()).not.toEqual(before);
  expect((await each()).code).toBe(0);
});

test('a batch leaves its needs, and a queue with no rate, and says so', async () => {
  const sandbox = createSandbox();
  sandbox.write('in/a');
  await run(sandbox, 'each in --queue idle --needs ac -- cat {}');
  expect(await run(sandbox, 'each in -- cat {}')).toMatchObject({
    ...said(0, 'stderr', 'add --queue idle'),
    stdout: expect.stringMatching(/Needs: .* → not set/),
  });
  expect((await run(sandbox, 'each in -- cat {}')).stderr).not.toContain('--queue');
});

test('a batch is warned that its before hook comes too late to mount the drive of its results', async ({
  skip,
}) => {
  const sandbox = createSandbox();
  mkdirSync(sandbox.path('usb'));
  const { mount } = await enterMountNamespace(sandbox, skip);
  mount('-t', 'tmpfs', 'lull', sandbox.path('usb'));
  sandbox.write('in/a');
  const warningsOf = async (flags: string) =>
    (await run(sandbox, `each in --dry-run ${flags} -- cp {} {out}`)).stderr;
  const warning = `waits for the results' drive at ${sandbox.path('usb')},`;
  expect(await warningsOf('--out usb/{rel} --before true')).toContain(warning);
  expect(await warningsOf('--out usb/{rel}')).not.toContain(warning);
  const config = 'batches:\n  in: { folder: in, run: "cp {} {out}", out: "usb/{rel}", before: "true" }\n';
  expect((await sandbox.lull('apply', sandbox.write('lull.yaml', config))).stderr).toContain(warning);
});
