import { parseTime, toIso } from '@lull/core/internal/contract';
import { FieldReader } from '../../data/fields.ts';
import type { FieldErrors } from '../../data/fields.ts';

export interface BackfillDraft {
  from: string;
  to: string;
}

const DAY_ALONE = /^\d{4}-\d\d-\d\d$/;

/** A blank end is now, and a day alone is included to its end. */
export function readBackfill(
  draft: BackfillDraft,
  now: number,
): { period: BackfillDraft } | { errors: FieldErrors<BackfillDraft> } {
  const fields = new FieldReader(draft);
  fields.required('from', 'Say where to start, such as 2027-03-01.');
  const from = fields.optional('from', (text) => parseTime(text, now)) ?? now;
  const to =
    fields.optional('to', (text) =>
      parseTime(DAY_ALONE.test(text.trim()) ? `${text.trim()} 23:59:59` : text, now),
    ) ?? now;
  if (from > now) fields.refuse('from', 'This is in the future. Give a day in the past.');
  else if (fields.ok && from > to) fields.refuse('to', 'This is before the start.');
  return fields.ok
    ? { period: { from: toIso(from), to: toIso(Math.min(to, now)) } }
    : { errors: fields.errors };
}
