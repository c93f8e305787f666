import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { journey, WITH_PERCENT } from './journey.ts';

const AWKWARD = ['a b', 'c&d', 'x^y(z)', 'é中', 'wow!PATH!', 'a|b>c', 'C:\\a folder\\', ''];

journey('[short] a program gets its arguments, folder, variables and input unchanged', async (user) => {
  const args = [...AWKWARD, 'say "hi"', '\\"', '%PATH%', 'two\nlines'];
  const { work } = user.sandbox;
  const spec = {
    command: ['node', 'report.cjs', ...args],
    cwd: work,
    env: { Greeting: 'é & 中' },
    stdin: 'fed',
  };
  const { id } = await user.session.call('jobs.add', spec);
  const seen = JSON.parse(await user.succeeded(id));
  assert.deepEqual([seen.args, seen.cwd, seen.env.Greeting, seen.input], [args, work, 'é & 中', 'fed']);
  assert.equal(seen.priority, 0);
});

journey('[short] a shell line runs in cmd.exe, with its output in order and its exit code', async (user) => {
  const id = await user.add('--', 'echo one& echo two>&2& echo three& exit 3');
  const { state, exitCode } = await user.ended(id);
  assert.deepEqual([state, exitCode], ['failed', 3]);
  assert.deepEqual((await user.lull('logs', String(id))).trim().split(/\s+/), ['one', 'two', 'three']);
});

journey('[short] a .cmd file is found by its name, and its arguments stay text', async (user) => {
  user.sandbox.write('my tools/relay.cmd', `@${user.line('report', '%*')}\r\n`);
  user.sandbox.env.PATH += `;${user.sandbox.path('my tools')}`;
  await user.killEngine();
  await user.serve();
  const byName = await user.add('--', 'relay', 'plain', ...AWKWARD, ...WITH_PERCENT);
  assert.deepEqual(JSON.parse(await user.succeeded(byName)).args, ['plain', ...AWKWARD, ...WITH_PERCENT]);

  user.sandbox.write('fail.bat', '@if %1==now exit /b 4\r\n');
  assert.equal((await user.ended(await user.add('--', '.\\fail.bat', 'now'))).exitCode, 4);
  const refused = await user.ended(await user.add('--', '.\\fail.bat', 'a\necho b'));
  assert.match(refused.reason ?? '', /cannot take an argument with a line break/);
});

journey('a program or folder that is missing, or a file that is no program, says so', async (user) => {
  const missing = await user.ended(await user.add('--', 'no-such-program', 'x'));
  assert.match(missing.reason ?? '', /"no-such-program" was not found/);
  const text = await user.ended(await user.add('--', user.sandbox.write('notes.txt', 'hello'), 'x'));
  assert.match(text.reason ?? '', /could not be started: .*Windows error/);

  user.sandbox.write('gone/file');
  await user.lull('queue', 'pause', 'default');
  const id = await user.add('--cwd', user.sandbox.path('gone'), '--', 'echo here');
  rmSync(user.sandbox.path('gone'), { recursive: true });
  await user.lull('queue', 'resume', 'default');
  assert.match((await user.ended(id)).reason ?? '', /gone does not exist/);
});

journey('a shell line, a .cmd file and a check run in their UNC folder', async (user) => {
  const share = process.env.LULL_TEST_SHARE;
  assert.ok(share, 'LULL_TEST_SHARE names a share that may be written to');
  const folder = mkdtempSync(join(share, 'a & b '));
  writeFileSync(join(folder, 'mark.cmd'), '@echo %1>from-file\r\n');
  const line = await user.add('--cwd', folder, '--', 'echo %LULL_JOB_ID% >from-line& exit 5');
  assert.equal((await user.ended(line)).exitCode, 5);
  assert.equal(readFileSync(join(folder, 'from-line'), 'utf8').trim(), String(line));

  await user.succeeded(
    await user.add('--cwd', folder, '--needs', 'check:type from-line', '--', '.\\mark', 'done'),
  );
  assert.equal(readFileSync(join(folder, 'from-file'), 'utf8').trim(), 'done');
  rmSync(folder, { recursive: true });
});

journey('without koffi no engine starts, and the error says why and loses no job', async (user) => {
  await user.killEngine();
  const id = await user.add('--', 'echo ran');
  const refuse = user.sandbox.write(
    'no-koffi.cjs',
    "require.extensions['.node'] = refuse(require.extensions['.node']);\n" +
      "function refuse(load) { return (m, file) => { if (/koffi/.test(file)) throw new Error('blocked'); load(m, file); }; }",
  );
  user.sandbox.env.NODE_OPTIONS = `--require=${JSON.stringify(refuse)}`;
  const { code, stderr } = await user.sandbox.lull('drain');
  assert.notEqual(code, 0);
  assert.match(stderr, /Lull cannot call Windows, because koffi did not load.*Install Lull again/s);
  assert.equal((await user.job(id)).attempts, 0);

  delete user.sandbox.env.NODE_OPTIONS;
  await user.lull('drain');
  assert.match(await user.succeeded(id), /ran/);
});
