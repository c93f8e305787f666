import { expect, test } from 'vitest';
import { readBackfill } from './backfill-draft.ts';

const ZONE = 'Asia/Kolkata';
const local = (text: string): string => new Date(`${text}+05:30`).toISOString();
const NOW = Date.parse(local('2027-03-10T12:00'));

test('days are those of the schedule’s zone, and the last is included to its end', () => {
  expect(readBackfill({ from: '2027-03-01', to: '2027-03-01' }, NOW, ZONE)).toEqual({
    period: { from: local('2027-03-01T00:00'), to: local('2027-03-01T23:59:59') },
  });
});

test('a time with no date is the most recent one', () => {
  expect(readBackfill({ from: '18:00', to: '09:00' }, NOW, ZONE)).toEqual({
    period: { from: local('2027-03-09T18:00'), to: local('2027-03-10T09:00') },
  });
});

test.each(['', '2027-03-10'])('the end "%s" stops at now', (to) => {
  expect(readBackfill({ from: '2027-03-01', to }, NOW, ZONE)).toMatchObject({
    period: { to: local('2027-03-10T12:00') },
  });
});

test.each([
  ['', '', 'from'],
  ['2027-03-11', '', 'from'],
  ['2027-03-05', '2027-03-04', 'to'],
  ['2027-03-05', 'soon', 'to'],
])('"%s" to "%s" is refused at %s', (from, to, field) => {
  expect(readBackfill({ from, to }, NOW, ZONE)).toEqual({ errors: { [field]: expect.any(String) } });
});
