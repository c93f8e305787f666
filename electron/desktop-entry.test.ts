import { expect, test } from 'vitest';
import { autostartEntry, entryStarts } from './desktop-entry.ts';

test.each([
  ['--home=/data/lull', '--home=/data/lull'],
  ["/my data/it's", `"/my data/it's"`],
  ['100%f', '"100%%f"'],
  ['$HOME `id` "x"', String.raw`"\\$HOME \\${'`'}id\\${'`'} \\"x\\""`],
  ['a\\b', String.raw`"a\\\\b"`],
  ['a\nHidden=true', String.raw`"a\nHidden=true"`],
])('the argument %j is written as %s', (word, written) => {
  const entry = autostartEntry(['/opt/lull', word]);
  expect(entry).toContain(`\nExec=/opt/lull ${written}\n`);
  expect(entryStarts(entry, ['/opt/lull', word])).toBe(true);
});

test('an entry that the desktop switched off, or that starts something else, does not count', () => {
  const command = ['/opt/lull', '--home=/data'];
  const entry = autostartEntry(command);
  expect(entryStarts(`${entry}Hidden=false\nX-GNOME-Autostart-enabled=true\n`, command)).toBe(true);
  expect(entryStarts(autostartEntry([...command, '--disable-gpu']), command)).toBe(true);
  expect(entryStarts(`${entry}Hidden=true\n`, command)).toBe(false);
  expect(entryStarts(`${entry}X-GNOME-Autostart-enabled=false\n`, command)).toBe(false);
  expect(entryStarts(autostartEntry(['/opt/lull', '--home=/data2']), command)).toBe(false);
  expect(entryStarts(autostartEntry(['/old/lull', '--home=/data']), command)).toBe(false);
});
