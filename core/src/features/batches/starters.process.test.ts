import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { withFiles } from '../../../test/batches.ts';
import type { Hosted } from '../../../test/hosted.ts';
import type { Batch, BatchSpec } from '../../contract/index.ts';

const ODD_NAMES = ["it's $(here) 100%d [1].", '-dash.', `${'long'.repeat(61)}.`];

async function specOf({ call, sandbox }: Hosted, id: string): Promise<BatchSpec> {
  const starter = (await call('batches.starters', {})).find((each) => each.id === id);
  if (starter?.missing !== null) throw new Error(starter?.missing ?? `There is no starter ${id}.`);
  // The test's machine need not be online.
  return { ...starter.spec, folder: sandbox.path('in'), job: { ...starter.spec.job, needs: [] } };
}

async function finish({ call }: Hosted): Promise<Batch> {
  await expect.poll(() => call('batches.get', { name: 'in' })).toMatchObject({ state: 'finished' });
  return call('batches.get', { name: 'in' });
}

async function run(hosted: Hosted, id: string): Promise<Batch> {
  await hosted.call('batches.start', await specOf(hosted, id));
  return finish(hosted);
}

const list = ({ sandbox }: Hosted, folder: string): string[] => readdirSync(sandbox.path(folder)).sort();
const backupOf = ({ sandbox }: Hosted, name: string): string => `../user/Backups${sandbox.path(name)}`;

const drawPicture = (format: string): Buffer =>
  execFileSync('convert', [
    '-seed',
    '1',
    '-size',
    '2200x16',
    'xc:',
    '+noise',
    'Random',
    '-depth',
    '8',
    `${format}:-`,
  ]);

test('resizing makes a smaller copy of each format, whatever its name', async () => {
  const hosted = await withFiles();
  const names = [...ODD_NAMES.map((stem) => `${stem}jpg`), 'a.png', 'a.tif', 'a.webp'].sort();
  for (const name of names) hosted.sandbox.write(`in/${name}`, drawPicture(name.split('.')[1] ?? ''));
  expect((await run(hosted, 'resize')).counts).toMatchObject({ succeeded: names.length, failed: 0 });
  expect(list(hosted, 'in/resized')).toEqual(names);
  const made = names.map((name) => {
    const input = readFileSync(hosted.sandbox.path(`in/resized/${name}`));
    return execFileSync('identify', ['-format', '%m %w', '-'], { input, encoding: 'utf8' });
  });
  expect(made).toEqual(['JPEG', 'PNG', 'TIFF', 'WEBP', 'JPEG', 'JPEG'].map((format) => `${format} 2048`));
  expect(await run(hosted, 'resize')).toMatchObject({ taken: 0 });
});

test('resizing a picture that is cut in half fails, leaves nothing, and keeps an earlier copy', async () => {
  const hosted = await withFiles('empty.jpg');
  for (const format of ['jpg', 'png', 'tif', 'webp']) {
    const whole = drawPicture(format);
    hosted.sandbox.write(`in/a.${format}`, whole.subarray(0, whole.length / 2));
  }
  hosted.sandbox.write('in/resized/a.jpg', 'earlier');
  expect((await run(hosted, 'resize')).counts).toMatchObject({ succeeded: 0, failed: 5 });
  expect([list(hosted, 'in/resized'), hosted.sandbox.read('in/resized/a.jpg')]).toEqual([
    ['a.jpg'],
    'earlier',
  ]);
});

test.each([
  ['resize', 'in/resized', 'a.jpg'],
  ['checksum', 'in', 'a.jpg.sha256'],
  ['back-up', null, 'a.jpg'],
])('a cancel of %s leaves nothing half-written, and keeps the earlier result', async (id, given, result) => {
  const hosted = await withFiles('a.jpg');
  const { call, sandbox } = hosted;
  const folder = given ?? backupOf(hosted, 'in');
  sandbox.write(`${folder}/${result}`, 'earlier');
  const before = list(hosted, folder);
  await call('queues.set', { name: 'default', when: 'manual' });
  await call('batches.start', await specOf(hosted, id));
  await expect.poll(() => call('batches.get', { name: 'in' })).toMatchObject({ counts: { pending: 1 } });

  // The real tool then waits in the middle of its input, until it is cancelled.
  rmSync(sandbox.path('in/a.jpg'));
  execFileSync('mkfifo', [sandbox.path('in/a.jpg')]);
  const writer = await hosted.add('exec 3<> in/a.jpg; head -c 5000 /dev/zero >&3; sleep 600', {
    priority: 'high',
  });
  await call('queues.set', { name: 'default', when: 'always', concurrency: 2 });
  const tool = /^\S*(convert|magick|sha256sum|cp) /;
  await expect.poll(() => sandbox.processes().some(({ command }) => tool.test(command))).toBe(true);
  await expect.poll(() => list(hosted, folder)).not.toEqual(before);
  await call('batches.cancel', { name: 'in' });
  await expect.poll(() => call('batches.get', { name: 'in' })).toMatchObject({ counts: { running: 0 } });
  expect([list(hosted, folder), sandbox.read(`${folder}/${result}`)]).toEqual([before, 'earlier']);
  await call('jobs.cancel', { ids: [writer] });
});

test('a backup copies every file with its time and mode, and a moved file to its new path', async () => {
  const names = [...ODD_NAMES, '.hidden'].sort();
  const hosted = await withFiles(...names.map((name) => `old/${name}`));
  const { sandbox } = hosted;
  chmodSync(sandbox.path('in/old/.hidden'), 0o440);
  expect((await run(hosted, 'back-up')).counts).toMatchObject({ succeeded: 4, failed: 0 });
  const [original, copy] = ['in/old/.hidden', backupOf(hosted, 'in/old/.hidden')].map((name) => {
    const { mode, mtimeMs } = statSync(sandbox.path(name));
    return [mode, mtimeMs, sandbox.read(name)];
  });
  expect(copy).toEqual(original);

  renameSync(sandbox.path('in/old'), sandbox.path('in/new'));
  expect(await run(hosted, 'back-up')).toMatchObject({ taken: 4, counts: { failed: 0 } });
  expect(list(hosted, backupOf(hosted, 'in/new'))).toEqual(names);
});

test('a backup fails where a folder with files stands in the place of its copy', async () => {
  const hosted = await withFiles('was-a-folder');
  const folder = backupOf(hosted, 'in/was-a-folder');
  hosted.sandbox.write(`${folder}/kept`);
  expect((await run(hosted, 'back-up')).counts.failed).toBe(1);
  expect([list(hosted, backupOf(hosted, 'in')), list(hosted, folder)]).toEqual([['was-a-folder'], ['kept']]);
});

test('a backup of the home folder leaves out its own copies', async () => {
  const hosted = await withFiles();
  const { call, sandbox } = hosted;
  sandbox.write('../user/a');
  const spec = { ...(await specOf(hosted, 'back-up')), name: 'in', folder: sandbox.userHome };
  vi.stubEnv('HOME', sandbox.userHome);
  for (const taken of [1, 0]) {
    await call('batches.start', spec);
    expect(await finish(hosted)).toMatchObject({ taken, total: 1, counts: { succeeded: 1 } });
  }
});

test('a checksum can be checked, and follows a renamed file', async () => {
  const hosted = await withFiles(...ODD_NAMES, '-');
  expect((await run(hosted, 'checksum')).counts).toMatchObject({ succeeded: 4, failed: 0 });
  const { output, state } = await hosted.run('cd in && sha256sum -c ./*.sha256');
  expect([state, output.match(/: OK$/gm)?.length]).toEqual(['succeeded', 4]);

  renameSync(hosted.sandbox.path('in/-'), hosted.sandbox.path('in/renamed'));
  await run(hosted, 'checksum');
  expect((await hosted.run('cd in && sha256sum -c renamed.sha256')).output).toBe('./renamed: OK\n');
});

test('fetching gets new commits, and fails for a damaged repository or a lost remote', async () => {
  const hosted = await withFiles();
  const { sandbox } = hosted;
  const git = (...words: string[]): string =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...words], {
      cwd: sandbox.work,
      env: sandbox.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  git('init', '-b', 'main', 'origin');
  git('-C', 'origin', 'commit', '--allow-empty', '-m', 'first');
  for (const name of ['in/sound', 'in/sound/damaged', 'in/lost']) git('clone', 'origin', name);
  git('-C', 'in/lost', 'remote', 'set-url', 'origin', sandbox.path('nowhere'));
  rmSync(sandbox.path('in/sound/damaged/.git/objects'), { recursive: true });
  git('-C', 'origin', 'commit', '--allow-empty', '-m', 'second');

  expect((await run(hosted, 'git-fetch')).counts).toMatchObject({ succeeded: 1, failed: 2 });
  const subjects = ['origin/main', 'main'].map((ref) =>
    git('-C', 'in/sound', 'log', '-1', '--format=%s', ref),
  );
  expect(subjects).toEqual(['second\n', 'first\n']);
});

test('no starter gets a warning, and one whose program is missing says so', async () => {
  const hosted = await withFiles();
  const { call, sandbox } = hosted;
  mkdirSync(sandbox.path('in'));
  for (const { id } of await call('batches.starters', {}))
    expect([id, (await call('batches.preview', await specOf(hosted, id))).warnings]).toEqual([id, []]);

  sandbox.write('../user/.profile', 'PATH=/nowhere');
  await expect
    .poll(async () => (await call('batches.starters', {})).map(({ missing }) => missing))
    .toContain('This needs the program "git", which is not installed. Install Git to get it.');
});
