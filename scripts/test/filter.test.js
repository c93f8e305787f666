import { expect, test } from 'vitest';
import { isFiltered, matchesFile, noMatchMessage, parseFilter } from './filter.js';

test('a file is chosen if its path contains any of the words, in either case', () => {
  const filter = parseFilter(['Schedules', './e2e/web']);
  const files = ['e2e/console/schedules.spec.ts', 'e2e/web/journeys.spec.ts', 'e2e/desktop/tray.spec.ts'];
  expect(files.map((file) => matchesFile(filter, file))).toEqual([true, true, false]);
});

test('a name alone is a filter, and chooses every file', () => {
  const filter = parseFilter(['-t', 'a lease']);
  expect(filter).toEqual({ paths: [], name: 'a lease' });
  expect([isFiltered(filter), matchesFile(filter, 'any.spec.ts')]).toEqual([true, true]);
  expect(isFiltered(parseFilter([]))).toBe(false);
});

test.each([[['--watch']], [['-t']], [['-t', '(']]])('the arguments %j are refused with the usage', (args) => {
  expect(() => parseFilter(args)).toThrow('Usage: npm test --');
});

test('a filter that matches nothing is quoted in the failure', () => {
  expect(noMatchMessage(parseFilter(['quue']))).toBe(
    'No test ran: none has a path that contains "quue", or all that do are skipped. To choose tests by name, use -t NAME.',
  );
  expect(noMatchMessage(parseFilter(['a', 'b', '-t', 'c']))).toContain(
    '"a" or "b" and a name that matches "c"',
  );
});
