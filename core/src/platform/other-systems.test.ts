import { expect, test } from 'vitest';
import { parseListing } from './base/process-listing.ts';
import { darwin } from './darwin/darwin.ts';
import { linux, otherUnix } from './linux/linux.ts';
import { windows } from './windows/windows.ts';

test('on Windows a name is tried with each extension of PATHEXT, in folders that may be quoted', () => {
  const { programCandidates } = windows;
  expect(programCandidates('restic', { PATH: String.raw`C:\bin;;"C:\a;b"`, PATHEXT: '.EXE;.CMD' })).toEqual([
    String.raw`C:\bin\restic.exe`,
    String.raw`C:\bin\restic.cmd`,
    String.raw`C:\a;b\restic.exe`,
    String.raw`C:\a;b\restic.cmd`,
  ]);
  expect(programCandidates('restic.Exe', { PATH: 'D:\\' })).toEqual([String.raw`D:\restic.Exe`]);
  expect(programCandidates('python3.12', { PATH: 'D:\\', PATHEXT: '.EXE' })).toEqual([
    String.raw`D:\python3.12.exe`,
  ]);
});

test("on Windows only cmd.exe's line is passed without Node's quoting", () => {
  const [program, ...args] = windows.shellCommand('"C:\\My Tools\\a.exe" "b c"', undefined, {});
  expect([program, args]).toEqual(['cmd.exe', ['/d', '/s', '/c', '""C:\\My Tools\\a.exe" "b c""']]);
  expect(windows.spawnOptions(args, true).windowsVerbatimArguments).toBe(true);
  expect(windows.spawnOptions(args, false).windowsVerbatimArguments).toBe(false);

  const [shell, ...shellArgs] = windows.shellCommand('echo "a b"', 'bash', {});
  expect([shell, shellArgs]).toEqual(['bash', ['-c', 'echo "a b"']]);
  expect(windows.spawnOptions(shellArgs, true).windowsVerbatimArguments).toBe(false);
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
  expect(table.filter((entry) => windows.isChildOf(entry, parent)).map(({ pid }) => pid)).toEqual([24]);
});

test.each([
  ['Linux', linux, '/u/.config/systemd/user/lull.service'],
  ['another Unix', otherUnix, '/u/.config/systemd/user/lull.service'],
  ['macOS', darwin, '/u/Library/LaunchAgents/app.lull.engine.plist'],
  ['Windows', windows, undefined],
])("%s keeps the service's file in its own place, if it has one", (_name, system, file) => {
  expect(system.serviceManager?.file({ HOME: '/u' })).toBe(file);
});
