import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, readlinkSync, realpathSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { until, type Sandbox } from '../../test/sandbox.ts';
import { createSandbox } from '../../test/world.ts';
import { addressFile } from '../client/home.ts';
import { systemd } from '../platform/linux/systemd.ts';

/** With no systemctl or loginctl to find, a test cannot touch the machine's own manager. */
function withoutManager(): Sandbox {
  const sandbox = createSandbox();
  sandbox.env.PATH = sandbox.work;
  return sandbox;
}

const enginePid = async (sandbox: Sandbox) => (await sandbox.json('status')).engine?.pid;

test("the unit's command serves the console, and a command outlives a restart of it", async () => {
  const sandbox = withoutManager();
  const { file, started, warnings } = await sandbox.json('service', 'install', '--web', '0');
  expect([started, warnings[0]]).toEqual([
    false,
    expect.stringContaining('systemctl --user restart lull.service'),
  ]);
  expect(realpathSync(systemd.link(sandbox.env))).toBe(file);
  expect((await sandbox.json('doctor')).checks).toContainEqual(
    expect.objectContaining({ name: 'autostart', status: 'ok' }),
  );

  const unit = readFileSync(file, 'utf8');
  expect(unit).toMatch(/^KillMode=process$/m);
  const env = { HOME: sandbox.userHome, SHELL: '/bin/sh', LULL_TEST_SANDBOX: sandbox.root };
  const start = async () => {
    const main = spawn('/bin/sh', ['-c', `exec ${/^ExecStart=(.*)/m.exec(unit)?.[1]}`], { env, cwd: '/' });
    return { main, printed: String(await once(main.stdout, 'data')) };
  };
  const first = await start();
  const { url } = await sandbox.json('open');
  expect(first.printed).not.toContain(new URL(url).pathname);
  expect(await (await fetch(`${url}metrics`)).text()).toContain('lull_engine_up 1');

  await sandbox.json('add', '--env', 'PATH=/usr/bin:/bin', '--', `echo once >> runs; ${until('go')}; exit 7`);
  await expect.poll(() => sandbox.read('runs')).not.toBe('');
  first.main.kill('SIGTERM');
  expect(await once(first.main, 'exit')).toEqual([0, null]);
  expect((await sandbox.lull('open')).code).toBe(3);
  await start();
  sandbox.write('go');
  expect([(await sandbox.json('wait', '1'))[0].exitCode, sandbox.read('runs')]).toEqual([7, 'once\n']);

  expect(await sandbox.json('service', 'remove')).toMatchObject({ removed: true });
  expect([file, systemd.link(sandbox.env)].filter(existsSync)).toEqual([]);
});

/** The only systemctl to be found is a script, which runs `restart` on a restart. */
function withManager(restart: string, isActive: boolean): Sandbox {
  const sandbox = withoutManager();
  const script = `PATH=/usr/bin:/bin; case $2 in restart) ${restart};; is-active) exit ${isActive ? 0 : 3};; esac`;
  sandbox.write('systemctl', `#!/bin/sh\n${script}\n`, 0o755);
  return sandbox;
}

test('once the install has returned, the console has an address', async () => {
  const command = `$(sed -n 's/^ExecStart=//p' ~/.config/systemd/user/lull.service)`;
  const sandbox = withManager(`sh -c "exec ${command}" >/dev/null 2>&1 & `, true);
  expect(await sandbox.json('service', 'install', '--web', '0')).toMatchObject({ started: true });
  expect(readFileSync(addressFile(sandbox.home), 'utf8')).toBe((await sandbox.json('open')).url);
});

test('a service that ends at once is not reported as started', async () => {
  const { started, warnings } = await withManager('true', false).json('service', 'install');
  expect([started, warnings[0]]).toEqual([false, expect.stringContaining('journalctl --user -u lull')]);
});

test('the doctor warns of a service that needs a login, and repairs one with its flags', async () => {
  const sandbox = withoutManager();
  const { file } = await sandbox.json('service', 'install', '--web', '8080');
  const autostart = async (linger: string) => {
    sandbox.write('loginctl', `#!/bin/sh\necho Linger=${linger}\n`, 0o755);
    return (await sandbox.json('doctor')).checks.find(({ name }) => name === 'autostart');
  };
  expect(await autostart('yes')).toMatchObject({ name: 'autostart', status: 'ok' });
  expect(await autostart('no')).toMatchObject({
    status: 'warning',
    hint: expect.stringContaining('enable-linger'),
  });
  // The file's own record of its command escapes dashes.
  const recorded = process.execPath.replaceAll('-', '\\u002d');
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll(recorded, '/gone/node'));
  expect(await autostart('yes')).toMatchObject({
    status: 'failed',
    hint: 'Run again: lull service install --web 8080',
  });
});

test.each([
  ['no', true],
  ['yes', false],
])(
  'with Linger=%s, serve, stop and the doctor warn that a logout ends commands: %s',
  async (linger, warns) => {
    const sandbox = withoutManager();
    sandbox.env.XDG_RUNTIME_DIR = sandbox.root;
    sandbox.write('loginctl', `#!/bin/sh\necho Linger=${linger}\n`, 0o755);
    const engine = sandbox.spawn('serve');
    const printed = text(engine.stderr);
    await once(engine.stdout, 'data');
    await sandbox.json('add', '--env', 'PATH=/usr/bin:/bin', '--', `echo > started; ${until('go')}`);
    await expect.poll(() => sandbox.read('started')).not.toBe('');
    const said = [(await sandbox.lull('doctor')).stdout, (await sandbox.lull('stop')).stderr, await printed];
    expect(said.map((each) => each.includes('will not outlast a logout'))).toEqual([warns, warns, warns]);
    sandbox.write('go');
  },
);

test("another data folder's service, or a unit that Lull did not write, is left alone", async () => {
  const sandbox = withoutManager();
  const { file } = await sandbox.json('service', 'install');
  expect(await sandbox.lull('service', 'install', '--home', 'other')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(sandbox.home),
  });
  writeFileSync(file, '[Unit]\n');
  expect((await sandbox.lull('service', 'remove')).code).toBe(2);
  expect(readFileSync(file, 'utf8')).toBe('[Unit]\n');
});

test('on standby it waits for another engine and takes over, and a signal ends the wait', async () => {
  const sandbox = createSandbox();
  const first = await sandbox.serve();
  const [leaving, staying] = [sandbox.spawn('serve', '--standby'), sandbox.spawn('serve', '--standby')];
  await Promise.all([once(leaving.stderr, 'data'), once(staying.stderr, 'data')]);
  leaving.kill('SIGTERM');
  expect(await once(leaving, 'exit')).toEqual([0, null]);
  expect(await enginePid(sandbox)).toBe(first.pid);
  first.kill('SIGKILL');
  await expect.poll(() => enginePid(sandbox)).toBe(staying.pid);
});

test('on standby it waits while the catalog is damaged, and starts once that is restored', async () => {
  const sandbox = createSandbox();
  const { file } = await sandbox.json('backup');
  writeFileSync(`${sandbox.home}/catalog.db`, 'garbage '.repeat(1000));
  const service = sandbox.spawn('serve', '--standby');
  expect(String(await once(service.stderr, 'data'))).toContain('is damaged');
  await sandbox.json('restore', file);
  await expect.poll(() => enginePid(sandbox)).toBe(service.pid);
});

test('no port is open without --web', async () => {
  const sandbox = createSandbox();
  const listens = (pid = 0) => {
    const inodes = ['tcp', 'tcp6'].flatMap((table) =>
      readFileSync(`/proc/net/${table}`, 'utf8')
        .split('\n')
        .map((line) => `socket:[${line.trim().split(/\s+/)[9]}]`),
    );
    return readdirSync(`/proc/${pid}/fd`).some((fd) => inodes.includes(linkOf(`/proc/${pid}/fd/${fd}`)));
  };
  expect(listens((await sandbox.serve()).pid)).toBe(false);
  await sandbox.json('stop');
  const web = sandbox.spawn('serve', '--web', '0');
  expect(String(await once(web.stdout, 'data'))).toMatch(
    /The console is at http:\/\/127\.0\.0\.1:\d+\/\S+\//,
  );
  expect(listens(web.pid)).toBe(true);
});

function linkOf(path: string): string {
  try {
    return readlinkSync(path);
  } catch {
    return '';
  }
}
