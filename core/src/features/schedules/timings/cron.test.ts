import { afterEach, describe, expect, test, vi } from 'vitest';
import cases from '../../../../test/cron/cases.json' with { type: 'json' };
import invalid from '../../../../test/cron/invalid.json' with { type: 'json' };
import { CHANGES, TIMINGS, walkMinutes } from '../../../../test/minute-walk.ts';
import { DAY, HOUR } from '../../../contract/index.ts';
import { listLatest, listWithin, type Calendar } from '../calendar/calendar.ts';
import { parseTiming } from './kinds.ts';
import { calendarOf, describeTiming } from './stored.ts';

afterEach(() => void vi.unstubAllEnvs());

const calendarIn = (expression: string, zone: string): Calendar =>
  calendarOf({ expression, zone, anchor: 0 });

function next(cron: string, zone: string, after: string, count: number): number[] {
  return listWithin(calendarIn(cron, zone), Date.parse(after) + 1, Infinity, count);
}

describe.each(['UTC', 'Australia/Sydney', 'America/St_Johns', 'Pacific/Kiritimati'])(
  'on a machine in %s',
  (host) => {
    test('every recorded case has its five next runs, and counts and lists them backwards alike', () => {
      vi.stubEnv('TZ', host);
      for (const { id, cron, tz, after, next: times } of cases) {
        const [expected, from] = [times.map(Date.parse), Date.parse(after) + 1];
        const [calendar, to] = [calendarIn(cron, tz), expected.at(-1) ?? 0];
        expect({
          id,
          next: next(cron, tz, after, 5),
          back: listLatest(calendar, from, to, 9),
          count: calendar.count(from, to),
        }).toEqual({
          id,
          next: expected,
          back: expected,
          count: 5,
        });
      }
    });
  },
);

test.each(CHANGES)(
  'in %s around %s, each timing agrees with a walk through every minute',
  (zone, instant) => {
    const [from, to] = [Date.parse(instant) - 2 * DAY, Date.parse(instant) + 2 * DAY];
    for (const timing of TIMINGS) {
      const calendar = calendarIn(timing.cron, zone);
      const expected = walkMinutes(timing, zone, from, to);
      expect(listWithin(calendar, from + 1, to, Infinity), timing.cron).toEqual(expected);
      for (let cut = Date.parse(instant) - 2 * HOUR; cut < Date.parse(instant) + 3 * HOUR; cut += 600_000) {
        expect(calendar.count(cut, to), timing.cron).toBe(expected.filter((at) => at >= cut).length);
        expect(calendar.next(cut) ?? 0).toBeGreaterThanOrEqual(expected.find((at) => at > cut) ?? to);
      }
    }
  },
);

test.each([
  ['*/20 0 9 * * *', ['01-01T09:00:00', '01-01T09:00:20', '01-01T09:00:40']],
  ['5/25 * * * *', ['01-01T00:05:00', '01-01T00:30:00', '01-01T00:55:00']],
  ['0 0 ? February Monday-tuesday', ['02-01T00:00:00', '02-02T00:00:00', '02-08T00:00:00']],
  ['0 0 L * ?', ['01-31T00:00:00', '02-28T00:00:00', '03-31T00:00:00']],
  ['0 0 15,L * *', ['01-15T00:00:00', '01-31T00:00:00', '02-15T00:00:00']],
  ['0 0 * * friL', ['01-29T00:00:00', '02-26T00:00:00', '03-26T00:00:00']],
  ['0 0 * * 7#1,mon#5', ['01-03T00:00:00', '02-07T00:00:00', '03-07T00:00:00']],
  ['0 0 * * 6-0', ['01-02T00:00:00', '01-03T00:00:00', '01-09T00:00:00']],
  ['0 0 1 jul *', ['07-01T00:00:00']],
])('%s is accepted beyond what Vixie cron reads', (cron, times) => {
  expect(next(cron, 'UTC', '2027-01-01T00:00Z', times.length)).toEqual(
    times.map((time) => Date.parse(`2027-${time}Z`)),
  );
});

test('29 February on a given weekday is found, 28 years on', () => {
  expect(next('0 0 29 2 */7', 'Europe/Paris', '2033-01-01T00:00Z', 1)).toEqual([
    Date.parse('2060-02-28T23:00Z'),
  ]);
});

const MORE_INVALID = [
  '0 0 15W * *',
  '0 0 L-3 * *',
  '0 0 * * L',
  '0 0 * * 1#6',
  'L * * * *',
  '0 0 * * fri-mon',
  '1.5 * * * *',
  '-1 * * * *',
  '*/-1 * * * *',
  '0 0 * * mond',
  '0x1 * * * *',
  '1-2-3 * * * *',
  '0 0 ?/2 * *',
  '0 0 */7 2 1#6',
  '** * * * *',
];

test.each([...invalid.map(({ cron }) => cron), ...MORE_INVALID])(
  '"%s" is refused, with a cause of its own',
  (cron) => {
    expect(() => parseTiming(cron)).toThrow(
      /is not a usable cron expression: (?!Constraint|Invalid|Validation).{8,}/,
    );
  },
);

test.each([
  ['', 'empty'],
  ['0 9 * *', '4 fields'],
  ['0 24 * * *', 'hour 24 is out of range'],
  ['0 0 30 2 *', 'never fires'],
  ['0 22-2 * * *', 'runs backwards; write 22-23,0-2'],
  ['H * * * *', 'random'],
])('the refusal of "%s" says "%s"', (cron, cause) => {
  expect(() => parseTiming(cron)).toThrow(cause);
});

test('*/90 gets a warning, and runs hourly', () => {
  expect(parseTiming('*/90 * * * *').warnings).toEqual([expect.stringContaining('matches only minute 0')]);
  expect(parseTiming('*/30 * * * *').warnings).toEqual([]);
  expect(calendarIn('*/90 * * * *', 'UTC').count(0, DAY - 1)).toBe(24);
});

test.each([
  ['0 9 * * MON-FRI', 'At 09:00, Monday through Friday'],
  ['@daily', 'Every day at 00:00'],
  ['30 4 1,15 * 5', 'At 04:30, on day 1 and 15 of the month or on Friday'],
  ['*/90 * * * *', 'Every hour'],
  ['@reboot', 'When the machine starts'],
])('%s reads "%s"', (cron, words) => {
  expect(describeTiming(cron)).toBe(words);
});
