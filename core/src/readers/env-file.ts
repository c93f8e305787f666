import { LullError } from '../contract/index.ts';
import type { Patience } from '../platform/user-files/user-files.ts';
import { readTextFile } from './text-file.ts';

const ASSIGNMENT = /[^\S\n]*(?:export[^\S\n]+)?([A-Za-z_][\w.-]*)[^\S\n]*=/y;
const QUOTED = /[^\S\n]*(?:'([^']*)'|"((?:[^"\\]|\\[^])*)")/y;
const BARE = /(?![^\S\n]*['"])[^\n]*/y;
const LINE_END = /[^\S\n]*(?:#[^\n]*)?(?:\n|$)/y;

const EXPANSION = /\$[{(A-Za-z_]|`/;

interface Assignment {
  value: string;
  /** A shell would have put something else in place of a part of it. */
  isUnexpanded: boolean;
}

/**
 * Reads `NAME=value` lines. Nothing is expanded. dotenv and `util.parseEnv` silently skip a bad line and cut a
 * password at its `#`. Either would run a job with the wrong secret.
 */
function readAssignments(text: string, path: string): [name: string, Assignment][] {
  const variables = new Map<string, Assignment>();
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  // The line itself is never quoted, as it may contain a secret.
  const refuse = (cause: string, hint: string): LullError =>
    new LullError(
      'invalid',
      `Line ${text.slice(0, at).split('\n').length} of the env file ${path} ${cause}.`,
      hint,
    );

  while (at < text.length) {
    if (take(LINE_END)) continue;
    const name = take(ASSIGNMENT)?.[1];
    if (!name) throw refuse('is not NAME=value', 'Correct it, or put # in front.');
    const [, single, double] = take(QUOTED) ?? [];
    const escaped = double?.replace(/\\([n"\\$`])/g, (_, sign: string) => (sign === 'n' ? '\n' : sign));
    const value = single ?? escaped ?? take(BARE)?.[0].replace(/\s#.*/, '').trim();
    if (value === undefined) throw refuse('opens a quote that is never closed', 'Close it.');
    if (!take(LINE_END))
      throw refuse('has text after its closing quote', 'Put the whole value in one pair of quotes.');
    const isUnexpanded =
      single === undefined &&
      (EXPANSION.test((double ?? value).replace(/\\[^]/g, '')) ||
        (double === undefined && /(^|:)~(\/|$)/.test(value)));
    variables.set(name, { value, isUnexpanded });
  }
  return [...variables];
}

export function parseEnvFile(text: string, path: string): Record<string, string> {
  return Object.fromEntries(readAssignments(text, path).map(([name, { value }]) => [name, value]));
}

/** The names of the variables whose values a shell would have expanded. */
export function findUnexpanded(text: string, path: string): string[] {
  return readAssignments(text, path).flatMap(([name, { isUnexpanded }]) => (isUnexpanded ? [name] : []));
}

export async function readEnvFile(
  path: string | undefined,
  patience?: Patience,
): Promise<Record<string, string>> {
  return path === undefined ? {} : parseEnvFile(await readTextFile('The env file', path, patience), path);
}
