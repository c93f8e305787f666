import { spawn, spawnSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium, type Page } from '@playwright/test';
import { RedisServer } from '../../core/test/redis.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { appEnvironment, expect, isAlive, openScreen, test, until } from '../support/app.ts';
import { expectToRunJobs, expectToServeConsole, pathWithout, ROOT, run } from './installed.ts';

const { CI, SMOKE_PACKAGES } = process.env;
const NODE = /^(node(js)?|np[mx])$/;
const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

test.skip(process.platform !== 'linux', 'The deb and the archive are made on Linux.');
test.describe.configure({ timeout: 600_000 });

let packages = '';

test.beforeAll(async () => {
  test.setTimeout(600_000);
  packages = SMOKE_PACKAGES ?? mkdtempSync(join(tmpdir(), 'lull-packages-'));
  if (!SMOKE_PACKAGES)
    await run(process.execPath, [join(ROOT, 'scripts/package/main.js'), '--quick', '--out', packages]);
});

test.afterAll(() => {
  if (!SMOKE_PACKAGES) rmSync(packages, { recursive: true, force: true });
});

test('the archive works wherever it is unpacked, through a link and with no Node', async ({ sandbox }) => {
  const name = `lull-${version}-linux-${process.arch}`;
  const folder = join(sandbox.root, "my apps/bin/it's here");
  mkdirSync(folder, { recursive: true });
  await run('tar', ['-xf', join(packages, `${name}.tar.gz`), '-C', folder]);
  const app = join(folder, name);
  const { url } = await RedisServer.start(sandbox);
  sandbox.env.PATH = pathWithout(NODE, join(sandbox.root, 'bin'));
  const lull = join(sandbox.env.PATH, 'linked-lull');
  symlinkSync(join(app, 'bin/lull'), lull);

  await expectToRunJobs(lull, sandbox);
  await expectToServeConsole(lull, sandbox);

  const options = { cwd: sandbox.work, env: appEnvironment(sandbox) };
  await run(lull, ['open'], options);
  await expect
    .poll(async () => JSON.parse(await run(lull, ['status', '--json'], options)).engine?.host)
    .toBe('desktop');

  await run(lull, ['queue', 'set', 'away', '--remote', url], options);
  spawn(lull, ['worker', '--remote', url, '--queue', 'away', '--name', 'packaged'], {
    ...options,
    stdio: 'ignore',
  });
  const { id } = JSON.parse(await run(lull, ['add', '--json', '--queue', 'away', '--', 'true'], options));
  const [job] = JSON.parse(await run(lull, ['wait', '--json', String(id)], options));
  expect(job).toMatchObject({ state: 'succeeded', worker: 'packaged' });

  expect(await getCurrentFuseWire(join(app, 'lull-desktop'))).toMatchObject({
    [FuseV1Options.RunAsNode]: FuseState.ENABLE,
    [FuseV1Options.EnableNodeCliInspectArguments]: FuseState.DISABLE,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: FuseState.DISABLE,
  });
  const files = readdirSync(app, { recursive: true, encoding: 'utf8' });
  expect(files.filter((file) => /\.node$|pgadmin|default_app|\.lull-stamp/i.test(file)).sort()).toEqual([
    ...['linux', 'musl'].map(
      (libc) =>
        `resources/app/node_modules/@koromix/koffi-linux-${process.arch}/${libc}_${process.arch}/koffi.node`,
    ),
    `resources/app/node_modules/better-sqlite3/prebuilds/linux-${process.arch}.node`,
  ]);
  expect(files).toEqual(
    expect.arrayContaining([
      'LICENSE',
      'LICENSE.electron.txt',
      'LICENSES.chromium.html',
      'resources/app/out/renderer/LICENSES.txt',
      'resources/app/resources/icons/64x64.png',
    ]),
  );
});

function reasonNotToInstall(): string | null {
  if (!CI && !SMOKE_PACKAGES) return 'it changes the system. To run it, as root: npm run package -- --smoke';
  if (process.getuid?.() !== 0) return 'it needs root';
  if (!existsSync('/usr/bin/apt-get')) return 'there is no apt-get';
  const { stdout } = spawnSync('dpkg-query', ['-W', '-f', '${db:Status-Status}', 'lull'], {
    encoding: 'utf8',
  });
  const taken =
    (stdout !== '' && stdout !== 'not-installed') || ['/usr/bin/lull', '/usr/lib/lull'].some(existsSync);
  return taken ? 'a lull is installed already, and it would be replaced' : null;
}

function apt(...args: string[]): Promise<string> {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return run('apt-get', ['-y', '-o', 'DPkg::Lock::Timeout=300', ...args], { env });
}

test('the deb, for a user who is not root and has no Node: schedule, drain, crash, recover', async ({
  sandbox,
}) => {
  const reason = reasonNotToInstall();
  if (reason && SMOKE_PACKAGES) throw new Error(`The deb cannot be tested: ${reason}.`);
  if (reason) console.log(`The deb is not installed and tested: ${reason}.`);
  test.skip(reason !== null, reason ?? '');

  const architecture = (await run('dpkg', ['--print-architecture'])).trim();
  const user = `lull-smoke-${process.pid}`;
  await run('/usr/sbin/useradd', ['--no-create-home', '--home-dir', sandbox.userHome, user]);
  try {
    await apt(
      'install',
      '--no-remove',
      '--no-install-recommends',
      join(packages, `lull_${version}_${architecture}.deb`),
    );
    const { uid, mode } = statSync('/usr/lib/lull/chrome-sandbox');
    expect([uid, mode & 0o7777]).toEqual([0, 0o4755]);
    expect(readFileSync('/usr/share/applications/lull.desktop', 'utf8')).toMatch(
      /^Exec=lull-desktop\nIcon=lull$/m,
    );
    expect(existsSync('/usr/share/icons/hicolor/256x256/apps/lull.png')).toBe(true);
    await journey(sandbox, user);
  } finally {
    sandbox.remove();
    await apt('purge', 'lull').finally(() => run('/usr/sbin/userdel', ['--force', user]));
  }
  expect(['/usr/bin/lull', '/usr/lib/lull'].filter(existsSync)).toEqual([]);
});

async function journey(sandbox: Sandbox, user: string): Promise<void> {
  const { LULL_HOME: _home, ...env } = appEnvironment(sandbox);
  env.PATH = pathWithout(NODE, join(sandbox.root, 'bin'));
  if (env.XAUTHORITY) copyFileSync(env.XAUTHORITY, (env.XAUTHORITY = join(sandbox.root, 'xauthority')));
  chmodSync(env.PATH, 0o755);
  await run('chown', ['-R', '-h', `${user}:`, sandbox.root]);
  const { uid, gid } = statSync(sandbox.root);
  const options = { cwd: sandbox.work, env, uid, gid };
  // oxlint-disable-next-line typescript/no-explicit-any
  const lull = async (...args: string[]): Promise<any> =>
    JSON.parse(await run('lull', ['--json', ...args], options));

  async function openApp(): Promise<{ page: Page; pid: number }> {
    const app = spawn('lull-desktop', ['--remote-debugging-port=0'], options);
    let printed = '';
    app.stderr.on('data', (text) => (printed += text));
    await expect.poll(() => printed).toMatch(/ws:\S+\n/);
    await expect
      .poll(async () => (await lull('status')).engine)
      .toMatchObject({ host: 'desktop', pid: app.pid });
    const [context] = (await chromium.connectOverCDP(/ws:\S+/.exec(printed)?.[0] ?? '')).contexts();
    if (!context || !app.pid) throw new Error(`The app did not open: ${printed}`);
    return { page: context.pages()[0] ?? (await context.waitForEvent('page')), pid: app.pid };
  }

  const schedule = await lull('schedule', 'add', 'leap', '0 3 29 2 *', '--', 'id -un > who');
  expect(schedule).toMatchObject({ name: 'leap', state: 'active' });
  await lull('schedule', 'run', 'leap');
  expect(await lull('drain')).toMatchObject({ completed: 1, failed: 0 });
  expect(sandbox.read('who')).toBe(`${user}\n`);

  const first = await openApp();
  const job = await lull('add', '--', `echo started >> runs; ${until('go')}; echo finished`);
  await expect.poll(() => sandbox.read('runs')).toBe('started\n');
  process.kill(first.pid, 'SIGKILL');
  await expect.poll(() => isAlive(first.pid)).toBe(false);

  const { page } = await openApp();
  await openScreen(page, 'Recovery');
  await expect(page.getByText('Adopted 1 command that kept running.').first()).toBeVisible();
  sandbox.write('go');
  expect(await lull('wait', String(job.id))).toMatchObject([{ state: 'succeeded', attempts: 1 }]);
  expect(await run('lull', ['logs', String(job.id)], options)).toBe('finished\n');
  expect(sandbox.read('runs')).toBe('started\n');
  expect(await lull('schedule', 'list')).toMatchObject([{ name: 'leap', nextAt: schedule.nextAt }]);
}
