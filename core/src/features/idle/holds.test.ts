import { expect, test } from 'vitest';
import { HOUR, MINUTE, type IdleReading } from '../../contract/index.ts';
import type { QueueRow } from '../../queue/queue-row.ts';
import { claimableUpTo, findHold } from './holds.ts';

const QUEUE = { when: 'idle', idleAfterMs: 5 * MINUTE, ignoreInhibitors: 0, maxWaitMs: null } as QueueRow;
const FILM = { who: 'Firefox', why: 'Playing video' };

function holdWith(reading: Partial<IdleReading>, settings: Partial<QueueRow> = {}) {
  const idle: IdleReading = { source: 'input', idleMs: HOUR, locked: false, ...reading };
  return findHold({ ...QUEUE, ...settings }, { idle, power: null, pausedUntil: null }, null, 0);
}

test.each<[Partial<IdleReading>, string | undefined]>([
  [{ inhibitors: [FILM], awayMs: 0 }, 'a lull: Firefox (Playing video) is keeping the screen on'],
  [{ inhibitors: [{ who: null, why: null }], awayMs: 0 }, 'a lull: another program is keeping the screen on'],
  [
    { inhibitors: [FILM, FILM], awayMs: 0 },
    'a lull: Firefox (Playing video) and 1 more are keeping the screen on',
  ],
  [{ inhibitors: [], awayMs: MINUTE }, 'a lull: 4 min to go'],
  [{ inhibitors: [], awayMs: 5 * MINUTE }, undefined],
  [{ inhibitors: null }, undefined],
  [{ inhibitors: [FILM], awayMs: 0, locked: true }, undefined],
])(
  'after an hour with no input and %j, idle work waits for %s, unless it ignores inhibitors',
  (reading, words) => {
    expect(holdWith(reading)?.words).toBe(words);
    expect(holdWith(reading, { ignoreInhibitors: 1 })).toBeNull();
  },
);

test('the maximum wait overrides an inhibitor', () => {
  const hold = holdWith({ inhibitors: [FILM], awayMs: 0 });
  expect(claimableUpTo(QUEUE, hold, 3 * HOUR)).toBeNull();
  expect(claimableUpTo({ ...QUEUE, maxWaitMs: HOUR }, hold, 3 * HOUR)).toBe(2 * HOUR);
});
