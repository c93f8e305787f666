import { DAY, parseEndTime, parseTime, toIso } from '@lull/core/internal/contract';
import { FieldReader } from '../../data/fields.ts';
import type { FieldErrors } from '../../data/fields.ts';

export interface BackfillDraft {
  from: string;
  to: string;
}

/** The times are in the schedule's zone. A blank end is now, and a day alone is included to its end. */
export function readBackfill(
  draft: BackfillDraft,
  now: number,
  zone: string,
): { period: BackfillDraft } | { errors: FieldErrors<BackfillDraft> } {
  const fields = new FieldReader(draft);
  fields.required('from', 'Say where to start, such as 2027-03-01.');
  // A time with no date means its most recent occurrence.
  const from = fields.optional('from', (text) => parseTime(text, now - DAY, zone)) ?? now;
  const to = fields.optional('to', (text) => parseEndTime(text, now - DAY, zone)) ?? now;
  if (from > now) fields.refuse('from', 'This is in the future. Give a day in the past.');
  else if (fields.ok && from > to) fields.refuse('to', 'This is before the start.');
  return fields.ok
    ? { period: { from: toIso(from), to: toIso(Math.min(to, now)) } }
    : { errors: fields.errors };
}
