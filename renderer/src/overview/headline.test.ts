import { expect, test } from 'vitest';
import { describeActivity, headline } from './headline.ts';

test.each([
  [1, 1, '1 thing needs your attention.'],
  [2, 0, '2 things need your attention.'],
  [0, 1, 'Nothing needs your attention.'],
  [0, 0, 'Every schedule is paused.'],
])('%i to attend to and %i active make a sentence', (attentionCount, active, sentence) => {
  expect(headline({ attentionCount, schedules: { active, paused: 1, broken: 0 } })).toBe(sentence);
});

test('the next run is never said to be in the past', () => {
  const overview = {
    lastDay: { succeeded: 3, failed: 0 },
    next: { schedule: 'sync', at: '2027-03-01T12:00:00Z' },
  };
  const due = Date.parse(overview.next.at);
  expect(describeActivity(overview, due - 60_000)).toBe(
    '3 jobs succeeded in the past 24 hours and none failed. Next is sync, in 1m.',
  );
  expect(describeActivity(overview, due + 60_000)).toContain('Next is sync, due now.');
});
