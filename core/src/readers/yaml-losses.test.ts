import { expect, test } from 'vitest';
import { LocatedYaml } from './located-yaml.ts';

const read = (value: string) => new LocatedYaml(`name: a\nrun: ${value}\n`);

test.each([
  ['! grep -q ERROR log', 'tag'],
  ['!secret', 'tag'],
  ['!!x y', 'tag'],
  ['[!a, b]', 'tag'],
  ['&x9k2', 'anchor'],
  ['git commit -m "fix #12"', 'comment'],
  ["curl -d text='see #ops' host", 'comment'],
  ['rsync -a \\\n  src dst', 'continues nothing'],
  ['>\n  rsync -a \\\n  src dst', 'continues nothing'],
])('%j is refused at its line', (value, words) => {
  expect(read(value).problems).toEqual([{ line: 2, message: expect.stringContaining(words) }]);
});

test.each([
  ['"! grep x"', '! grep x'],
  ['test ! -e x', 'test ! -e x'],
  ['!!str 010', '010'],
  ['&shared echo hi', 'echo hi'],
  ['echo "a" # says "a"', 'echo "a"'],
  ["Monday's run # it's weekly", "Monday's run"],
  ['|\n  rsync -a \\\n  src dst', 'rsync -a \\\nsrc dst\n'],
])('%j is read as it is meant', (value, run) => {
  expect(read(value)).toMatchObject({ problems: [], root: { run } });
});
