import { expect, test } from 'vitest';
import { DAY, findFilterClash, HOUR, type FileFilters } from '../../contract/index.ts';
import { judgeFile } from './filters.ts';

const NOW = Date.parse('2027-03-02T09:00:00Z');

const judge = (filters: FileFilters, size: number, ageMs: number, touchedAgoMs = 0) =>
  judgeFile(filters, { size, mtimeMs: NOW - ageMs, ctimeMs: NOW - touchedAgoMs }, NOW);

test('both sizes are included, and one byte beyond is not', () => {
  const types = [9, 10, 20, 21].map((size) => judge({ minSizeBytes: 10, maxSizeBytes: 20 }, size, 0).type);
  expect(types).toEqual(['fails', 'passes', 'passes', 'fails']);
});

test('a file of any age is either older or newer than a duration, and never both', () => {
  expect(judge({ olderThanMs: HOUR }, 1, HOUR - 1)).toEqual({ type: 'too-young', until: NOW + 1 });
  expect(judge({ newerThanMs: HOUR }, 1, HOUR - 1)).toEqual({ type: 'passes' });
  expect(judge({ olderThanMs: HOUR }, 1, HOUR)).toEqual({ type: 'passes' });
  expect(judge({ newerThanMs: HOUR }, 1, HOUR)).toEqual({ type: 'fails' });
});

test('a file that is dated in the future is as old as its stay on this drive', () => {
  expect(judge({ olderThanMs: HOUR }, 1, -400 * DAY, HOUR)).toEqual({ type: 'passes' });
  expect(judge({ olderThanMs: HOUR }, 1, -400 * DAY, HOUR - 1)).toEqual({
    type: 'too-young',
    until: NOW + 1,
  });
  expect(judge({ newerThanMs: HOUR }, 1, -400 * DAY, HOUR)).toEqual({ type: 'fails' });
});

test('a file from a clock that is ahead waits for up to a day, and is reported beyond that', () => {
  expect(judge({ olderThanMs: HOUR }, 1, -DAY, -DAY)).toEqual({ type: 'too-young', until: NOW + DAY + HOUR });
  expect(judge({ olderThanMs: HOUR }, 1, -DAY - 1, -DAY - 1)).toEqual({ type: 'future' });
  expect(judge({ newerThanMs: HOUR }, 1, -9 * DAY, -9 * DAY)).toEqual({ type: 'passes' });
});

test('filters clash only if no file can pass both', () => {
  expect(findFilterClash({ olderThanMs: DAY, newerThanMs: DAY })?.field).toBe('newerThanMs');
  expect(findFilterClash({ minSizeBytes: 2, maxSizeBytes: 1 })?.field).toBe('maxSizeBytes');
  const narrow = { olderThanMs: DAY, newerThanMs: DAY + 1, minSizeBytes: 1, maxSizeBytes: 1 };
  expect(findFilterClash(narrow)).toBeNull();
});
