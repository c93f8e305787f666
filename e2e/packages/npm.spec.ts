import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { expect, test } from '../support/app.ts';
import { expectToRunJobs, expectToServeConsole, pathWithout, ROOT, run } from './installed.ts';

const NOT_FOR_USERS = /^(node(js)?|np[mx]|g?make|cc|[cg]\+\+.*|gcc.*|clang.*|python.*)$/;

test.describe.configure({ timeout: 600_000 });

/** Gives the sandbox a PATH with this Node and no compiler, and returns a function that runs npm there. */
function prepareNpm(sandbox: Sandbox): (...args: string[]) => Promise<string> {
  const npm =
    process.env.npm_execpath ??
    (process.env.PATH ?? '')
      .split(delimiter)
      .map((folder) => join(folder, 'npm'))
      .find(existsSync) ??
    'npm';
  const PATH = pathWithout(NOT_FOR_USERS, join(sandbox.root, 'bin'));
  symlinkSync(process.execPath, join(PATH, 'node'));
  symlinkSync(realpathSync(npm), join(PATH, 'npm'));
  sandbox.env.PATH = PATH;
  // The real home holds npm's cache, and its registry settings.
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_)|npm_config_.*prefix|ELECTRON_)/.test(name),
  );
  const env = { ...Object.fromEntries(own), PATH };
  return (...args) => run('npm', [...args, '--prefer-offline'], { cwd: sandbox.work, env });
}

/** A repository with the working tree as its one commit, so that uncommitted changes are tested too. */
async function snapshot(folder: string): Promise<string> {
  const files = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
  });
  for (const file of files.split('\0'))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap(
    (each) => ['-c', each],
  );
  for (const step of [['init'], ['add', '.'], ['commit', '-m', 'Snapshot']])
    await run('git', [...settings, ...step], { cwd: folder });
  return folder;
}

function expectNoneOf(names: string[], modules: string): void {
  expect(readdirSync(modules)).toContain('better-sqlite3');
  expect(readdirSync(modules).filter((name) => names.includes(name))).toEqual([]);
}

test('installed from its tarball, lull runs jobs and serves the console', async ({ sandbox }) => {
  const npm = prepareNpm(sandbox);
  const [{ filename }] = JSON.parse(await npm('pack', ROOT, '--json'));
  sandbox.write('package.json', '{}');
  await npm('install', `./${filename}`);
  expectNoneOf(['electron', '@lull'], sandbox.path('node_modules'));

  const lull = sandbox.path('node_modules/.bin/lull');
  await expectToRunJobs(lull, sandbox);
  await expectToServeConsole(lull, sandbox);
  expect(existsSync(sandbox.path('node_modules/lull/.runtime'))).toBe(false);
});

test('installed from a git URL, lull runs jobs and serves the console', async ({ sandbox }) => {
  test.skip(!existsSync(join(ROOT, '.git')), 'This copy of Lull is not a git repository.');
  const npm = prepareNpm(sandbox);
  const prefix = join(sandbox.root, 'prefix');
  await npm(
    'install',
    '-g',
    '--prefix',
    prefix,
    `git+file://${await snapshot(join(sandbox.root, 'source'))}`,
  );
  expectNoneOf(['electron', '@lull'], join(prefix, 'lib/node_modules/lull/node_modules'));

  await expectToRunJobs(join(prefix, 'bin/lull'), sandbox);
  await expectToServeConsole(join(prefix, 'bin/lull'), sandbox);
});

test("@lull/core installs alone, with its types, and the manual's examples run and exit", async ({
  sandbox,
}) => {
  const npm = prepareNpm(sandbox);
  const [{ filename }] = JSON.parse(await npm('pack', join(ROOT, 'core'), '--json'));
  sandbox.write('package.json', '{}');
  await npm('install', `./${filename}`);
  expectNoneOf(['electron', '@types', 'lull'], sandbox.path('node_modules'));

  const pages = [join(ROOT, 'docs/library.md'), sandbox.path('node_modules/@lull/core/README.md')];
  for (const page of pages)
    for (const [, code, name = ''] of readFileSync(page, 'utf8').matchAll(
      /```js\n(\/\/ (\S+\.mjs)\n[^]*?)```/g,
    ))
      sandbox.write(name, code);
  const node = (...args: string[]): Promise<string> =>
    run('node', args, { cwd: sandbox.work, env: sandbox.env });
  expect(await node('first.mjs')).toBe('Hello, world, on attempt 1\nsucceeded\n');
  expect(await node('readme.mjs')).toBe('Hello, world\n');
  expect(await node('--test-reporter=tap', 'wait.test.mjs')).toContain('# pass 1\n# fail 0\n');

  // The last lines fail to compile if the types have become `any`.
  const misuse = ['engine.enqueue(greet, 7);', "engine.job(1).state === 'asleep';"].map(
    (line) => `// @ts-expect-error\n${line}\n`,
  );
  sandbox.write('first.mts', sandbox.read('first.mjs') + misuse.join(''));
  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  expect(await node(tsc, '--strict', '--noEmit', '--module', 'nodenext', 'first.mts')).toBe('');
});
