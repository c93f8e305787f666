import { expect, test } from 'vitest';
import { windows } from '../../platform/windows/windows.ts';
import { planLaunch } from './launch.ts';
import { commandFor, fileVariables } from './placeholders.ts';

test("in a line for cmd.exe a file's name is always within quotes", () => {
  const line = 'magick {} "{dir}\\small {name}" {stem}.txt {{}}';
  expect(commandFor(line, { path: 'a b.png', rel: 'a b.png' }, windows)).toBe(
    'magick "%LULL_FILE%" "%LULL_FILE_DIR%\\small %LULL_FILE_NAME%" "%LULL_FILE_STEM%".txt {}',
  );
});

test('a field of the payload reaches the keeper unchanged, unless planLaunch converts it', () => {
  const payload = { command: ['true'], cwd: '/', stdin: 'input', envFile: '/env', path: '/bin', extra: 5 };
  expect(planLaunch(payload, { login: {}, fromFile: {}, own: { LULL_RUN: '1' } })).toEqual({
    program: 'true',
    args: [],
    isShell: false,
    cwd: '/',
    env: { PATH: '/bin', PWD: '/', LULL_RUN: '1' },
    marker: 'LULL_RUN=1',
    secrets: [],
    timeoutMs: null,
    extra: 5,
  });
});

test('under cmd.exe, a line cannot end the quotes around it', () => {
  const item = { line: 'a" & b\\' };
  expect(commandFor('run {} "{} x" {ext}', item, windows)).toBe(
    'run "%LULL_LINE_CMD%" "%LULL_LINE_CMD_INNER% x" ""',
  );
  expect(fileVariables(item, windows)).toMatchObject({
    LULL_LINE: item.line,
    LULL_LINE_CMD: 'a"" & b\\\\',
    LULL_LINE_CMD_INNER: 'a"" & b\\',
  });
  expect(() => commandFor('run {}', { line: 'a\nb' }, windows)).toThrow('line break');
});
