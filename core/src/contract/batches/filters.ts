import { z } from 'zod';
import { LullError } from '../base/errors.ts';
import { formatDuration } from '../format/duration.ts';
import { describeSize } from '../format/size.ts';
import type { OptionTable, ValuesOf } from '../options/option-table.ts';
import { DURATION, MEMORY, type ValueType } from '../options/value-types.ts';

const FILE_SIZE: ValueType<number> = { ...MEMORY, schema: z.int().min(1, 'must be at least 1 byte') };

/** The batch settings that choose files by their age and size. */
export const FILE_FILTERS = {
  olderThanMs: {
    flag: '--older-than <duration>',
    label: 'Older than',
    help: 'take only files that were last changed at least this long ago, such as 30d',
    type: DURATION,
  },
  newerThanMs: {
    flag: '--newer-than <duration>',
    label: 'Newer than',
    help: 'take only files that were last changed less than this long ago',
    type: DURATION,
  },
  minSizeBytes: {
    flag: '--min-size <size>',
    label: 'At least',
    help: 'take only files of at least this size, such as 100K',
    type: FILE_SIZE,
  },
  maxSizeBytes: {
    flag: '--max-size <size>',
    label: 'At most',
    help: 'take only files of at most this size',
    type: FILE_SIZE,
  },
} as const satisfies OptionTable;

export type FileFilters = ValuesOf<typeof FILE_FILTERS>;

export const FILTER_FIELDS = Object.keys(FILE_FILTERS) as (keyof FileFilters)[];

/** Two filters that no file can pass together, with the field of the second. */
export function findFilterClash({
  olderThanMs = 0,
  newerThanMs = Infinity,
  minSizeBytes = 0,
  maxSizeBytes = Infinity,
}: FileFilters): { field: keyof FileFilters; error: LullError } | null {
  const clash = (field: keyof FileFilters, both: string): ReturnType<typeof findFilterClash> => ({
    field,
    error: new LullError('invalid', `No file can be ${both}.`, 'Swap the two, or leave one out.'),
  });
  if (olderThanMs >= newerThanMs)
    return clash(
      'newerThanMs',
      `older than ${formatDuration(olderThanMs)} and newer than ${formatDuration(newerThanMs)}`,
    );
  if (minSizeBytes > maxSizeBytes)
    return clash(
      'maxSizeBytes',
      `at least ${describeSize(minSizeBytes)} and at most ${describeSize(maxSizeBytes)}`,
    );
  return null;
}
