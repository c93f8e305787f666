import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { countStored, loggedIn, NOTHING_STORED, numbered } from '../../test/lists.ts';
import { createSandbox } from '../../test/world.ts';
import { LAUNCHER, type Result, type Sandbox } from '../../test/sandbox.ts';

/** Runs a line of bash, in which `lull` is this build. */
function inBash({ work, env }: Sandbox, line: string): Promise<Result> {
  const script = `lull() { '${process.execPath}' '${LAUNCHER}' "$@"; }; ${line}`;
  return new Promise((resolve) => {
    execFile('bash', ['-c', script], { cwd: work, env }, (error, stdout, stderr) =>
      resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
    );
  });
}

const LATER = ['each', '--from', '-', '--queue', 'idle', '--', 'echo {}'];

test('with no engine, a pipe is previewed, stored and drained, and says what it made of its lines', async () => {
  const sandbox = createSandbox();
  const each = (flags: string) =>
    inBash(sandbox, `printf 'b\\r\\n\\r\\n-a\\r\\nb' | lull each --from - ${flags} -- echo {}`);
  expect((await each('--dry-run')).stdout).toBe(
    'echo b\necho -a\nThe list has 2 lines, and 2 would run.\n1 line repeats an earlier one, and gets no job.\n',
  );
  expect(countStored(sandbox)).toEqual(NOTHING_STORED);
  const { stdout, stderr } = await each('');
  expect(stdout).toContain('Batch "list": added 2 jobs to queue "default". 1 line repeats');
  expect(stderr.match(/Warning: .{24}/g)).toEqual(['Warning: Line 3 starts with a das']);
  await sandbox.lull('drain');
  expect((await each('')).stdout).toContain('no line is new or failed');
  const shown = (await sandbox.lull('batch', 'show', 'list')).stdout;
  expect(shown).toMatch(/List +Stored from a pipe/);
  expect(shown).not.toMatch(/\bfiles?\b/i);
});

test('a NUL list from a process substitution is waited for, and its output comes in its order', async () => {
  const sandbox = createSandbox();
  await sandbox.serve();
  const each = `lull each --from <(printf 'z\\ny\\0a\\0') -0 --wait -- 'printf "[%s]\\n" {}; test {} != a'`;
  expect(await inBash(sandbox, each)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('1 of 2 lines failed'),
  });
  expect((await sandbox.lull('logs', '--batch', 'list')).stdout).toMatch(/\[z\ny\][^]*\[a\]/);
  const tried = await inBash(
    sandbox,
    `echo t > f; lull each --from f --try --wait --json -- 'echo {} >> log'`,
  );
  expect([JSON.parse(tried.stdout).state, loggedIn(sandbox)]).toEqual(['succeeded', ['t']]);
});

test.each([
  ['yes | lull each --from - -- echo {}', 'more than 1,000,000 lines'],
  ['lull each --from /dev/zero -- echo {}', 'has a NUL in line 1'],
  ['lull each --from nope -- echo {}', 'nope cannot be read: it does not exist'],
  ['lull each . --from f -- echo {}', 'a folder or --from, not both'],
  ['lull each . --http {}', 'Only a list can send'],
  ['lull each --from - --queue idel -- echo {} < <(sleep 600 2>&-)', 'no queue named "idel"'],
])('%s is refused, and stores nothing', async (line, why) => {
  const sandbox = createSandbox();
  await sandbox.lull('status');
  expect(await inBash(sandbox, line)).toMatchObject({ code: 2, stderr: expect.stringContaining(why) });
  expect(countStored(sandbox)).toEqual(NOTHING_STORED);
});

test('a CLI that is killed while it reads leaves no job and no file', async () => {
  const sandbox = createSandbox();
  mkdirSync((sandbox.env.TMPDIR = sandbox.path('tmp')));
  const each = sandbox.spawn(...LATER);
  // More than a pipe holds, so the CLI has begun to read.
  await new Promise((resolve) => each.stdin.write(`${numbered(100_000).join('\n')}\n`, resolve));
  each.kill('SIGKILL');
  await once(each, 'exit');
  expect([countStored(sandbox), readdirSync(sandbox.path('tmp'))]).toEqual([NOTHING_STORED, []]);
});

test.each([true, false])(
  'Ctrl-C while the list is sent takes it back, with an engine: %s',
  async (hasEngine) => {
    const sandbox = createSandbox();
    await (hasEngine ? sandbox.serve() : sandbox.lull('status'));
    const each = sandbox.spawn(...LATER);
    each.stdin.end(numbered(600_000).join('\n'));
    await expect.poll(() => countStored(sandbox).lines, { timeout: 60_000, interval: 10 }).toBeGreaterThan(0);
    each.kill('SIGINT');
    expect(await once(each, 'exit')).toEqual([null, 'SIGINT']);
    expect(countStored(sandbox)).toEqual(NOTHING_STORED);
  },
);

test('a list that was taken gets each of its jobs once, in order, although the engine is killed meanwhile', async () => {
  const sandbox = createSandbox();
  await sandbox.lull('queue', 'pause', 'idle');
  const engine = await sandbox.serve();
  const each = sandbox.spawn(...LATER);
  each.stdin.end(numbered(10_000).join('\n'));
  await expect.poll(() => countStored(sandbox).jobs, { timeout: 60_000, interval: 10 }).toBeGreaterThan(0);
  each.kill('SIGKILL');
  engine.kill('SIGKILL');
  await once(engine, 'exit');
  await sandbox.serve();
  await expect
    .poll(async () => (await sandbox.json('batch', 'show', 'list')).state, { timeout: 60_000 })
    .toBe('working');
  expect(countStored(sandbox)).toEqual({ lists: 1, lines: 10_000, batches: 1, jobs: 10_000 });
  expect(await sandbox.json('show', '10000')).toMatchObject({ name: '9999' });
});

test('a restore brings back a list with its waiting lines', async () => {
  const sandbox = createSandbox();
  await inBash(
    sandbox,
    `printf 'b\\na' | lull each --from - -- 'echo {} >> log'; lull queue set default --concurrency 1`,
  );
  const backup = sandbox.path('backup.db');
  for (const line of [
    `backup ${backup}`,
    'batch cancel list',
    'batch remove list',
    `restore ${backup}`,
    'restore --resume',
    'drain',
  ])
    expect(await sandbox.lull(...line.split(' '))).toMatchObject({ code: 0 });
  expect([loggedIn(sandbox), countStored(sandbox).lines]).toEqual([['b', 'a'], 2]);
});
