import * as fc from 'fast-check';
import { afterEach, expect, vi } from 'vitest';
import { CHANGES } from '../../test/minute-walk.ts';
import { awkward, holds, mistyped, readOrRefuse } from '../../test/properties.ts';
import {
  DAY,
  exactDuration,
  formatDuration,
  formatTime,
  HOUR,
  MAX_DURATION_MS,
  measureJson,
  MINUTE,
  parseDuration,
  parseTime,
  toIso,
} from './index.ts';

afterEach(() => void vi.unstubAllEnvs());

const span = fc.oneof(fc.integer({ min: 1, max: 2 * HOUR }), fc.integer({ min: 1, max: MAX_DURATION_MS }));

holds('a duration that Lull writes is read back: exactly, or within its second unit', 300, span, (ms) => {
  expect(parseDuration(exactDuration(ms))).toBe(ms);
  const rough = parseDuration(formatDuration(ms));
  expect([rough <= ms, rough > ms * 0.9]).toEqual([true, true]);
});

const UNITS = Object.entries({
  ms: 1,
  s: 1e3,
  Secs: 1e3,
  m: 6e4,
  minutes: 6e4,
  H: 36e5,
  day: 864e5,
  w: 6048e5,
});
const parts = fc.array(
  fc.tuple(fc.nat(4000), fc.constantFrom('', ' '), fc.constantFrom(...UNITS), fc.constantFrom('', ' ', ', ')),
  { minLength: 1, maxLength: 4 },
);

holds('a duration is the sum of its parts', 300, parts, (list) => {
  const text = list.map(([quarters, gap, [unit], after]) => `${quarters / 4}${gap}${unit}${after}`).join('');
  expect(parseDuration(text)).toBe(
    Math.round(list.reduce((sum, [quarters, , [, ms]]) => sum + (quarters / 4) * ms, 0)),
  );
});

holds(
  'a mistyped duration is a whole number within the limit, or is refused',
  500,
  mistyped(span.map(exactDuration)),
  (text) => {
    const ms = readOrRefuse(() => parseDuration(text)) ?? 0;
    expect([Number.isInteger(ms), ms >= 0, ms <= MAX_DURATION_MS]).toEqual([true, true, true]);
  },
);

const instant = fc.integer({ min: DAY, max: Date.UTC(9999, 0) });

holds(
  'a time with an offset names its instant',
  300,
  fc.tuple(instant, fc.integer({ min: -48, max: 56 }), fc.constantFrom(':', '')),
  ([at, quarters, colon]) => {
    const offset = toIso(Math.abs(quarters) * 15 * MINUTE)
      .slice(11, 16)
      .replace(':', colon);
    const wall = toIso(at + quarters * 15 * MINUTE).slice(0, -1);
    expect([parseTime(toIso(at), 0), parseTime(`${wall}${quarters < 0 ? '-' : '+'}${offset}`, 0)]).toEqual([
      at,
      at,
    ]);
  },
);

const nearChange = fc.tuple(fc.constantFrom(...CHANGES), fc.integer({ min: -1800, max: 1800 }));

holds(
  'a local time is read back, also around a change of the clocks',
  200,
  nearChange,
  ([[zone, change], minutes]) => {
    vi.stubEnv('TZ', zone);
    const at = Date.parse(change) + minutes * MINUTE;
    const wall = formatTime(toIso(at), zone);
    expect(formatTime(toIso(at))).toBe(wall);
    expect([parseTime(wall, 0), parseTime(wall.slice(11), at - MINUTE)]).toEqual([at, at]);

    const bare = wall.slice(0, 19);
    const byDate = Date.parse(bare.replace(' ', 'T'));
    vi.stubEnv('TZ', 'Asia/Kathmandu');
    expect([parseTime(wall, 0, zone), parseTime(bare, 0, zone)]).toEqual([at, byDate]);
  },
);

holds(
  'a mistyped time is an instant, or is refused',
  500,
  mistyped(
    fc.oneof(
      instant.map((at) => toIso(at)),
      fc.constantFrom('18:00', '2027-03-01', '2027-03-01 8:00 +01'),
    ),
  ),
  (text) => {
    const at = readOrRefuse(() => parseTime(text, Date.UTC(2027, 0))) ?? 0;
    expect(Date.parse(toIso(at))).toBe(at);
  },
);

function walk(value: unknown): { nesting: number; values: number } {
  if (typeof value !== 'object' || value === null) return { nesting: 0, values: 1 };
  const within = Object.values(value).map(walk);
  return {
    nesting: 1 + Math.max(0, ...within.map(({ nesting }) => nesting)),
    values: within.reduce((sum, { values }) => sum + values + Number(!Array.isArray(value)), 1),
  };
}

const json = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    awkward,
    fc.constantFrom(null, true, -1.5),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(awkward, tie('value'), { maxKeys: 4 }),
  ),
})).value;

holds(
  'JSON is measured as a walk of its value finds it',
  300,
  fc.tuple(json, fc.nat(2)),
  ([value, indent]) => {
    expect(measureJson(JSON.stringify(value, null, indent))).toEqual(walk(value));
  },
);
