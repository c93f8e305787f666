import { execFile, execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { withFiles } from '../../../test/batches.ts';
import type { Hosted } from '../../../test/hosted.ts';
import { AWKWARD_STEMS, cutShort, drawPicture, filmVideo } from '../../../test/media/media-folder.ts';
import { describeReason, type Batch, type BatchSpec } from '../../contract/index.ts';

const ODD_NAMES = ["it's $(here) 100%d [1].", '-dash.', `${'long'.repeat(61)}.`];

async function specOf({ call, sandbox }: Hosted, id: string): Promise<BatchSpec> {
  const starter = (await call('batches.starters', {})).find((each) => each.id === id);
  if (starter?.missing !== null) throw new Error(starter?.missing ?? `There is no starter ${id}.`);
  // The engine is in this process, and would otherwise put backups in the real home folder.
  vi.stubEnv('HOME', sandbox.userHome);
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

async function reasonOf({ call }: Hosted, search: string): Promise<string> {
  return (await call('jobs.list', { search, current: true, batch: 'in' })).items.map(describeReason).join();
}

const list = ({ sandbox }: Hosted, folder: string): string[] => readdirSync(sandbox.path(folder)).sort();
const backupOf = ({ sandbox }: Hosted, name: string): string => `../user/Backups${sandbox.path(name)}`;

test('resizing makes a smaller copy of each format and page in a mirrored tree, whatever its name', async () => {
  const hosted = await withFiles();
  const made = new Map([
    ...AWKWARD_STEMS.map((stem) => [`%d [0]/${stem}.jpg`, 'JPEG 2048;'] as const),
    ['a.png', 'PNG 2048;'],
    ['100%d.tif', 'TIFF 2048;TIFF 2048;'],
    ['b/c/a.webp', 'WEBP 2048;'],
  ]);
  for (const rel of made.keys()) hosted.sandbox.write(`in/${rel}`, drawPicture(rel.split('.')[1] ?? '', 1));
  expect((await run(hosted, 'resize')).counts).toMatchObject({ succeeded: made.size, failed: 0 });
  for (const [rel, expected] of made) {
    const input = readFileSync(hosted.sandbox.path(`in/resized/${rel}`));
    const found = execFileSync('identify', ['-format', '%m %w;', '-'], { input, encoding: 'utf8' });
    expect([rel, found]).toEqual([rel, expected]);
  }
  expect(list(hosted, 'in/resized')).toEqual(['%d [0]', '100%d.tif', 'a.png', 'b']);
  expect(await run(hosted, 'resize')).toMatchObject({ taken: 0 });
});

test.each([
  ['png', 'PNG'],
  ['JPG', 'JPEG'],
  ['tif', 'TIFF'],
  ['webp', 'WEBP'],
  ['cr2', null],
])('resizing to the ending %s writes the format %s', async (ending, format) => {
  const hosted = await withFiles();
  const { call, sandbox } = hosted;
  sandbox.write('in/a.JPG', drawPicture('jpg', 1));
  sandbox.write('in/b.png', drawPicture('png', 1));
  const spec = await specOf(hosted, 'resize');
  await call('batches.start', { ...spec, job: { ...spec.job, out: `resized/{stem}.${ending}` } });
  await finish(hosted);
  const made = existsSync(sandbox.path('in/resized')) ? list(hosted, 'in/resized') : [];
  const formats = made.map((name) => {
    const input = readFileSync(sandbox.path(`in/resized/${name}`));
    return execFileSync('identify', ['-format', '%m', '-'], { input, encoding: 'utf8' });
  });
  expect(formats).toEqual(format ? [format, format] : []);
  if (!format) expect(await reasonOf(hosted, 'b.png')).toContain('Choose jpg, jpeg, png');
});

test('what was transparent is white in a JPEG', async () => {
  const hosted = await withFiles();
  hosted.sandbox.write('in/a.png', execFileSync('convert', ['-size', '8x8', 'xc:none', 'png:-']));
  const spec = await specOf(hosted, 'resize');
  await hosted.call('batches.start', { ...spec, job: { ...spec.job, out: 'resized/{stem}.jpg' } });
  await finish(hosted);
  const words = ['-format', '%[fx:mean]', hosted.sandbox.path('in/resized/a.jpg')];
  expect(execFileSync('identify', words, { encoding: 'utf8' })).toBe('1');
});

test('converting makes an MP4 of each video, whatever its name, and reports its progress', async () => {
  const hosted = await withFiles();
  const { call, sandbox } = hosted;
  const video = filmVideo('mkv', 1, 0.2, sandbox.path('scratch'));
  for (const stem of AWKWARD_STEMS) sandbox.write(`in/%d [0]/${stem}.mkv`, video);
  sandbox.write('in/long.mov', filmVideo('mov', 1, 2, sandbox.path('scratch')));
  expect((await run(hosted, 'convert-videos')).counts).toMatchObject({ failed: 0 });
  expect(list(hosted, 'in/converted/%d [0]')).toEqual(AWKWARD_STEMS.map((stem) => `${stem}.mp4`).sort());

  const entries = ['-show_entries', 'stream=codec_name,width,pix_fmt', '-of', 'csv=p=0'];
  const streams = execFileSync('ffprobe', ['-v', 'error', ...entries, sandbox.path('in/converted/long.mp4')]);
  expect(String(streams)).toBe('h264,320,yuv420p\naac\n');
  const [job] = (await call('jobs.list', { search: 'long.mov' })).items;
  expect(job?.progress).toMatchObject({ unit: 'percent', note: expect.stringMatching(/^[12]s of 2s$/) });
  expect(job?.progress?.done).toBeGreaterThan(90);
});

test('converting a video that is cut short, damaged or empty fails, and leaves nothing', async () => {
  const hosted = await withFiles('text.mov');
  const { sandbox } = hosted;
  for (const format of ['mkv', 'mov', 'avi'] as const) {
    const whole = filmVideo(format, 1, 1, sandbox.path('scratch'));
    sandbox.write(`in/cut-${format}.${format}`, cutShort(whole));
    sandbox.write(
      `in/damaged-${format}.${format}`,
      whole.fill(0xff, whole.length >> 1, (whole.length >> 1) + 4096),
    );
  }
  sandbox.write('in/empty.mkv');
  expect((await run(hosted, 'convert-videos')).counts).toMatchObject({ succeeded: 0, failed: 8 });
  expect(await reasonOf(hosted, 'text.mov')).toContain('This video cannot be read. It may be damaged');
  expect(
    list(hosted, 'in').flatMap((name) => (name === 'converted' ? list(hosted, 'in/converted') : [])),
  ).toEqual([]);
});

test('resizing a picture that is cut in half fails, leaves nothing, and keeps an earlier copy', async () => {
  const hosted = await withFiles('empty.jpg');
  hosted.sandbox.write('in/a.jpg', drawPicture('jpg', 1));
  await run(hosted, 'resize');
  const earlier = hosted.sandbox.read('in/resized/a.jpg');
  for (const format of ['jpg', 'png', 'tif', 'webp'])
    hosted.sandbox.write(`in/a.${format}`, cutShort(drawPicture(format, 1)));
  expect((await run(hosted, 'resize')).counts).toMatchObject({ succeeded: 0, failed: 5 });
  for (const name of ['empty.jpg', 'a.jpg', 'a.png', 'a.webp'])
    expect(await reasonOf(hosted, name)).toContain('This picture cannot be read. It may be damaged');
  expect([list(hosted, 'in/resized'), hosted.sandbox.read('in/resized/a.jpg')]).toEqual([['a.jpg'], earlier]);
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
  await call('batches.start', { ...(await specOf(hosted, id)), overwrite: true });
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

test('a backup is refused where a folder with files stands in the place of its copy', async () => {
  const hosted = await withFiles('was-a-folder');
  const folder = backupOf(hosted, 'in/was-a-folder');
  hosted.sandbox.write(`${folder}/kept`);
  expect(await run(hosted, 'back-up')).toMatchObject({ refused: 1, health: 'incomplete' });
  expect([list(hosted, backupOf(hosted, 'in')), list(hosted, folder)]).toEqual([['was-a-folder'], ['kept']]);
});

test('a backup of the home folder leaves out its own copies', async () => {
  const hosted = await withFiles();
  const { call, sandbox } = hosted;
  sandbox.write('../user/a');
  const spec = { ...(await specOf(hosted, 'back-up')), name: 'in', folder: sandbox.userHome };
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

test("the manual's commands make the same batches as the starters", async () => {
  const hosted = await withFiles();
  const { call, sandbox } = hosted;
  const manual = readFileSync(new URL('../../../../docs/batches.md', import.meta.url), 'utf8');
  const script = /## Starters\n.*?```sh\n(.*?)```/s.exec(manual)?.[1] ?? '';
  mkdirSync(sandbox.path('Photos'));
  const lull = `lull() { '${process.execPath}' '${sandbox.launcher}' "$@"; }`;
  await promisify(execFile)('sh', ['-ec', `${lull}\n${script}`], { cwd: sandbox.work, env: sandbox.env });
  for (const { id, spec } of await call('batches.starters', {})) {
    const command = String(spec.job.command).replace('(magick ', '(convert ');
    const { spec: made } = await call('batches.get', { name: id });
    expect(made).toMatchObject({ ...spec, job: { ...spec.job, command } });
  }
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
