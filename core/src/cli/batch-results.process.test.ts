import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { treeOf } from '../../test/batch-results.ts';
import { enterMountNamespace } from '../../test/mount-namespace.ts';
import { until, type Result, type Sandbox } from '../../test/sandbox.ts';
import { mountShare } from '../../test/share.ts';
import { createSandbox } from '../../test/world.ts';

const each = (sandbox: Sandbox, ...flags: string[]): Promise<Result> =>
  sandbox.lull('each', 'in', '--out', 'out/{reldir}/{stem}.txt', ...flags, '--', 'cp', '{}', '{out}');

test('a dry run and a pass name each refusal with its fix, exit 1, and leave the rest to run', async () => {
  const sandbox = createSandbox();
  for (const name of ['in/a.md', 'in/a.rst', 'in/b.md', 'in/sub/c.md']) sandbox.write(name, 'x');
  sandbox.write('out/b.txt', 'mine');
  const dry = await each(sandbox, '--dry-run');
  expect(dry.stdout).toContain('4 files match, and 1 would run.');
  for (const { code, stderr } of [dry, await each(sandbox)]) {
    expect(code).toBe(1);
    expect(stderr).toContain('would also be that of a.rst');
    expect(stderr).toContain(`${sandbox.path('out/b.txt')} exists, and this batch did not make it`);
    expect(stderr).toContain('add --overwrite');
  }
  await sandbox.json('drain');
  expect(treeOf(sandbox, 'out')).toEqual({ 'b.txt': 'mine', 'sub/c.txt': 'x' });
  const { stdout } = await sandbox.lull('batch', 'show', 'in');
  expect(stdout).toContain('Incomplete');
  expect(stdout).toMatch(new RegExp(`Results in +${sandbox.path('out')}\n`));
  expect((await each(sandbox, '--overwrite', '--exclude', '*.rst')).code).toBe(0);
});

test('a result that was put in place while the engine was dead is the own of the batch', async () => {
  const sandbox = createSandbox();
  sandbox.write('in/a', 'x');
  const flags = ['each', 'in', '--out', 'out/{name}', '--', `touch began; ${until('go')}; cp {} {out}`];
  const engine = await sandbox.serve();
  await sandbox.json(...flags);
  await expect.poll(() => existsSync(sandbox.path('began'))).toBe(true);
  engine.kill('SIGKILL');
  sandbox.write('go');
  await expect.poll(() => sandbox.read('out/a')).toBe('x');
  await sandbox.json('drain');

  sandbox.write('in/a', 'new');
  expect(await sandbox.json(...flags)).toMatchObject({ taken: 1, refused: 0 });
  await sandbox.json('drain');
  expect(sandbox.read('out/a')).toBe('new');
});

test('a restored catalog refuses the results that it does not know, and says how to go on', async () => {
  const sandbox = createSandbox();
  sandbox.write('in/a.md', 'x');
  await each(sandbox);
  await sandbox.json('drain');
  await sandbox.json('backup', sandbox.path('old.db'));
  sandbox.write('in/b.md', 'x');
  await each(sandbox);
  await sandbox.json('drain');
  await sandbox.json('restore', sandbox.path('old.db'));

  expect((await each(sandbox)).stderr).toMatch(/restored.*add --overwrite/);
  expect((await each(sandbox, '--overwrite')).stdout).toContain('added 1 job');
});

test('jobs wait for a results drive that is away, whose results do not count as gone', async ({ skip }) => {
  const sandbox = createSandbox();
  for (const folder of ['out', 'aside']) mkdirSync(sandbox.path(folder));
  const { mount, reach } = await enterMountNamespace(sandbox, skip);
  mount('-t', 'tmpfs', 'lull', sandbox.path('out'));
  sandbox.write('in/a.md', 'x');
  await each(sandbox);
  await sandbox.json('drain');

  mount('--move', sandbox.path('out'), sandbox.path('aside'));
  sandbox.write('in/b.md', 'x');
  expect((await each(sandbox, '--timeout', '1h')).stdout).toContain('added 1 job');
  await sandbox.json('drain');
  expect(await sandbox.json('batch', 'show', 'in')).toMatchObject({ done: 1, counts: { pending: 1 } });
  expect(readdirSync(sandbox.path('out'))).toEqual([]);

  mount('--move', sandbox.path('aside'), sandbox.path('out'));
  rmSync(reach(sandbox.path('out/a.txt')));
  await each(sandbox);
  await sandbox.json('drain');
  expect(readdirSync(reach(sandbox.path('out'))).sort()).toEqual(['a.txt', 'b.txt']);
});

test('a config file that gives waiting files one result starts neither, and exports what it set', async () => {
  const sandbox = createSandbox();
  for (const name of ['in/x/a', 'in/y/a', 'in/b']) sandbox.write(name, 'x');
  const apply = (out: string): Promise<unknown> => {
    const text = `batches:\n  in:\n    folder: in\n    run: cp {} {out}\n    out: ${out}\n    overwrite: true\n`;
    return sandbox.json('apply', sandbox.write('lull.yaml', text));
  };
  await apply('out/{rel}');
  await sandbox.json('each', 'in', '--name', 'in', '--overwrite', '--out', 'out/{rel}', '--', 'cp {} {out}');
  await apply('out/{name}');
  await sandbox.json('drain');
  expect(treeOf(sandbox, 'out')).toEqual({ b: 'x' });
  expect(await sandbox.json('batch', 'show', 'in')).toMatchObject({ refused: 2, health: 'incomplete' });
  expect((await sandbox.lull('export', '--batches')).stdout).toMatch(/overwrite: true[^]*out: out\/\{name\}/);
  await expect(apply('out/one')).rejects.toThrow('has no placeholder');
});

test('two cases of a name clash unless the drive shows that it keeps them apart', async ({ skip }) => {
  const sandbox = createSandbox();
  mkdirSync(sandbox.path('out'));
  const { mount, reach } = await enterMountNamespace(sandbox, skip);
  mount('-t', 'tmpfs', 'lull', sandbox.path('out'));
  for (const name of ['in/a.md', 'in/A.md']) sandbox.write(name, 'x');
  const isRefused = async (): Promise<boolean> => (await each(sandbox, '--dry-run')).code === 1;
  // An empty drive shows nothing of how it takes names.
  expect(await isRefused()).toBe(true);
  writeFileSync(reach(sandbox.path('out/note')), '');
  expect(await isRefused()).toBe(false);
  writeFileSync(reach(sandbox.path('out/NOTE')), '');
  expect(await isRefused()).toBe(false);
});

test('a results share that hangs holds the scan of its batch, which names it and goes on', async ({
  skip,
}) => {
  const sandbox = createSandbox();
  const share = await mountShare(sandbox);
  if (typeof share === 'string') return skip(share);
  sandbox.write('in/sub/a', 'x');
  await sandbox.serve();
  share.hang();
  const started = await sandbox.json('each', 'in', '--out', `${share.path}/{rel}`, '--', 'cp', '{}', '{out}');
  expect(started).toMatchObject({ state: 'scanning', hungMount: share.path, total: 0 });
  share.answer();
  await expect.poll(() => sandbox.json('batch', 'show', 'in')).toMatchObject({ done: 1, health: 'ok' });
});
