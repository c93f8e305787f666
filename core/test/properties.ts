import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LullError } from '../src/contract/index.ts';

export const SEED = Number(process.env.SEED ?? 20_270_302);
const TIMES = Number(process.env.TIMES ?? 1);

/** A number of cases, multiplied by the variable TIMES. */
export const scaled = (cases: number): number => Math.ceil(cases * TIMES);

/** Tests a property on `runs` seeded cases. The variable SEED picks others. */
export function holds<Case>(
  name: string,
  runs: number,
  cases: fc.Arbitrary<Case>,
  check: (given: Case) => void | Promise<void>,
): void {
  const property = fc.asyncProperty(cases, async (given) => {
    await check(given);
  });
  test(name, () => fc.assert(property, { seed: SEED, numRuns: scaled(runs) }), 120_000 * Math.max(1, TIMES));
}

/** Returns null if the input is refused properly: with a `LullError` that has a hint and no sign of a crash. */
export function readOrRefuse<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof LullError)) throw error;
    expect([error.code, typeof error.hint]).toEqual(['invalid', 'string']);
    expectNoCrash(error.message);
    return null;
  }
}

export function expectNoCrash(message: string): void {
  expect(message).not.toMatch(
    /undefined|NaN|\[object |is not a function|Cannot read|call stack|fault in Lull/,
  );
}

export const textOf = (units: string[], maxLength = 10, minLength = 0): fc.Arbitrary<string> =>
  fc.array(fc.constantFrom(...units), { minLength, maxLength }).map((parts) => parts.join(''));

const SIGNS = [...Array.from(' \t\n\\\'"`$#%&*:;,=-/{}[]()<>|!?@~.0a'), '\u00A0', '\u2028', 'é', '😀'];

/** Short text with many characters that are special to some parser. */
export const awkward = textOf([...SIGNS, ': ', ' #', '//', '010', 'true', 'null', '__proto__', '<<']);

/** Valid text with up to three typos. */
export function mistyped(good: fc.Arbitrary<string>): fc.Arbitrary<string> {
  const typo = fc.tuple(fc.nat(), fc.nat(3), textOf([...SIGNS, '\r', '9', 'L', '99999999999999999999'], 2));
  return fc.tuple(good, fc.array(typo, { minLength: 1, maxLength: 3 })).map(([start, typos]) =>
    typos.reduce((text, [place, cut, added]) => {
      const at = place % (text.length + 1);
      return (text.slice(0, at) + added + text.slice(at + cut)).toWellFormed();
    }, start),
  );
}

export function cutInto(bytes: Buffer, sizes: number[]): Buffer[] {
  const chunks: Buffer[] = [];
  for (let from = 0; from < bytes.length; from += chunks.at(-1)?.length ?? 0)
    chunks.push(bytes.subarray(from, from + (sizes[chunks.length % sizes.length] ?? 1)));
  return chunks;
}

export const chunkSizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });
