import {
  chmodSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  closeSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../../test/world.ts';

test('a new file of metrics is whole, and another user can read it whatever the umask', async () => {
  const sandbox = createSandbox();
  sandbox.wrapper = ['sh', '-c', 'umask 077; exec "$@"', 'sh'];
  expect(await sandbox.lull('metrics', '--out', 'lull.prom')).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(sandbox.read('lull.prom')).toMatch(/^# HELP [^]*^lull_engine_up 0$[^]*\S\n$/m);
  expect(statSync(sandbox.path('lull.prom')).mode & 0o777).toBe(0o644);
  expect(readdirSync(sandbox.work)).toEqual(['lull.prom']);
});

test('a reader that has the file open keeps the old text, and the mode and a link stay', async () => {
  const sandbox = createSandbox();
  const file = sandbox.write('collector/lull.prom', 'old\n');
  chmodSync(file, 0o640);
  symlinkSync(file, sandbox.path('link'));
  const reader = openSync(file, 'r');
  expect(await sandbox.json('metrics', '--out', 'link')).toEqual({ file: sandbox.path('link') });
  expect(readFileSync(reader, 'utf8')).toBe('old\n');
  closeSync(reader);
  expect(sandbox.read('collector/lull.prom')).toContain('lull_engine_up');
  expect(statSync(file).mode & 0o777).toBe(0o640);
  expect(lstatSync(sandbox.path('link')).isSymbolicLink()).toBe(true);
});

test('the old file stays when the metrics cannot be read', async () => {
  const sandbox = createSandbox();
  sandbox.write('lull.prom', 'old\n');
  mkdirSync(sandbox.home);
  writeFileSync(`${sandbox.home}/catalog.db`, 'garbage '.repeat(1000));
  expect((await sandbox.lull('metrics', '--out', 'lull.prom')).code).not.toBe(0);
  expect(sandbox.read('lull.prom')).toBe('old\n');
});

test.each([
  ['missing/lull.prom', 'its folder does not exist'],
  ['.', 'it is not a regular file'],
])('--out %s is refused, and nothing is left', async (path, cause) => {
  const sandbox = createSandbox();
  expect(await sandbox.lull('metrics', '--out', path)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(readdirSync(sandbox.work)).toEqual([]);
});
