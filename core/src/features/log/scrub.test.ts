import { expect, test } from 'vitest';
import { LullError } from '../../contract/index.ts';
import { scrub, scrubError } from './scrub.ts';

test.each([
  ['The name "s3cret" is too long.', 'The name [hidden] is too long.'],
  [
    `Unexpected token 's', "{"a":s3cret}"... is not valid JSON`,
    'Unexpected token [hidden]... is not valid JSON',
  ],
  ["open 'it's s3cret' failed", 'open [hidden] failed'],
  ['It was cut at "s3cret', 'It was cut at [hidden]'],
  ['Bad "s3\ncret" here', 'Bad [hidden] here'],
  ['Redis at rediss://me:s3cret@host:6379/0.', 'Redis at [hidden].'],
  ['No reply from https://host/hook/s3cret?a=b (timeout)', 'No reply from [hidden] (timeout)'],
  ['With TOKEN=s3cret and Bearer s3cret', 'With TOKEN=[hidden] and Bearer [hidden]'],
  [`Token ${'0f'.repeat(24)} refused`, 'Token [hidden] refused'],
  ['Bad YAML:\n  password: s3cret', 'Bad YAML:'],
  ["It is another program's database, not Lull's.", "It is another program's database, not Lull's."],
])('%j is scrubbed to %j', (text, scrubbed) => {
  expect(scrub(text)).toBe(scrubbed);
});

test('a known secret is hidden wherever it is, also where the text is cut', () => {
  expect(scrub('cannot run s3cret here', ['s3cret'])).toBe('cannot run [hidden] here');
  expect(scrub(`${'a '.repeat(248)}s3cret`, ['s3cret'])).toBe(`${'a '.repeat(248)}[hid`);
});

test('an unexpected error keeps its frames, and no line of its message passes for one', () => {
  const { text, stack } = scrubError(new TypeError('bad\n    at s3cret'));
  expect(text).toBe('TypeError: bad');
  expect(stack?.[0]).toContain('scrub.test.ts');
  expect(stack?.join()).not.toContain('s3cret');
});

test("a system error's program, a thrown value and a hint are left out", () => {
  const spawn = Object.assign(new Error('spawn s3cret ENOENT'), { code: 'ENOENT', syscall: 'spawn s3cret' });
  const errors = [spawn, 's3cret', new LullError('damaged', 'It is damaged.', 'lull restore s3cret')];
  expect(errors.map((error) => scrubError(error).text)).toEqual([
    'ENOENT in spawn',
    'A value of type string was thrown.',
    'It is damaged.',
  ]);
  expect(scrubError(spawn).stack?.join()).not.toContain('s3cret');
});
