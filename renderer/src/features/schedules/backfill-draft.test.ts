import { expect, test } from 'vitest';
import { readBackfill } from './backfill-draft.ts';

const local = (text: string): string => new Date(text).toISOString();
const NOW = Date.parse('2027-03-10T12:00');

test('a last day is included to its end', () => {
  expect(readBackfill({ from: '2027-03-01', to: '2027-03-01' }, NOW)).toEqual({
    period: { from: local('2027-03-01T00:00'), to: local('2027-03-01T23:59:59') },
  });
});

test.each(['', '2027-03-10'])('the end "%s" stops at now', (to) => {
  expect(readBackfill({ from: '2027-03-01', to }, NOW)).toMatchObject({
    period: { to: local('2027-03-10T12:00') },
  });
});

test.each([
  ['', '', 'from'],
  ['2027-03-11', '', 'from'],
  ['2027-03-05', '2027-03-04', 'to'],
  ['2027-03-05', 'soon', 'to'],
])('"%s" to "%s" is refused at %s', (from, to, field) => {
  expect(readBackfill({ from, to }, NOW)).toEqual({ errors: { [field]: expect.any(String) } });
});
