import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHANGES, wallAt } from '../../../test/minute-walk.ts';
import { holds } from '../../../test/properties.ts';
import { HOUR, MINUTE, parseHours, toIso, type HoursRange } from '../../contract/index.ts';
import { Zone } from '../schedules/calendar/zone.ts';
import { findEdge } from './hours-edges.ts';

// 5 March 2027 is a Friday. In Berlin the clocks go forward on 28 March, and back on 31 October.
test.each([
  ['22:00-07:00', 'UTC', '03-05T21:59', false, '03-05T22:00'],
  ['22:00-07:00', 'UTC', '03-05T22:00', true, '03-06T07:00'],
  ['22:00-07:00', 'UTC', '03-06T07:00', false, '03-06T22:00'],
  ['22:00-07:00', 'Asia/Kathmandu', '03-05T09:00', false, '03-05T16:15'],
  ['Mon-Fri 19:00-07:00', 'UTC', '03-06T06:00', true, '03-06T07:00'],
  ['Mon-Fri 19:00-07:00', 'UTC', '03-06T07:00', false, '03-08T19:00'],
  ['Sun 23:00-01:00', 'UTC', '03-08T00:30', true, '03-08T01:00'],
  ['Mon-Fri 19:00-07:00; Sat,Sun', 'UTC', '03-05T19:00', true, '03-08T00:00'],
  ['08:00-12:00; 12:00-13:00; 12:30-14:00', 'UTC', '03-05T09:00', true, '03-05T14:00'],
  ['06:00-18:00; 18:00-06:00', 'Europe/Berlin', '03-27T09:00', true, null],
  ['22:00-07:00', 'Europe/Berlin', '03-27T21:00', true, '03-28T05:00'],
  ['02:30-04:00', 'Europe/Berlin', '03-27T21:00', false, '03-28T01:00'],
  ['Sun 02:00-03:00', 'Europe/Berlin', '03-21T02:00', false, '04-04T00:00'],
  ['02:00-02:30', 'Europe/Berlin', '10-31T00:30', false, '10-31T01:00'],
  ['22:00-03:00', 'Europe/Berlin', '10-30T20:00', true, '10-31T02:00'],
])('%s in %s at %s: open is %s, until %s', (texts, zone, now, isOpen, until) => {
  const edge = findEdge(texts.split(';').map(parseHours), Zone.named(zone), Date.parse(`2027-${now}Z`));
  expect([edge.isOpen, toIso(edge.changesAt)]).toEqual([isOpen, until && `2027-${until}:00.000Z`]);
});

const STEP_MS = 15 * MINUTE;
const quarter = fc.nat(95).map((count) => count * 15);
const range = fc
  .record({
    days: fc.subarray([0, 1, 2, 3, 4, 5, 6], { minLength: 3 }),
    from: quarter,
    to: quarter.map((to) => to + 15),
  })
  .filter(({ from, to }) => from !== to);

function isOpenAt(ranges: HoursRange[], zone: string, at: number): boolean {
  const wall = new Date(wallAt(zone, at));
  const [day, minute] = [(wall.getUTCDay() + 6) % 7, wall.getUTCHours() * 60 + wall.getUTCMinutes()];
  return ranges.some(({ days, from, to }) =>
    from < to
      ? days.includes(day) && minute >= from && minute < to
      : (days.includes(day) && minute >= from) || (days.includes((day + 6) % 7) && minute < to),
  );
}

holds(
  'around a clock change, the next edge is the one found by looking at each quarter of an hour',
  200,
  fc.tuple(fc.array(range, { minLength: 1, maxLength: 3 }), fc.constantFrom(...CHANGES), fc.nat(60)),
  ([ranges, [zone, change], stepsBefore]) => {
    const now = Math.floor(Date.parse(change) / STEP_MS - stepsBefore) * STEP_MS;
    const [isOpen, horizon] = [isOpenAt(ranges, zone, now), now + 48 * HOUR];
    let at = now;
    while (at < horizon && isOpenAt(ranges, zone, at) === isOpen) at += STEP_MS;
    const edge = findEdge(ranges, Zone.named(zone), now);
    expect([edge.isOpen, Math.min(edge.changesAt ?? Infinity, horizon)]).toEqual([isOpen, at]);
  },
);
