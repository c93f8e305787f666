import { DAY } from '@lull/core/internal/contract';
import { expect, test } from 'vitest';
import { readDraft, toDraft } from './retention-draft.ts';

test('settings that are not touched are saved as they were', () => {
  const settings = { keepForMs: 30 * DAY + 61_001, keepJobs: 100_000, keepBackups: 0 };
  expect(readDraft(toDraft(settings))).toEqual({ settings });
});

test('a count may be typed as it is shown', () => {
  expect(readDraft({ keepForMs: ' 7d ', keepJobs: '250,000 ', keepBackups: '3' })).toEqual({
    settings: { keepForMs: 7 * DAY, keepJobs: 250_000, keepBackups: 3 },
  });
});

test('every invalid field is reported at once', () => {
  expect(readDraft({ keepForMs: '2h', keepJobs: '1,5', keepBackups: ' ' })).toEqual({
    errors: {
      keepForMs: 'This must be at least a day.',
      keepJobs: '"1,5" is not a whole number.',
      keepBackups: 'Give a value.',
    },
  });
});
