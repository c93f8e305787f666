import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterAll, expect } from 'vitest';
import { awkward, holds, mistyped } from '../../../test/properties.ts';
import { Sandbox } from '../../../test/sandbox.ts';
import { commandFor, fileVariables } from './placeholders.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.remove());

const joined = (part: fc.Arbitrary<string>, maxLength: number, between = ''): fc.Arbitrary<string> =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(between));
const among = (...texts: string[]): fc.Arbitrary<string> => fc.constantFrom('{}', '{name}', 'x', ...texts);

const inSingle = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const inDouble = (text: string): string => `"${text.replace(/["\\$`]/g, '\\$&')}"`;

/** Lines that a shell accepts. They only print, and a substitution stands in quotes, as it must to keep a name whole. */
function shellLine(depth: number): fc.Arbitrary<string> {
  const inner = depth > 0 ? shellLine(depth - 1) : null;
  const word = joined(
    fc.oneof(
      among("\\'", '\\"', '\\ ', 'x#', '${no}', '${no:-{}}', '$((1<<2))', '\\$'),
      joined(among('"', ' ', '#', '\\', '(', ')', '`', '\n', '<<E'), 3).map((text) => `'${text}'`),
      joined(
        among(
          "'",
          ' ',
          ' #',
          '\\"',
          '\\\\',
          '(',
          ')',
          '\n',
          '<<E',
          '${no:-{}}',
          '`printf %s {}`',
          "`printf %s '{}'`",
        ),
        3,
      ).map((text) => `"${text}"`),
      ...(inner ? [inner.map((line) => `"$( ${line}\n)"`)] : []),
    ),
    3,
  );
  const print = joined(word, 2, ' ').map((words) => `printf '<%s>' ${words}`);
  const body = joined(among("'", '"', ' ', '\n', '#', '$(printf %s {})', "$(printf %s '{}')"), 4);
  const statement = fc.oneof(
    { arbitrary: print, weight: 4 },
    fc.constantFrom(
      "# it's",
      'true;# "',
      ": '<<E'",
      'cat <<E\nE',
      "cat <<'E'\nit's\nE",
      'cat <<A; cat <<B\n\'{}\nA\n"{}\nB',
    ),
    fc.tuple(fc.constantFrom('E', 'END-1'), body).map(([end, text]) => `cat <<${end}\n${text}\n${end}`),
    word.map((text) => `v=${text}; printf '<%s>' "$v"`),
    ...(inner
      ? [
          inner.map((line) => `( ${line}\n)`),
          inner.map((line) => `case x in x) ${line}\n;; esac`),
          inner.map((line) => `sh -c ${inSingle(line)}`),
          inner.map((line) => `bash -ec ${inDouble(line)}`),
        ]
      : []),
  );
  return joined(statement, 3, '\n');
}

function run(shell: string, line: string, variables = {}): { status: number | null; stdout: string } {
  const env = { ...sandbox.env, ...variables };
  const { status, stdout } = spawnSync(shell, ['-c', line], {
    cwd: sandbox.work,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return { status, stdout };
}

const fileName = awkward.map((text) => `a  *${text.replaceAll('/', '')}'"$(touch made).jpg`);

holds(
  'a shell line does with any name what it does with a plain one written into it',
  150,
  fc.tuple(shellLine(2), fileName, fc.constantFrom('sh', 'bash')),
  ([line, name, shell]) => {
    // After a dollar, braces are the shell's own.
    fc.pre(!/\$\{(name)?\}/.test(line));
    const plain = run(shell, line.replaceAll('{}', '/in/@@').replaceAll('{name}', '@@'));
    fc.pre(plain.status === 0);
    const file = { path: `/in/${name}`, rel: name };
    expect(run(shell, String(commandFor(line, file)), fileVariables(file))).toEqual({
      status: 0,
      stdout: plain.stdout.replaceAll('@@', () => name),
    });
    expect(readdirSync(sandbox.work)).toEqual([]);
  },
);

holds(
  'no name enters a line, and one with no placeholder stays as it is, however mistyped',
  300,
  mistyped(shellLine(2)),
  (line) => {
    const file = { path: '/in/SECRET', rel: 'SECRET' };
    const without = line.replaceAll('}', '');
    expect(commandFor(without, file)).toBe(without);
    expect(commandFor(line, file)).not.toContain('SECRET');
  },
);
