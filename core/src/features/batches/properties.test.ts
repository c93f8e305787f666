import * as fc from 'fast-check';
import { expect } from 'vitest';
import { awkward, holds, readOrRefuse, textOf } from '../../../test/properties.ts';
import { createMatcher } from './matcher.ts';

const matcherOf = (glob: string) => createMatcher({ folder: '/in', globs: [glob], job: {} }, '/data');

const PLAIN = Array.from('aB1 é()|+^$@!,.\n');

holds(
  'a glob with no slash matches a name as its stars and question marks say',
  500,
  fc.tuple(textOf([...PLAIN, '*', '*', '?'], 4, 1), textOf(PLAIN, 3)),
  ([rest, filling]) => {
    const glob = `x${rest}`;
    const meaning = new RegExp(
      `^${glob
        .replace(/[()|+^$.]/g, '\\$&')
        .replaceAll('?', '.')
        .replaceAll('*', '.*')}$`,
      'is',
    );
    for (const name of [
      `x${filling}`,
      glob
        .replaceAll('*', () => filling)
        .replaceAll('?', 'q')
        .toUpperCase(),
    ])
      expect([name, matcherOf(glob).takes(`sub/${name}`)]).toEqual([name, meaning.test(name)]);
  },
);

holds(
  'any glob can be matched against, or is refused',
  500,
  awkward.filter((text) => text.trim() !== ''),
  (glob) => {
    expect([true, false, null]).toContain(readOrRefuse(() => matcherOf(glob).takes('a/b.jpg')));
  },
);
