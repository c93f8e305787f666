import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { serve as serveHttp } from '../../../test/http-server.ts';
import { enterMountNamespace } from '../../../test/mount-namespace.ts';
import { RedisServer } from '../../../test/redis.ts';
import { until, type Sandbox } from '../../../test/sandbox.ts';
import { serve } from '../../../test/served.ts';
import { mountShare } from '../../../test/share.ts';
import { mountSlowDrive } from '../../../test/slow-drive.ts';
import { kill, leftovers, temporaryIn } from '../../../test/staged.ts';
import { startWorker } from '../../../test/workers.ts';
import { createSandbox } from '../../../test/world.ts';
import { readStamp } from '../../platform/file-stamp.ts';
import { RunFiles } from '../output/run-files.ts';
import { readNote } from './staging-notes.ts';
import type { Placing, Staging } from '../keeper-client/staging.ts';

const WAITS = `echo new > {out}; echo >> runs; ${until('go')}`;

/** A note is named for its catalog. */
const filesOf = ({ home }: Sandbox) =>
  new RunFiles(join(home, 'runs', readdirSync(join(home, 'staging'))[0]?.split('.')[0] ?? ''));

/** Ends every process of the sandbox at once, and makes the records those of an earlier boot. */
async function cutPower(sandbox: Sandbox, engine: { pid?: number | undefined }): Promise<void> {
  await kill(engine.pid, ...sandbox.keepers());
  for (const { pid } of sandbox.processes().filter(({ command }) => command.includes('until')))
    await kill(pid);
  const { live } = filesOf(sandbox);
  for (const name of existsSync(live) ? readdirSync(live).filter((each) => each.endsWith('.run')) : [])
    writeFileSync(
      join(live, name),
      readFileSync(join(live, name), 'utf8').replace(/"boot":"[^"]+"/, '"boot":"earlier"'),
    );
}

async function startWriting(sandbox = createSandbox(), out = 'r') {
  sandbox.write('r', 'earlier');
  const served = await serve(sandbox);
  await served.add({ command: WAITS, out, onCrash: 'fail' });
  await expect.poll(() => sandbox.read('runs')).toBe('\n');
  return { sandbox, ...served };
}

test('the keeper puts a result in place with no engine', async () => {
  const { sandbox, engine } = await startWriting();
  await kill(engine.pid);
  await sandbox.json('recover');
  sandbox.write('go');
  await expect.poll(() => [sandbox.read('r'), leftovers(sandbox)]).toEqual(['new\n', []]);
});

test('the temporary file of a killed keeper goes as its run is ended', async () => {
  const { sandbox, expectJob } = await startWriting();
  await kill(sandbox.keepers()[0]);
  await expectJob(1, { state: 'failed' });
  expect([sandbox.read('r'), leftovers(sandbox)]).toEqual(['earlier', []]);
});

test('after a power cut it goes at the next recovery, with no record and no catalog left to name it', async () => {
  const { sandbox, engine } = await startWriting();
  await cutPower(sandbox, engine);
  for (const name of readdirSync(sandbox.home).filter((each) => /^(runs|catalog\.db)/.test(each)))
    rmSync(join(sandbox.home, name), { recursive: true });
  expect(temporaryIn(sandbox.work)).toHaveLength(2);
  await sandbox.json('recover');
  expect([sandbox.read('r'), leftovers(sandbox)]).toEqual(['earlier', []]);
});

test('it goes at a later recovery if its drive is away at the first, though the job was cancelled', async ({
  skip,
}) => {
  const sandbox = createSandbox();
  const { mount, unmount } = await enterMountNamespace(sandbox, skip);
  for (const name of ['drive', 'shelf']) mkdirSync(sandbox.path(name));
  mount('-t', 'tmpfs', 'lull', sandbox.path('shelf'));
  mount('--bind', sandbox.path('shelf'), sandbox.path('drive'));
  const { engine } = await startWriting(sandbox, 'drive/sub/r');
  await cutPower(sandbox, engine);
  unmount(sandbox.path('drive'));
  await sandbox.lull('cancel', '1');
  await sandbox.json('recover');
  expect([readdirSync(sandbox.path('drive')), leftovers(sandbox).length]).toEqual([[], 1]);

  mount('--bind', sandbox.path('shelf'), sandbox.path('drive'));
  await sandbox.json('recover');
  await sandbox.json('add', '--', 'ls -AR drive > listed');
  await sandbox.json('drain');
  expect([sandbox.read('listed'), leftovers(sandbox)]).toEqual(['drive:\nsub\n\ndrive/sub:\n', []]);
});

async function startFlushing(skip: TestContext['skip']) {
  const sandbox = createSandbox();
  const drive = await mountSlowDrive(sandbox, skip);
  sandbox.write('r', 'earlier');
  const served = await serve(sandbox);
  await served.add({
    command: 'echo new > {out}; echo >> runs',
    out: 'r',
    needs: ['path:drive'],
    onCrash: 'fail',
  });
  await expect.poll(drive.flushes).toBe(1);
  expect(sandbox.read('r')).toBe('earlier');
  return { sandbox, drive, ...served };
}

test('if the keeper dies during the flush, the engine flushes and then renames', async ({ skip }) => {
  const { sandbox, drive, expectJob } = await startFlushing(skip);
  await kill(sandbox.keepers()[0]);
  await expect.poll(drive.flushes).toBe(2);
  expect(sandbox.read('r')).toBe('earlier');
  drive.release();
  await expectJob(1, { state: 'succeeded' });
  expect([sandbox.read('r'), sandbox.read('runs'), leftovers(sandbox)]).toEqual(['new\n', '\n', []]);
});

test.for(['fails', 'is cancelled', 'meets a power cut', 'is overtaken by a late write'])(
  'a result whose flush %s is not put in place',
  async (how, { skip }) => {
    const { sandbox, drive, engine, call } = await startFlushing(skip);
    if (how === 'fails') drive.release('Input/output error');
    else if (how === 'is cancelled') await call('jobs.cancel', { ids: [1] });
    else if (how === 'meets a power cut') await cutPower(sandbox, engine).then(() => sandbox.serve());
    else {
      appendFileSync(stagingOf(sandbox).file, 'more');
      drive.release();
    }
    expect(await sandbox.json('wait', '1')).toMatchObject([
      { state: how === 'is cancelled' ? 'cancelled' : 'failed' },
    ]);
    await expect.poll(() => [sandbox.read('r'), leftovers(sandbox)]).toEqual(['earlier', []]);
  },
);

function stagingOf(sandbox: Sandbox): Staging {
  const note = readNote(filesOf(sandbox).stagingNote(1));
  if (!note) throw new Error('The run has no note.');
  return note.staging;
}

/** No test can stop a process between two calls, so this does the steps up to the crash by itself. */
function placeUpTo(sandbox: Sandbox, step: string, drive: string | null = null): void {
  const [files, staging] = [filesOf(sandbox), stagingOf(sandbox)];
  writeFileSync(staging.file, 'new\n');
  const placing: Placing = { staging, stamp: readStamp(staging.file) ?? '', ending: { type: 'done' }, drive };
  mkdirSync(files.live, { recursive: true });
  appendFileSync(files.record(1), `${JSON.stringify({ placing })}\n`);
  if (step === 'the record') return;
  if (step !== 'the loss of the file') renameSync(staging.file, staging.path);
  if (step !== 'the rename')
    for (const path of [staging.folder, files.stagingNote(1)]) rmSync(path, { recursive: true });
}

const STEPS = ['the record', 'the rename', 'the clean-up', 'the loss of the file'];

test.for(
  STEPS.flatMap((step) => [
    ['command', step],
    ['request', step],
  ]),
)(
  'a %s that meets a power cut after %s is not run again, and succeeds only with its result',
  async ([kind, step = '']) => {
    const sandbox = createSandbox();
    sandbox.write('r', 'earlier');
    const { url, seen } = await serveHttp(() => {});
    const { engine, add } = await serve(sandbox);
    await add({
      ...(kind === 'command' ? { command: WAITS } : { http: { url } }),
      out: 'r',
      onCrash: 'fail',
    });
    const runs = () => seen.length + sandbox.read('runs').length;
    await expect.poll(runs).toBe(1);
    await cutPower(sandbox, engine);
    const record = filesOf(sandbox).record(1);
    placeUpTo(sandbox, step);

    await sandbox.serve();
    const [state, content] = step === 'the loss of the file' ? ['failed', 'earlier'] : ['succeeded', 'new\n'];
    expect(await sandbox.json('wait', '1')).toMatchObject([{ state }]);
    expect([sandbox.read('r'), runs(), leftovers(sandbox)]).toEqual([content, 1, []]);
    await expect.poll(() => existsSync(record)).toBe(false);
  },
);

test('a rename that a power cut left in doubt waits for its drive, and the job is not run again', async ({
  skip,
}) => {
  const sandbox = createSandbox();
  const { mount } = await enterMountNamespace(sandbox, skip);
  const drive = sandbox.path('drive');
  mkdirSync(drive);
  const { engine } = await startWriting(sandbox);
  await cutPower(sandbox, engine);
  placeUpTo(sandbox, 'the record', drive);

  const { expectJob } = await serve(sandbox);
  await expectJob(1, { state: 'running', waitingFor: `its writes to reach the disk at ${drive}` });
  mount('-t', 'tmpfs', 'lull', drive);
  await expectJob(1, { state: 'succeeded' });
  expect([sandbox.read('r'), sandbox.read('runs')]).toEqual(['new\n', '\n']);
});

test('a result goes to a share, and a share that hangs holds only the job whose result is on it', async ({
  skip,
}) => {
  const sandbox = createSandbox();
  const share = await mountShare(sandbox);
  if (typeof share === 'string') return skip(share);
  const { url } = await serveHttp((response) => response.end('x'.repeat(2e6)));
  const { add, run, expectJob } = await serve(sandbox);
  expect((await sandbox.lull('add', '--out', 'nas/a/fetched', '--http', url)).stderr).toContain(
    `--needs path:${share.path}`,
  );
  await expectJob(1, { state: 'succeeded' });

  share.hang();
  const held = await add({ command: 'echo new > {out}', out: 'nas/a/made' });
  await expectJob(held, { state: 'pending', waitReason: 'mount', attempts: 0 });
  expect((await run('echo new > {out}', { out: 'local' })).state).toBe('succeeded');
  share.answer();
  await expectJob(held, { state: 'succeeded' });
  const sizes = readdirSync(join(share.server, 'a')).map(
    (name) => readFileSync(join(share.server, 'a', name)).length,
  );
  expect(sizes).toEqual([2e6, 4]);
});

test('a worker writes the result at its own path for it, and the next worker there removes what a crash left', async () => {
  const sandbox = createSandbox();
  const { url } = await RedisServer.start(sandbox);
  await sandbox.json('queue', 'set', 'away', '--remote', url);
  const { add, expectJob, call } = await serve(sandbox);
  const flags = ['--map', `/engine/results=${sandbox.path('mapped')}`];
  const worker = await startWorker(sandbox, 'one', { url, flags });
  await expectJob(await add({ command: 'echo new > {out}', out: '/engine/results/a', queue: 'away' }), {
    state: 'succeeded',
  });
  expect(sandbox.read('mapped/a')).toBe('new\n');

  const id = await add({ command: WAITS, out: '/engine/results/a', queue: 'away' });
  await expect.poll(() => sandbox.read('runs')).toBe('\n');
  const [keeper = 0] = sandbox.keepers();
  process.kill(keeper, 'SIGSTOP');
  await kill(worker.process.pid, keeper);
  await call('jobs.cancel', { ids: [id] });
  expect(temporaryIn(sandbox.work)).toHaveLength(2);
  await startWorker(sandbox, 'one', { url, flags });
  await expect.poll(() => readdirSync(sandbox.path('mapped'))).toEqual(['a']);
});
