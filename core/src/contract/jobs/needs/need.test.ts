import { expect, test, vi } from 'vitest';
import type { NeedProbes } from './kind.ts';
import { formatNeed, needText, parseNeed, splitNeed } from './need-text.ts';
import { describeNeed, isNeedCostly, isNeedMet } from './need.ts';

const context = { cwd: '/job', searchPath: '/bin', resolvePath: (path: string) => `/job/${path}` };

// The JSON is stored in jobs' gates, where equal needs are found by equal text. The order of its keys matters.
test.each([
  ['ac', '{"type":"ac"}', 'mains power', false, 'isOnMains', []],
  ['online', '{"type":"online"}', 'the network to be online', false, 'hasNetwork', []],
  [
    'online:nas:445',
    '{"type":"online","host":"nas","port":445}',
    'nas:445 to be online',
    true,
    'canConnect',
    ['nas', 445],
  ],
  [
    'path:a:b',
    '{"type":"path","path":"/job/a:b"}',
    '/job/a:b to be there',
    false,
    'isPathPresent',
    ['/job/a:b', false],
  ],
  [
    'check:a\nb',
    '{"type":"check","line":"a\\nb","cwd":"/job","path":"/bin"}',
    'the check "a\nb" to pass',
    true,
    'runCheck',
    [{ line: 'a\nb', cwd: '/job', path: '/bin' }],
  ],
] as const)(
  '%j is stored, described and probed as its kind says',
  async (text, json, words, costly, probe, args) => {
    const need = parseNeed(needText.parse(text), context);
    expect([JSON.stringify(need), describeNeed(need), isNeedCostly(need)]).toEqual([json, words, costly]);
    expect(formatNeed(splitNeed(text))).toBe(text);

    const unmet: NeedProbes = {
      isOnMains: () => false,
      readCharge: () => 0,
      readMetered: () => Promise.resolve(true),
      hasFreeBytes: () => false,
      isProgramRunning: () => Promise.resolve(true),
      hasNetwork: () => false,
      canConnect: () => Promise.resolve(false),
      isPathPresent: () => Promise.resolve(false),
      runCheck: () => Promise.resolve(false),
    };
    const met = vi.fn<() => boolean>(() => true);
    expect(await isNeedMet(need, unmet)).toBe(false);
    expect(await isNeedMet(need, { ...unmet, [probe]: met })).toBe(true);
    expect(met.mock.calls).toMatchObject([args]);
  },
);

test.each([
  '',
  'wifi',
  'AC',
  'ac:',
  'ac\n',
  'online:',
  'online:nas',
  'online::22',
  'online:nas:123456',
  'path',
  'path: ',
  'check:\n',
])('%j is no need', (text) => {
  expect(needText.safeParse(text).error?.issues[0]?.message).toMatch(
    /^must be ac, battery:PERCENT, online, online:HOST:PORT, unmetered, path:PATH/,
  );
  expect(() => parseNeed(text, context)).toThrow('There is no need');
});

test('a port is from 1 to 65535', () => {
  for (const port of [1, 65_535]) expect(parseNeed(`online:nas:${port}`, context)).toMatchObject({ port });
  for (const port of [0, 65_536])
    expect(() => parseNeed(`online:nas:${port}`, context)).toThrow('has no usable port');
});
