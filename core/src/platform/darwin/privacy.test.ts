import { expect, test } from 'vitest';
import { explainDenial } from './privacy.ts';

const HOME = '/Users/ada';

test.each([
  ["EPERM: operation not permitted, scandir '/Users/ada/Documents'", '/', 'Documents Folder'],
  ['cp: /Users/ada/Desktop/a b.txt: Operation not permitted', '/Users/ada/Documents', 'Desktop Folder'],
  ['ls: .: Operation not permitted', '/Users/ada/Downloads', 'Downloads Folder'],
  ['It could not be started: spawn EPERM', '/Volumes/Backup/x', 'Removable Volumes or Network Volumes'],
  ['rsync: opendir "/Volumes/nas" failed: Operation not permitted (1)', '/', 'Network Volumes'],
  ['open /Users/ada/Library/Mobile Documents/x: operation not permitted', '/', 'iCloud Drive'],
  ['scan: open /Users/ada/Library/Mail: operation not permitted', HOME, 'Full Disk Access'],
])('%s, in %s, names the setting', (text, cwd, setting) => {
  expect(explainDenial(`Exit code 1\n${text}`, cwd, HOME)).toContain(setting);
});

test.each([
  ['cat: /Users/ada/Documents/a: Permission denied', '/Users/ada/Documents'],
  ['Reading /Users/ada/Documents/a\nkill: 1: Operation not permitted', HOME],
  ['rm: /Users/ada/Documents-old/a: Operation not permitted', HOME],
  ['rm: /System/Volumes/Data/a: Operation not permitted', HOME],
])('%j, in %s, is not blamed on a privacy setting', (text, cwd) => {
  expect(explainDenial(text, cwd, HOME)).toBeNull();
});
