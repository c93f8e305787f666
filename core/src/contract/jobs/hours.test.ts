import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds, mistyped, readOrRefuse } from '../../../test/properties.ts';
import { formatHours, normalizeHours, parseHours, type HoursRange } from './hours.ts';

test('days count from Monday, and times are minutes after midnight', () => {
  expect(parseHours('Mon-Fri 19:00-07:30')).toEqual({ days: [0, 1, 2, 3, 4], from: 1140, to: 450 });
  expect(parseHours('Sun')).toEqual({ days: [6], from: 0, to: 1440 });
});

test.each([
  ['22:00-07:00', '22:00-07:00'],
  [' 22:00 – 7:00 ', '22:00-07:00'],
  ['22.00 to 7.30', '22:00-07:30'],
  ['10pm-7:30 AM', '22:00-07:30'],
  ['12am-12pm', '00:00-12:00'],
  ['18:00-00:00', '18:00-24:00'],
  ['daily 00:00-24:00', '00:00-24:00'],
  ['Mon-Sun 01:00-02:00', '01:00-02:00'],
  ['monday–FRIDAY 19:00-07:00', 'Mon-Fri 19:00-07:00'],
  ['Mon..Fri 19:00..07:00', 'Mon-Fri 19:00-07:00'],
  ['weekdays, 19:00-07:00', 'Mon-Fri 19:00-07:00'],
  ['Thurs, tues and Mon 09:00-17:00', 'Mon,Tue,Thu 09:00-17:00'],
  ['Fri-Mon', 'Fri-Mon'],
  ['Sun Sat 00:00-24:00', 'Sat,Sun'],
  ['Sundays', 'Sun'],
  ['weekend', 'Sat,Sun'],
])('%j is stored as %s', (text, stored) => {
  expect(normalizeHours(text)).toBe(stored);
});

test.each([
  ['', 'names no days or times'],
  [',', 'names no days or times'],
  ['9-5', '"9" is not a time of day'],
  ['22:00', 'is not one opening and one closing time'],
  ['22:00-', 'is not one opening and one closing time'],
  ['01:00-02:00,03:00-04:00', 'is more than one range'],
  ['Mon 1am-2am; Tue 3am-4am', 'is more than one range'],
  ['01:00-02:00-03:00', 'is not one opening and one closing time'],
  ['22:00-07:00 Mon', '"07:00 mon" is not a time of day'],
  ['22:00-24:01', '"24:01" is not a time of day'],
  ['22:60-23:00', '"22:60" is not a time of day'],
  ['13pm-2am', '"13pm" is not a time of day'],
  ['24:00-07:00', 'cannot open at 24:00'],
  ['09:00-09:00', 'open and close at the same time'],
  ['Mno 09:00-10:00', '"mno" is not a day of the week'],
  ['S', '"s" is not a day of the week'],
  ['Mon-', '"mon-" is not a range of days'],
  ['Mon-Wed-Fri', 'is not a range of days'],
  ['Mon,'.repeat(51), 'longer than 200 characters'],
])('%j is refused', (text, message) => {
  expect(() => parseHours(text)).toThrow(message);
});

const ranges: fc.Arbitrary<HoursRange> = fc
  .record({
    days: fc.subarray([0, 1, 2, 3, 4, 5, 6], { minLength: 1 }),
    from: fc.oneof(fc.constant(0), fc.nat(1439)),
    to: fc.oneof(fc.constant(1440), fc.integer({ min: 1, max: 1440 })),
  })
  .filter(({ from, to }) => from !== to);

holds('hours that Lull writes are read back', 500, ranges, (range) => {
  expect(parseHours(formatHours(range))).toEqual(range);
});

holds(
  'mistyped hours are refused clearly, or read as hours that can be stored',
  1000,
  mistyped(ranges.map(formatHours)),
  (text) => {
    const range = readOrRefuse(() => parseHours(text));
    expect(range && parseHours(formatHours(range))).toEqual(range);
  },
);
