import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { parseEndTime, parseTime } from './parse-time.ts';

const NOON_IN_PARIS = Date.parse('2027-03-27T11:00:00Z');

beforeEach(() => void vi.stubEnv('TZ', 'Europe/Paris'));
afterEach(() => void vi.unstubAllEnvs());

test.each([
  ['18:00', '2027-03-27T17:00:00Z'],
  ['9:30', '2027-03-28T07:30:00Z'],
  ['12:00', '2027-03-28T10:00:00Z'],
  ['18:00Z', '2027-03-27T18:00:00Z'],
  ['2027-03-01 18:00', '2027-03-01T17:00:00Z'],
  ['2027-03-01', '2027-02-28T23:00:00Z'],
  ['2027-03-01T18:00:05.250Z', '2027-03-01T18:00:05.250Z'],
  ['2027-03-01 18:00 +0530', '2027-03-01T12:30:00Z'],
  ['2027-03-01T18:00-08', '2027-03-02T02:00:00Z'],
])('%s is local unless it says otherwise, and a bare time is the next one', (text, iso) => {
  expect(parseTime(text, NOON_IN_PARIS)).toBe(Date.parse(iso));
});

test.each(['', 'tomorrow', '25:00', '18:60', '2027-02-30 10:00', '03/01/2027', '18'])(
  '"%s" is refused',
  (text) => {
    expect(() => parseTime(text, NOON_IN_PARIS)).toThrow('is not a time');
  },
);

test.each([
  ['2026-12-14', 'Asia/Kolkata', '2026-12-13T18:30:00Z'],
  ['00:30', 'Pacific/Auckland', '2027-03-27T11:30:00Z'],
  ['2026-12-14 07:00Z', 'Asia/Kolkata', '2026-12-14T07:00:00Z'],
  ['2026-11-01 01:30', 'America/New_York', '2026-11-01T05:30:00Z'],
  ['2026-11-01 01:30 UTC-05:00', 'America/New_York', '2026-11-01T06:30:00Z'],
  ['2026-03-08 02:30', 'America/New_York', '2026-03-08T07:30:00Z'],
])('%s is read in %s', (text, zone, iso) => {
  expect(parseTime(text, NOON_IN_PARIS, zone)).toBe(Date.parse(iso));
});

test.each([
  ['2026-12-20', 'Asia/Kolkata', '2026-12-20T18:29:59Z'],
  ['2026-12-20 07:00', 'Asia/Kolkata', '2026-12-20T01:30:00Z'],
  ['2026-04-04', 'America/Santiago', '2026-04-05T03:59:59Z'],
])('a period up to %s in %s ends with that day or time', (text, zone, iso) => {
  expect(parseEndTime(text, NOON_IN_PARIS, zone)).toBe(Date.parse(iso));
});
