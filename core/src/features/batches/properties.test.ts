import * as fc from 'fast-check';
import { expect } from 'vitest';
import { awkward, holds, readOrRefuse, textOf } from '../../../test/properties.ts';
import { compileGlob, toGlobPath } from './glob/glob.ts';

const matches = (glob: string, rel: string): boolean => compileGlob(`**/${glob}`, false)(toGlobPath(rel));

const PLAIN = Array.from('aB1 é()|+^$@!,.\n');

holds(
  'a glob with no slash treats only * and ? as wildcards',
  500,
  fc.tuple(textOf([...PLAIN, '*', '*', '?'], 4, 1), textOf(PLAIN, 3)),
  ([rest, filling]) => {
    const glob = `x${rest}`;
    const expected = new RegExp(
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
      expect([name, matches(glob, `sub/${name}`)]).toEqual([name, expected.test(name)]);
  },
);

holds(
  'any glob is either usable or refused',
  500,
  awkward.filter((text) => text.trim() !== ''),
  (glob) => {
    expect([true, false, null]).toContain(readOrRefuse(() => matches(glob, 'a/b.jpg')));
  },
);
