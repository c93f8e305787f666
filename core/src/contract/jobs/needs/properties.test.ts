import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { awkward, holds, mistyped, readOrRefuse } from '../../../../test/properties.ts';
import { exactBytes } from '../../format/size.ts';
import { formatNeed, parseNeed, splitNeed } from './need-text.ts';
import { describeNeed } from './need.ts';

const context = { cwd: '/job', resolvePath: (path: string) => path };
const paths = fc.oneof(
  fc.constant('D:\\Backup'),
  awkward.map((text) => `/${text}`),
);

holds(
  'free: splits at the first colon, whatever its path holds',
  300,
  fc.tuple(fc.integer({ min: 1, max: 2 ** 45 }), paths),
  ([bytes, path]) => {
    const text = `free:${exactBytes(bytes)}:${path}`;
    expect(parseNeed(text, context)).toEqual({ type: 'free', bytes, path });
    expect(formatNeed(splitNeed(text))).toBe(text);
  },
);

const typed = mistyped(fc.constantFrom('battery:40', 'unmetered', 'free:1.5G:C:\\x', 'no-process:steam.exe'));

holds('a mistyped need is refused clearly, or the form takes it as it is', 1000, typed, (text) => {
  const need = readOrRefuse(() => parseNeed(text, context));
  if (!need) return;
  expect(describeNeed(need)).not.toMatch(/NaN|undefined/);
  expect(formatNeed(splitNeed(text))).toBe(text);
});

test.each([
  ['battery:0', 'no usable charge'],
  ['battery:101', 'no usable charge'],
  ['free:10:/mnt', '"10" is not a size'],
  ['free:0G:/mnt', 'larger than zero'],
  ['free:10G', 'There is no need'],
  ['free:/mnt:10G', 'There is no need'],
  ['no-process:/usr/bin/steam', 'does not name a program'],
])('%s is refused', (text, message) => {
  expect(() => parseNeed(text, context)).toThrow(message);
});
