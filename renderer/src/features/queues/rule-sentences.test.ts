import { HOUR, MINUTE, QUEUE_DEFAULTS } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import type { StoredSettings } from './queue-draft.ts';
import { describeRules } from './rule-sentences.ts';

const NIGHTS = 'Mon-Fri 19:00-07:00';
const remote = 'redis://nas:6379';

test.each<[Partial<StoredSettings>, string]>([
  [{}, 'Run jobs as they come, at any hour, 1 at a time.'],
  [
    { hours: [NIGHTS], onReturn: 'finish' },
    'Run jobs as they come, only during Mon-Fri 19:00-07:00, 1 at a time. When the hours close, let them finish.',
  ],
  [
    { when: 'idle' },
    'Run jobs when I have been away for 5 min, at any hour, 1 at a time. When I return, pause them.',
  ],
  [
    {
      when: 'idle',
      idleAfterMs: HOUR + 30 * MINUTE,
      hours: [NIGHTS, 'Sat'],
      concurrency: 2,
      onReturn: 'interrupt',
    },
    'Run jobs when I have been away for 1 hour 30 min, only during Mon-Fri 19:00-07:00 and Sat, 2 at a time. When I return or the hours close, stop them and start over later.',
  ],
  [
    { hours: ['01:00-02:00', '12:00-13:00', 'Sun'] },
    'Run jobs as they come, only during 01:00-02:00, 12:00-13:00 and Sun, 1 at a time. When the hours close, pause them.',
  ],
  [
    { when: 'idle', maxWaitMs: 48 * HOUR, ignoreInhibitors: true, onAc: true, keepAwake: true },
    'Run jobs when I have been away for 5 min, at any hour, 1 at a time. When I return, pause them. Once a job has waited 2 days, run it even if I am here. Count me as away even during a film, a call or a game. Start jobs only on mains power. Keep this machine awake while jobs run on it.',
  ],
  [
    { when: 'manual', hours: [NIGHTS], onAc: true, maxWaitMs: HOUR, ignoreInhibitors: true },
    'Run jobs only when I drain the queue, 1 at a time.',
  ],
  [
    { remote },
    'Run jobs as they come, at any hour. Send them to workers through Redis at redis://nas:6379, up to 1000 ahead.',
  ],
  [
    { remote, when: 'idle', hours: [NIGHTS], ahead: 5 },
    'Run jobs when I have been away for 5 min, only during Mon-Fri 19:00-07:00. Send them to workers through Redis at redis://nas:6379, up to 5 ahead. When I return or the hours close, send no more.',
  ],
  [
    { remote, when: 'manual' },
    'Run jobs only when I drain the queue. Send them to workers through Redis at redis://nas:6379, up to 1000 ahead.',
  ],
])('%j is put into words', (settings, words) =>
  expect(describeRules({ ...QUEUE_DEFAULTS, ...settings })).toBe(words),
);
