import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { findShellSyntaxError } from './syntax-error.ts';

const isAccepted = (line: string): boolean => spawnSync('bash', ['-n', '-c', line]).status === 0;

test.each([
  ['cp a b\necho "saved\necho done', 2, 'The quote " is never closed.'],
  ["echo it's here", 1, "The quote ' is never closed."],
  ["true\nsh -c 'echo {}", 2, "The quote ' is never closed."],
  ['echo `date', 1, 'The backquote ` is never closed.'],
  ['a\nb\nday=$(date +%F\necho $day', 3, 'The bracket $( is never closed.'],
  ['true\nif [ -e a ]; then\n  b', 2, 'This "if" has no "fi"'],
  ['if [ -e a ] then b; fi', 1, 'This "if" has no "then"'],
  ['for a in 1 2 do\n echo $a\ndone', 1, 'This "for" has no "do"'],
  ['while a; do\n  if b; then c\ndone', 2, 'This "if" has no "fi"'],
  ['{ a; b }', 1, 'This "{" has no "}"'],
  ['a\nfi', 2, 'This "fi" closes nothing.'],
  ['echo a)', 1, 'This ")" closes nothing.'],
  ['a\nb |\n', 2, 'No command follows the last |.'],
  ['a && # b', 1, 'No command follows the last &&.'],
])('%j, which bash refuses, has an error at line %i: %s', (text, line, message) => {
  expect(isAccepted(text)).toBe(false);
  expect(findShellSyntaxError(text)).toEqual({ line, message: expect.stringContaining(message) });
});

test.each([
  String.raw`echo "it's" 'a "b' \' \" \( # don't`,
  String.raw`echo $'it\'s' "$(echo ")")" a\|`,
  'echo "${a:-"it\'s"}" ${a#(} ${#a} ${a:- #}',
  "cat <<E\nit's (\nE\ncat <<'F'\n\"\nF",
  'case $1 in (a|b) c;; d) (e);; *) ;; esac',
  'x=$(case a in a) echo b;; esac)',
  'case a\nin\n  a) b\nesac',
  'for a do b; done; for ((i = 0; i < 3; i++)); do c; done',
  'for a in b c; { d; }',
  'for a in do re mi; do b; done',
  'if a; then b; elif c; then d; else e; fi > log',
  'if (a) then b; fi; while { a; } do b; done',
  'if [[ -e a ]] then b; fi; while ((a)) do b; done',
  'f() { a; }; function g { b; }; function h() (c)',
  'echo if then done } { fi',
  '[[ a =~ ^(b|c)$ ]] && echo $((1 << (2 | 3)))',
  'a=(b c); diff <(a) <(b) |\n  sort',
  'find . -exec rm {} \\; &',
  '{} --version; cp {} {dir}/{stem}.{a,b}',
  '{$a,b} c',
  `sh -c 'echo "a"'\\''b' "c"`,
  'echo `echo "a"` "`echo \\"b\\"`" `echo \\`c\\``',
  '! if a; then b; fi; time while a; do b; done',
])('%j, which bash accepts, has no error', (text) => {
  expect(isAccepted(text)).toBe(true);
  expect(findShellSyntaxError(text)).toBeNull();
});
