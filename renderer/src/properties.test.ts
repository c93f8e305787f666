import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinPatterns, splitPatterns } from './features/batches/patterns.ts';
import { OutputLog } from './features/output/output-log.ts';

const { SEED = 20_270_302, TIMES = 1 } = import.meta.env;
const RUNS = { seed: Number(SEED), numRuns: 400 * Number(TIMES) };

const texts = (...units: string[]): fc.Arbitrary<string[]> =>
  fc.array(fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 5 }));
const unescaped = (globs: string[]): string[] => globs.map((glob) => glob.replaceAll('\\,', ','));

test('globs come back from the form as they went in, but for escaped commas', async () => {
  const property = fc.property(
    texts('*', 'a', '.', '/', ',', '\\,', '{a,b}', '[a,b]', '(a,b)', 'a b'),
    (globs) => {
      expect(unescaped(splitPatterns(joinPatterns(globs)))).toEqual(unescaped(globs));
    },
  );
  await fc.assert(property, RUNS);
});

test('output reads the same however it is cut, and shows no escape', async () => {
  const property = fc.property(
    texts(...Array.from('aé\n\r\b\x07\x1b;mKG\\'), '\x1b[', '\x1b]', '31', '\x1b[0m'),
    (chunks) => {
      const [whole, pieces] = [new OutputLog(), new OutputLog()];
      whole.append(chunks.join(''));
      for (const chunk of chunks) pieces.append(chunk);
      expect(pieces.text()).toBe(whole.text());
      expect(whole.text()).not.toContain('\x1b');
    },
  );
  await fc.assert(property, RUNS);
});
