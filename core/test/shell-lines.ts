import * as fc from 'fast-check';

const joined = (part: fc.Arbitrary<string>, maxLength: number, between = ''): fc.Arbitrary<string> =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(between));
const among = (...texts: string[]): fc.Arbitrary<string> => fc.constantFrom('{}', '{name}', 'x', ...texts);

const inSingle = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const inDouble = (text: string): string => `"${text.replace(/["\\$`]/g, '\\$&')}"`;

/** Generates valid shell lines that only print. A substitution is quoted, as it must be to keep a name in one word. */
export function shellLine(depth: number): fc.Arbitrary<string> {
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
