import { expect, test } from 'vitest';
import { warnAboutHours } from './hours-warnings.ts';

test.each([
  ['9:00-5:00', /09:00-05:00 are open for 20 ?h.* 09:00-17:00 or 21:00-05:00\?$/],
  ['Mon-Fri 12:30-1:30', /Mon-Fri 12:30-13:30 or Mon-Fri 00:30-01:30\?$/],
])('%s reads like a 12-hour clock', (text, warning) => {
  expect(warnAboutHours([text])).toEqual([expect.stringMatching(warning)]);
});

test('days, nights and long evenings get no warning', () => {
  const hours = [
    '09:00-17:00',
    '22:00-07:00',
    '17:00-09:00',
    '13:00-12:00',
    '08:00-00:30',
    '06:00-24:00',
    'Sat',
  ];
  expect(warnAboutHours(hours)).toEqual([]);
});
