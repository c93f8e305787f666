import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test } from 'vitest';

const CLI = `
import { readFileSync } from 'node:fs';
export async function main([command, ...args], installation) {
  if (command === 'describe') {
    const usedFallback = process.execArgv.length === 0;
    const stdin = readFileSync(0, 'utf8');
    console.log(JSON.stringify({ args, env: process.env, cwd: process.cwd(), stdin, usedFallback, installation }));
    console.error('to stderr');
    process.exitCode = 7;
    return;
  }
  if (command === 'listen') for (const signal of args) process.on(signal, () => console.log(signal));
  setInterval(() => {}, 1000);
  console.log(process.pid);
  if (command === 'block') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}`;

/** A checkout with a fake CLI, whose fallback Node is the one running this test. */
function createCheckout() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'lull launcher ')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const files = {
    'package.json': '{ "type": "module" }',
    'core/dist/bundle/main.js': CLI,
    '.runtime/node/.lull-stamp': '',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  cpSync(import.meta.dirname, join(root, 'scripts'), { recursive: true });
  mkdirSync(join(root, '.runtime/node/bin'));
  symlinkSync(process.execPath, join(root, '.runtime/node/bin/node'));
  symlinkSync(join(root, 'scripts/lull.js'), join(root, 'lull'));
  return root;
}

/** Arguments for Node that run the launcher, through a symlink, as if Node were `version`. */
function launcher(root, version) {
  const fakeVersion = `Object.defineProperty(process.versions, 'node', { value: '${version}' })`;
  return ['--import', `data:text/javascript,${fakeVersion}`, join(root, 'lull')];
}

function describeRun(root, version, options = {}) {
  const args = [...launcher(root, version), 'describe', 'two words', '', '--json'];
  return spawnSync(process.execPath, args, { encoding: 'utf8', ...options });
}

async function start(...args) {
  const child = spawn(process.execPath, [...launcher(createCheckout(), '20.20.0'), ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
    detached: true,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const closed = once(child, 'close');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const nextLine = async () => (await lines.next()).value;
  return { child, closed, nextLine, cliPid: Number(await nextLine()) };
}

describe.skipIf(process.platform === 'win32')('the launcher', { timeout: 30_000 }, () => {
  test.each([
    ['20.20.0', true],
    ['22.13.1', true],
    ['22.14.0', false],
    ['23.5.0', true],
    ['23.6.0', false],
  ])('on Node %s, switches to the fallback Node: %s', (version, usedFallback) => {
    expect(JSON.parse(describeRun(createCheckout(), version).stdout)).toMatchObject({ usedFallback });
  });

  test('passes on arguments, environment, folder, stdio and exit code unchanged', () => {
    const root = createCheckout();
    const options = { env: { PATH: '/a:/b', 'odd-name': 'x\ny' }, cwd: tmpdir(), input: 'from stdin' };
    const direct = describeRun(root, '24.0.0', options);
    const relayed = describeRun(root, '20.20.0', options);

    expect(JSON.parse(direct.stdout)).toMatchObject({
      args: ['two words', '', '--json'],
      env: options.env,
      stdin: 'from stdin',
    });
    expect(JSON.parse(relayed.stdout)).toEqual({ ...JSON.parse(direct.stdout), usedFallback: true });
    expect(relayed).toMatchObject({ status: 7, stderr: 'to stderr\n' });
  });

  test.each([
    ['20.20.0', '.runtime'],
    ['20.20.0', '.runtime/node/.lull-stamp'],
    ['20.20.0', 'core/dist'],
    ['24.0.0', 'core/dist'],
  ])('on Node %s without %s, names the set-up command', (version, missing) => {
    const root = createCheckout();
    rmSync(join(root, missing), { recursive: true });
    const result = describeRun(root, version);

    expect(result).toMatchObject({ status: 3, stdout: '' });
    expect(result.stderr).toContain(`npm --prefix '${root}' run setup`);
  });

  test('names the Node that it switched to, and the app once Electron is set up', () => {
    const root = createCheckout();
    const installation = () => JSON.parse(describeRun(root, '20.20.0', { env: {} }).stdout).installation;
    expect(installation()).toEqual({
      command: [process.execPath, '--', join(root, 'scripts/lull.js')],
      consoleFolder: join(root, 'out/renderer'),
      app: null,
    });

    mkdirSync(join(root, '.runtime/electron'));
    writeFileSync(join(root, '.runtime/electron/.lull-stamp'), '');
    const { app } = installation();
    expect([app[0], app.at(-1)]).toEqual([expect.stringContaining(join(root, '.runtime/electron/')), root]);
  });

  test('installed, on Node 20 without micromamba, asks for a newer Node and writes nothing into itself', () => {
    const root = createCheckout();
    for (const path of ['scripts/setup', '.runtime']) rmSync(join(root, path), { recursive: true });
    const result = describeRun(root, '20.20.0', { env: { HOME: join(root, 'home') } });

    expect(result).toMatchObject({ status: 3, stdout: '' });
    expect(result.stderr).toContain('Lull needs Node 22.14 or later');
    expect(result.stderr).not.toContain('setup');
    expect(existsSync(join(root, '.runtime'))).toBe(false);
  });

  describe.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s', (signal) => {
    test.each(['launcher', 'group'])('sent to the %s reaches the CLI once each time', async (target) => {
      const { child, nextLine } = await start('listen', signal, 'SIGUSR2');
      for (let round = 0; round < 2; round++) {
        process.kill(target === 'group' ? -Number(child.pid) : child.pid, signal);
        expect(await nextLine()).toBe(signal);
        // A duplicate would be relayed ahead of this marker.
        child.kill('SIGUSR2');
        expect(await nextLine()).toBe('SIGUSR2');
      }
    });

    test('ends the launcher when it ends the CLI', async () => {
      const { child, closed } = await start('listen');
      child.kill(signal);
      expect(await closed).toEqual([null, signal]);
    });
  });

  test('exits with SIGKILL when the CLI does', async () => {
    const { closed, cliPid } = await start('listen');
    process.kill(cliPid, 'SIGKILL');
    expect(await closed).toEqual([null, 'SIGKILL']);
  });

  test.each(['launcher', 'group'])('ends even a blocked CLI when the %s is killed', async (target) => {
    const { child, nextLine } = await start('block');
    process.kill(target === 'group' ? -Number(child.pid) : child.pid, 'SIGKILL');
    // The output ends only when the CLI, which shares it, is gone too.
    expect(await nextLine()).toBeUndefined();
  });
});
