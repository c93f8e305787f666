import { rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startHosted } from '../../test/hosted.ts';
import { until, type Sandbox } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { createTestClock } from '../timers/test-clock.ts';

const profile = (sandbox: Sandbox, text: string): void =>
  writeFileSync(join(sandbox.userHome, '.profile'), `${text}\n`);

test("a command gets the profile's umask, and the next one a changed umask", async () => {
  const { run, sandbox } = await startHosted();
  for (const [umask, mode] of [
    ['077', 0o600],
    ['002', 0o664],
  ] as const) {
    profile(sandbox, `umask ${umask}`);
    await run(['touch', umask]);
    expect(statSync(sandbox.path(umask)).mode & 0o777).toBe(mode);
  }
});

test('the job, the doctor and lull profile say that the profile was not read whole, until it is mended', async () => {
  const { run, call, sandbox } = await startHosted();
  const doctor = async () => (await call('doctor', {})).checks.find(({ name }) => name === 'profile');
  const said =
    'The login profile could not be read whole: /bin/sh did not start, or ended early. Some of its variables may be missing';
  profile(sandbox, 'case $- in *i*) exec true;; esac');
  expect(await run('true')).toMatchObject({ state: 'succeeded', reason: said });
  expect(await run('exit 3')).toMatchObject({ state: 'failed', reason: `Exit code 3. ${said}` });
  expect((await run(['no-such-tool'])).reason).toContain(said);
  expect(await doctor()).toMatchObject({ status: 'warning', message: `${said}.` });
  expect(await sandbox.lull('profile')).toMatchObject({ code: 1, stdout: expect.stringContaining(said) });

  profile(sandbox, '');
  expect(await run('true')).toMatchObject({ reason: null });
  expect(await doctor()).toMatchObject({ status: 'ok' });
});

test('a job that outlives its engine still says that the profile was not read whole', async () => {
  const first = await startHosted();
  const { sandbox } = first;
  profile(sandbox, 'exit');
  const id = await first.add(`echo yes > started; ${until('go')}`);
  await expect.poll(() => sandbox.read('started')).toBe('yes\n');
  await first.host.stop('leave');
  sandbox.write('go');
  const { finished } = await startHosted({}, sandbox);
  expect((await finished(id)).reason).toContain('None of its variables are set');
});

test('a job that waits for a profile that hangs says so, and is cancelled without it', async () => {
  const clock = createTestClock();
  const { add, call, finished, sandbox } = await startHosted({ clock });
  profile(sandbox, `echo yes > ${sandbox.path('hung')}; sleep 600`);
  const id = await add('true');
  await expect.poll(() => sandbox.read('hung')).toBe('yes\n');
  await clock.advance(2000);
  expect(await call('jobs.get', { id })).toMatchObject({ waitingFor: 'the login profile to be read' });
  await call('jobs.cancel', { ids: [id] });
  expect(await finished(id)).toMatchObject({ state: 'cancelled' });
});

test('lull profile --reload brings in what no file shows', async () => {
  const { run, sandbox } = await startHosted();
  profile(sandbox, `export TOKEN=$(head -n 1 ${sandbox.write('vault', 'old')})`);
  expect((await run('echo $TOKEN')).output).toBe('old\n');
  sandbox.write('vault', 'new');
  expect((await run('echo $TOKEN')).output).toBe('old\n');
  const reloaded = await sandbox.json('profile', '--reload');
  expect(reloaded).toMatchObject({ shell: '/bin/sh', inUse: 'whole' });
  expect(reloaded.files).toContain(join(sandbox.userHome, '.profile'));
  expect((await run('echo $TOKEN')).output).toBe('new\n');
});

function inLinkedRelease(): Sandbox {
  const sandbox = createSandbox();
  for (const release of ['one', 'two']) {
    sandbox.write(`releases/${release}/version`, release);
    sandbox.write(`releases/${release}/.env`, `V=${release}`);
  }
  symlinkSync('releases/one', sandbox.path('current'));
  sandbox.wrapper = ['/bin/sh', '-c', 'cd current && exec "$@"', 'sh'];
  return sandbox;
}

test('a schedule that is added inside a link follows it, and so does its env file', async () => {
  const sandbox = inLinkedRelease();
  await sandbox.json(
    'schedule',
    'add',
    'report',
    '@yearly',
    '--env-file',
    '.env',
    '--',
    'cat version; echo $V',
  );
  rmSync(sandbox.path('current'));
  symlinkSync('releases/two', sandbox.path('current'));
  await sandbox.json('schedule', 'run', 'report');
  await sandbox.json('drain');
  expect((await sandbox.lull('logs', '1')).stdout).toBe('twotwo\n');
});

test('inside a link, .. is the parent of the real folder, and a PWD that is out of date is ignored', async () => {
  const sandbox = inLinkedRelease();
  const added = async (...flags: string[]) =>
    sandbox.json('show', String((await sandbox.json('add', ...flags, '--', 'true')).id));
  expect((await added('--cwd', '../two')).payload.cwd).toBe(sandbox.path('releases/two'));
  expect((await added('--needs', 'path:../two')).needs[0]).toContain(sandbox.path('releases/two'));
  sandbox.wrapper = ['/usr/bin/env', `PWD=${sandbox.path('current')}`];
  expect((await added()).payload.cwd).toBe(sandbox.work);
});

test('ordinary words of an env file stay in the output, unless their name suggests a secret', async () => {
  const { run, sandbox } = await startHosted();
  const envFile = sandbox.write('.env', 'DEBUG=true\nLOG_LEVEL=ERROR\nDB_PASS=debug\nAPP=backup\n');
  expect((await run('echo true ERROR debug backup', { envFile })).output).toBe(
    'true ERROR [hidden] [hidden]\n',
  );
});
