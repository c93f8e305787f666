import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive, until } from '../../test/sandbox.ts';
import { serve } from '../../test/served.ts';
import { mountShare } from '../../test/share.ts';
import { installWithoutKoffi } from '../../test/without-koffi.ts';
import { createSandbox } from '../../test/world.ts';

function hasUnreadMessage(pid: number): boolean {
  const sockets = execFileSync('ss', ['--unix', '--processes', '--no-header'], { encoding: 'utf8' });
  return new RegExp(`^u_str +ESTAB +[1-9].*pid=${pid},`, 'm').test(sockets);
}

describe.each([
  ['posix_spawn', true],
  ["Node's spawn", false],
])('a command that is started with %s', (_way, hasKoffi) => {
  function install() {
    const sandbox = createSandbox();
    if (!hasKoffi) installWithoutKoffi(sandbox);
    return sandbox;
  }

  test('gets its arguments, variables, folder, input and umask, and nothing else of the keeper', async () => {
    const sandbox = install();
    writeFileSync(join(sandbox.userHome, '.profile'), 'umask 027');
    const { run } = await serve(sandbox);
    const printed = async (...job: Parameters<typeof run>) => (await run(...job)).output;

    expect((await printed('cat /proc/$PPID/maps')).includes('koffi')).toBe(hasKoffi);
    expect(await printed(['printf', '%s|', '$HOME', 'a b', '', 'é😀\n'])).toBe('$HOME|a b||é😀\n|');
    expect(await printed(['printenv', 'a.b'], { env: { 'a.b': 'c=é' } })).toBe('c=é\n');
    expect(await printed(['cat', '/proc/self/cmdline'])).toBe('cat\0/proc/self/cmdline\0');
    expect(await printed('pwd -P; umask; cat', { stdin: 'fed' })).toBe(`${sandbox.work}\n0027\nfed`);
    expect(await printed('cat; echo 1; echo 2 >&2; echo 3 >/dev/stderr')).toBe('1\n2\n3\n');
    // The fourth is the folder that ls has open.
    expect(await printed(['ls', '/proc/self/fd'])).toBe('0\n1\n2\n3\n');
    expect(await printed(['grep', '-E', '^Sig(Blk|Ign)', '/proc/self/status'])).toMatch(/^(\w+:\t0+\n){2}$/);
    const [pid, , , , group, session] = (await printed(['cat', '/proc/self/stat'])).split(' ');
    expect([group, session]).toEqual([pid, pid]);
    expect(await printed(['sh', '-c', 'echo $#', '-', ...Array<string>(9).fill('x'.repeat(100_000))])).toBe(
      '9\n',
    );
  });

  test("is looked up on its own PATH, by a shell's rules", async () => {
    const sandbox = install();
    sandbox.write('plain/tool', '#!/bin/sh\necho plain');
    sandbox.write('folder/tool/file');
    sandbox.write('bin/tool', 'echo "no first line, $0 $1"', 0o755);
    const { run } = await serve(sandbox);
    const path = `${sandbox.path('plain')}:${sandbox.path('folder')}:/absent:${sandbox.path('bin')}`;
    expect((await run(['tool', 'a'], { path })).output).toBe(
      `no first line, ${sandbox.path('bin/tool')} a\n`,
    );
    expect((await run(['bin/tool', 'b'])).output).toBe('no first line, bin/tool b\n');
    expect((await run(['tool', 'c'], { path: 'bin' })).output).toBe('no first line, bin/tool c\n');
  });

  test('says why it could not start, and how it ended', async () => {
    const sandbox = install();
    sandbox.write('crlf.sh', '#!/bin/sh\r\necho hi\r\n', 0o755);
    sandbox.write('bin/plain', '#!/bin/sh\n');
    const { run } = await serve(sandbox);
    const reason = async (...job: Parameters<typeof run>) => (await run(...job)).reason;

    expect(await reason(['absent'])).toMatch(/program "absent" was not found/);
    expect(await reason(['true'], { cwd: '/no/such/folder' })).toMatch(/folder \/no\/such\/folder does not/);
    expect(await reason(['./crlf.sh'])).toMatch(/interpreter.*Windows line ends/);
    expect(await reason(['plain'], { path: sandbox.path('bin') })).toMatch(/chmod \+x/);
    expect(await reason(['true', 'x'.repeat(200_000)])).toMatch(/longer than the system allows/);
    expect(await reason('exit 200')).toBe('Exit code 200');
    expect(await reason('kill -s USR1 $$')).toBe('Ended by SIGUSR1');
    expect(await reason('sleep 600', { timeoutMs: 50 })).toBe('Timed out after 50ms');
    const [keeper] = sandbox.keepers();
    await expect.poll(() => readFileSync(`/proc/${keeper}/task/${keeper}/children`, 'utf8')).toBe('');
  });

  test('is ended whole by a cancel, and by its memory limit', async () => {
    const sandbox = install();
    const { call, add, expectJob, run } = await serve(sandbox);
    const id = await add({ command: 'sleep 600 & echo $! > pid; wait' });
    await expect.poll(() => sandbox.read('pid')).toMatch(/\n/);
    await call('jobs.cancel', { ids: [id] });
    await expectJob(id, { state: 'cancelled' });
    expect(isAlive(Number(sandbox.read('pid')))).toBe(false);

    const hog = await run('dd if=/dev/zero bs=60M count=1 | sleep 600', { memoryBytes: 20 * 2 ** 20 });
    expect(hog).toMatchObject({ state: 'failed', reason: expect.stringMatching(/limit of 20 MiB/) });
  });

  test('in a folder that hangs holds up no other, and can be cancelled', async ({ skip }) => {
    const sandbox = install();
    const share = await mountShare(sandbox);
    if (typeof share === 'string') return skip(share);
    const { call, add, expectJob, run } = await serve(sandbox);
    expect((await run('pwd -P', { cwd: share.path })).output).toBe(`${share.path}\n`);

    // The share answers the engine's check, and hangs before the keeper, which is held back, can start the command.
    const holder = await add({ command: `echo $PPID > keeper; ${until('go')}` });
    await expect.poll(() => sandbox.read('keeper')).toMatch(/\n/);
    const keeper = Number(sandbox.read('keeper'));
    process.kill(keeper, 'SIGSTOP');
    const stuck = await add({ command: 'ls', cwd: share.path });
    await expectJob(stuck, { state: 'running' });
    await expect.poll(() => hasUnreadMessage(keeper)).toBe(true);
    share.hang();
    process.kill(keeper, 'SIGCONT');

    expect(await run('echo $PPID')).toMatchObject({ state: 'succeeded', output: `${keeper}\n` });
    sandbox.write('go');
    await expectJob(holder, { state: 'succeeded' });
    await expectJob(stuck, { state: 'running' });
    await call('jobs.cancel', { ids: [stuck] });
    await expectJob(stuck, { state: 'cancelled' });
  });
});
