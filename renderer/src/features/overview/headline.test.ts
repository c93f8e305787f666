import { expect, test } from 'vitest';
import { describeNext, headline } from './headline.ts';

test.each([
  [1, 1, '1 thing needs your attention.'],
  [2, 0, '2 things need your attention.'],
  [0, 1, 'Nothing needs your attention.'],
  [0, 0, 'Every schedule is paused.'],
])('%i to attend to and %i active make a sentence', (attentionCount, active, sentence) => {
  expect(headline({ attentionCount, schedules: { active, paused: 1, broken: 0 } })).toBe(sentence);
});

test('the next run is never said to be in the past', () => {
  const next = { schedule: 'sync', at: '2027-03-01T12:00:00Z' };
  expect(describeNext(next, Date.parse(next.at) - 60_000)).toBe('Next is sync, in 1m.');
  expect(describeNext(next, Date.parse(next.at) + 60_000)).toBe('Next is sync, due now.');
});
