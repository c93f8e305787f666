import { expect, test } from 'vitest';
import { referForCmd } from '../tasks/command/placeholders.ts';
import { isChildOf, parseListing } from './process-table.ts';
import { cmdArguments, isForCmd, windowsCandidates } from './programs.ts';

test('on Windows a name is tried with each ending of PATHEXT, in folders that may be quoted', () => {
  expect(windowsCandidates('restic', String.raw`C:\bin;;"C:\a;b"`, '.EXE;.CMD')).toEqual([
    String.raw`C:\bin\restic.exe`,
    String.raw`C:\bin\restic.cmd`,
    String.raw`C:\a;b\restic.exe`,
    String.raw`C:\a;b\restic.cmd`,
  ]);
  expect(windowsCandidates('restic.Exe', 'D:\\', undefined)).toEqual([String.raw`D:\restic.Exe`]);
  expect(windowsCandidates('python3.12', 'D:\\', '.EXE')).toEqual([String.raw`D:\python3.12.exe`]);
});

test("only cmd.exe's line is passed without Node's quoting", () => {
  const args = cmdArguments('"C:\\My Tools\\a.exe" "b c"');
  expect(args).toEqual(['/d', '/s', '/c', '""C:\\My Tools\\a.exe" "b c""']);
  expect(isForCmd(args)).toBe(true);
  expect(isForCmd(['-c', 'echo "a b"'])).toBe(false);
});

test("in a line for cmd.exe a file's name always stands within quotes", () => {
  expect(referForCmd('magick {} "{dir}\\small {name}" {stem}.txt {{}}')).toBe(
    'magick "%LULL_FILE%" "%LULL_FILE_DIR%\\small %LULL_FILE_NAME%" "%LULL_FILE_STEM%".txt {}',
  );
});

test('a listing from ps is read with its dates and zombies', () => {
  const listing =
    '    1     0     1 Ss   Mon Mar  1 09:00:00 2027    \n  502     1   500 Z+   Mon Mar  1 09:05:07 2027\n';
  expect(parseListing(listing)).toEqual([
    { pid: 1, parent: 0, session: 1, zombie: false, start: 'Mon Mar  1 09:00:00 2027' },
    { pid: 502, parent: 1, session: 500, zombie: true, start: 'Mon Mar  1 09:05:07 2027' },
  ]);
});

test("on Windows a process older than the holder of its parent's id is not its child", () => {
  const table = parseListing('20 8 0 R 134484000000000000\r\n24 8 0 R 134484000000000002\r\n');
  const parent = { pid: 8, start: '134484000000000001' };
  expect(table.filter((entry) => isChildOf(entry, parent, 'win32')).map(({ pid }) => pid)).toEqual([24]);
});
