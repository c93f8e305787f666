import { expect, test, vi } from 'vitest';
import { START } from '../../../test/world.ts';
import { responseOutcome } from './response-outcome.ts';

test.each([
  [200, 'done'],
  [299, 'done'],
  [400, 'abandon'],
  [403, 'abandon'],
  [404, 'abandon'],
  [408, 'retry'],
  [429, 'retry'],
  [500, 'retry'],
  [503, 'retry'],
])('HTTP %i means %s', (status, type) => {
  expect(responseOutcome(status, {}, '', 0).type).toBe(type);
});

test.each([
  ['120', 120_000],
  ['Tue, 02 Mar 2027 09:05:00 GMT', 300_000],
  ['Tuesday, 02-Mar-27 09:05:00 GMT', 300_000],
  ['Tue Mar  2 09:05:00 2027', 300_000],
  ['1.5', 1500],
  ['999999999999', 86_400_000],
  ['soon', undefined],
  ['-1', undefined],
])('Retry-After: %s waits %s ms', (header, afterMs) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  expect(responseOutcome(429, { 'retry-after': header }, '', START)).toEqual({
    type: 'retry',
    reason: '',
    afterMs,
  });
});

test('a 403 that says when to try again is tried again then', () => {
  expect(responseOutcome(403, { 'retry-after': '60' }, '', START)).toMatchObject({
    type: 'retry',
    afterMs: 60_000,
  });
});

test("a date in Retry-After counts from the server's own clock", () => {
  const headers = { date: 'Mon, 01 Jan 2001 00:00:00 GMT', 'retry-after': 'Mon, 01 Jan 2001 00:02:00 GMT' };
  expect(responseOutcome(503, headers, '', START)).toMatchObject({ afterMs: 120_000 });
});
