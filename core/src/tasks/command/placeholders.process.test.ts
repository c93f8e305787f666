import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createSandbox } from '../../../test/world.ts';
import { planLaunch } from './launch.ts';
import { previewCommand } from './placeholders.ts';

const STEM = `a  b'; touch x; "$(touch y)" \`touch z\` * \\ {name} $&\nc`;
const PATH = `/in/sub/${STEM}.jpg`;

function run(command: string | string[], shell?: string): string {
  const { work, env } = createSandbox();
  const payload = { command, shell, cwd: work, file: { path: PATH, rel: `sub/${STEM}.jpg` } };
  const launch = planLaunch(payload, { login: env, fromFile: {}, own: { LULL_RUN: '1' } });
  const printed = execFileSync(launch.program, launch.args, { cwd: work, env: launch.env, encoding: 'utf8' });
  expect(readdirSync(work)).toEqual([]);
  return printed;
}

describe.each(['/bin/sh', '/bin/bash'])('in %s', (shell) => {
  test.each([
    `printf '<%s>' {}`,
    `printf '<%s>' "{}"`,
    `printf '<%s>' '{}'`,
    `printf %s "<{}>"`,
    `printf %s '<{dir}/{stem}.jpg>'`,
    `printf '<%s>' /in/{rel}`,
    `true "it's"; printf '<%s>' {dir}/{name}`,
    `true \\'; printf '<%s>' {}`,
    `# it's a comment\nprintf '<%s>' {}`,
    `printf %s "$(printf '<%s>' {})"`,
    `printf %s "$(printf '<%s>' '{}')"`,
    'printf %s "`printf \'<%s>\' {}`"',
    `sh -c 'printf "<%s>" {}'`,
    `bash -euo pipefail -c 'printf "<%s>" {}'`,
    `bash --norc -c -- 'printf "<%s>" {}'`,
    `"$SHELL" -c 'printf "<%s>" '{}`,
    `cat <<E | tr -d "'" | head -0\nit's '{name}'\nE\nprintf '<%s>' {}`,
    `cat <<E | head -c -1\n$(printf '<%s>' {})\nE`,
    `true '<<E'\nprintf '<%s>' {}\ncat <<E\nE`,
    `cat <<END-1 >/dev/null; cat <<B >/dev/null\n'\nEND-1\n"\nB\nprintf '<%s>' {}`,
    `true;# it's\nprintf '<%s>' {}`,
    `true \\ #; printf '<%s>' {}`,
    `printf %s "$(case x in x) printf '<%s>' '{}';; esac)"`,
    "printf %s \"`printf '<%s>' '{}'`\"",
    `sh -c 'printf "<%s>" '\\''{}'\\'`,
    `env bash -ec "printf '<%s>' '{}'"`,
  ])('a name with spaces, quotes and ; arrives as one literal path through %s', (line) => {
    expect(run(line, shell)).toBe(`<${PATH}>`);
  });
});

test.each([
  ['sh', '-c', '--'],
  ['bash', '-c', '-e'],
  ['bash', '-o', 'pipefail', '-c'],
])('%s %s %s gets a script with no name in it', (...words) => {
  expect(run([...words, 'printf "<%s>" {}'])).toBe(`<${PATH}>`);
});

test("a here-document gets the name as it is, and so does a script's own -c", () => {
  expect(run(`cat <<E\nit's '{}'\nE`)).toBe(`it's '${PATH}'\n`);
  expect(run(['printf', '<%s>', 'sh', 'script.sh', '-c', '{}'])).toBe(`<sh><script.sh><-c><${PATH}>`);
});

test('the command shown in a preview is quoted as it would have to be typed', () => {
  const shown = previewCommand(`printf '<%s>' {} "{}" '{}'`, { path: PATH, rel: '' });
  expect(execFileSync('sh', ['-c', String(shown)], { cwd: createSandbox().work, encoding: 'utf8' })).toBe(
    `<${PATH}>`.repeat(3),
  );
});

test('as an argument a name is put in as it is, but never into the script of a shell', () => {
  expect(run(['printf', '<%s>', '{}', '--to={stem}.png'])).toBe(`<${PATH}><--to=${STEM}.png>`);
  expect(run(['env', 'sh', '-ec', 'printf "<%s>" {} "$1"', 'sh', '{name}'])).toBe(`<${PATH}><${STEM}.jpg>`);
});

test('${…} is left to the shell, and {{}} is a literal {}', () => {
  expect(run(`name=mine; printf %s \${name} {{}} '{{name}}' {other} "$LULL_FILE"`)).toBe(
    `mine{}{name}{other}${PATH}`,
  );
});
