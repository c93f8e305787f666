import { DAY, FILTER_FIELDS, type FileFilters } from '../../contract/index.ts';
import type { FileFacts } from '../../platform/user-files/operations.ts';

/** A share's clock may be somewhat ahead. A file from there is only taken that much later. */
const LONGEST_LEAD_MS = DAY;

export type FilterVerdict =
  | { type: 'passes' | 'fails' }
  /** It will pass at this time, unless it changes. */
  | { type: 'too-young'; until: number }
  /** Its times are so far ahead that its age cannot be told. */
  | { type: 'future' };

export const hasFilters = (filters: FileFilters): boolean =>
  FILTER_FIELDS.some((field) => filters[field] !== undefined);

export function judgeFile(
  { olderThanMs, newerThanMs = Infinity, minSizeBytes = 0, maxSizeBytes = Infinity }: FileFilters,
  { size, mtimeMs, ctimeMs }: Pick<FileFacts, 'size' | 'mtimeMs' | 'ctimeMs'>,
  now: number,
): FilterVerdict {
  if (size < minSizeBytes || size > maxSizeBytes) return { type: 'fails' };
  // A camera with a wrong clock dates its files in the future. The system has noted when such a file was put here.
  const changedAt = mtimeMs > now ? Math.min(mtimeMs, ctimeMs) : mtimeMs;
  if (now - changedAt >= newerThanMs) return { type: 'fails' };
  if (olderThanMs === undefined || now - changedAt >= olderThanMs) return { type: 'passes' };
  if (changedAt - now > LONGEST_LEAD_MS) return { type: 'future' };
  return { type: 'too-young', until: changedAt + olderThanMs };
}
