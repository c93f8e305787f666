import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import { holds } from '../../../test/properties.ts';
import { shellLine } from '../../../test/shell-lines.ts';
import { createSandbox } from '../../../test/world.ts';
import type { JobSpec } from '../../contract/index.ts';
import { probePlainShell } from '../../platform/posix/plain-shell.ts';
import { chooseShell, shellInvocation } from './shell-options.ts';

function runLine(command: string, options: JobSpec): [code: number | null, output: string] {
  const [program = '', ...args] = shellInvocation(command, { command, ...options }, {});
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8', env: { PATH: '/usr/bin:/bin' } });
  return [status, stdout.trim().replace(/\s+/g, ' ')];
}

describe.each([undefined, 'bash', 'zsh'])('with the shell %s', (shell) => {
  test.each([
    ['(exit 3) | cat', 3, ''],
    ['echo a | (cat; exit 4) | cat', 4, 'a'],
    ['echo a | grep b', 1, ''],
    ['yes | head -n 1', 0, 'y'],
    ['yes | cat | head -n 1 && echo next', 0, 'y next'],
    ['(echo a; exit 3) | { cat; yes; } | head -n 1', 3, 'a'],
    ['true | (exit 141)', 141, ''],
    ['first=$(yes | head -n 1) && echo "$first"', 0, 'y'],
    ['if yes | grep -q y; then echo found; fi', 0, 'found'],
    ['while echo a; do :; done | head -n 1', 0, 'a'],
    ['for n in 1 2; do echo $n; done | sort -r', 0, '2 1'],
    ['case a in a|b) yes | head -n 1;; esac', 0, 'y'],
    ['f() { yes | head -n 1; }; f', 0, 'y'],
    ['! yes | head -n 1', 1, 'y'],
    ['(exit 7); echo $? | cat', 0, '7'],
    ['echo "a | b" \'c | d\' e\\|f # g | h', 0, 'a | b c | d e|f'],
    ['cat <<E | tr a b\na | a\nE', 0, 'b | b'],
    ['yes 2>&1 |\n  head -n 1', 0, 'y'],
    ['echo $((1|2)) | cat', 0, '3'],
    ['echo "${none:-a|b}" | cat', 0, 'a|b'],
  ])('under pipefail, %j exits %i', (line, code, output) => {
    expect(runLine(line, { shell, pipefail: true })).toEqual([code, output]);
  });

  test.each([
    ['echo a\n(exit 3)\necho b', 3, 'a'],
    ['false || echo handled\necho b', 0, 'handled b'],
    ['yes | head -n 1\necho b', 0, 'y b'],
    ['false | cat\necho b', 1, ''],
    ['{ false; echo unreached; } | cat', 1, ''],
  ])('under both options, %j exits %i', (line, code, output) => {
    expect(runLine(line, { shell, pipefail: true, errexit: true })).toEqual([code, output]);
  });
});

holds('pipefail changes nothing that a line prints', 60, shellLine(2), (inner) => {
  const line = `{ ${inner}\n} | cat`;
  expect(runLine(line, { shell: 'bash', pipefail: true })).toEqual(runLine(line, { shell: 'bash' }));
});

test('a shell with no pipefail is replaced by bash, or else refused, and errexit needs no other shell', () => {
  const system = (hasPipefail: boolean, bash: string | null) => ({
    probePlainShell: () => ({ hasPipefail, hasBashSyntax: false, bash }),
  });
  const job = { command: 'a | b', pipefail: true };
  expect(chooseShell(job, system(true, '/bin/bash'))).toBeUndefined();
  expect(chooseShell(job, system(false, '/bin/bash'))).toBe('/bin/bash');
  expect(() => chooseShell(job, system(false, null))).toThrow(
    '/bin/sh has no pipefail, and bash was not found.',
  );
  expect(chooseShell({ command: 'a; b', errexit: true }, system(false, null))).toBeUndefined();
  expect(() => chooseShell({ ...job, shell: 'fish' })).toThrow('Lull cannot turn on pipefail for fish.');
});

test('a failed dump fails its job under --pipefail, and show names the shell that stood in', async () => {
  const { finished, sandbox } = await startHosted();
  const line = '(exit 3) | gzip > shop.sql.gz';
  const [plain, strict] = [
    await sandbox.lull('add', '--', line),
    await sandbox.lull('add', '--pipefail', '--', line),
  ];
  expect([plain.stderr, strict.stderr]).toEqual([expect.stringContaining('add --pipefail'), '']);
  expect(await finished(1)).toMatchObject({ state: 'succeeded' });
  expect(await finished(2)).toMatchObject({ state: 'failed', exitCode: 3 });
  const { stdout } = await sandbox.lull('show', '2');
  expect(/Runs under +\S*bash, since/.test(stdout)).toBe(!probePlainShell().hasPipefail);
});

test("errexit stops a workflow at a step's first failing line, and the start warns of a step without it", async () => {
  const { call, sandbox } = await startHosted();
  sandbox.write('old.db', 'kept');
  const text = (key: string) =>
    `steps:\n  - run: |\n      cp missing.db new.db\n      echo saved\n${key}  - run: rm old.db\n`;
  expect((await call('workflows.check', { text: text(''), cwd: sandbox.work })).warnings).toEqual([
    { line: 2, message: expect.stringContaining('add "errexit: true"') },
  ]);
  const { id, warnings } = await call('workflows.start', {
    text: text('    errexit: true\n'),
    cwd: sandbox.work,
  });
  expect(warnings).toEqual([]);
  await expect.poll(() => call('workflows.get', { id })).toMatchObject({ state: 'failed' });
  expect(sandbox.read('old.db')).toBe('kept');
});

test('a config file sets both options, and export gives them back', async () => {
  const sandbox = createSandbox();
  sandbox.write(
    'lull.yaml',
    "schedules:\n  dump: { cron: '@yearly', run: 'ls | wc; date', pipefail: true, errexit: false }\n",
  );
  expect(await sandbox.json('apply', 'lull.yaml')).toMatchObject({ warnings: [] });
  expect((await sandbox.json('export')).schedules.dump).toMatchObject({ pipefail: true, errexit: false });
});
