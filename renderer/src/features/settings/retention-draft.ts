import { exactDuration, LullError, parseDuration, settings } from '@lull/core/internal/contract';
import type { Settings } from '@lull/core/internal/contract';
import { FieldReader } from '../../data/fields.ts';
import type { FieldErrors } from '../../data/fields.ts';

type Retention = Omit<Settings, 'recordWeek'>;

export type RetentionDraft = Record<keyof Retention, string>;

export function toDraft({ keepForMs, keepJobs, keepBackups }: Retention): RetentionDraft {
  return {
    keepForMs: exactDuration(keepForMs),
    keepJobs: String(keepJobs),
    keepBackups: String(keepBackups),
  };
}

function parseCount(text: string): number {
  if (/^(\d+|\d{1,3}(,\d{3})+)$/.test(text)) return Number(text.replaceAll(',', ''));
  throw new LullError('invalid', `"${text}" is not a whole number.`);
}

export function readDraft(
  draft: RetentionDraft,
): { settings: Retention } | { errors: FieldErrors<Retention> } {
  const fields = new FieldReader(draft);
  function read(field: keyof Retention, parse: (text: string) => number): number {
    const text = fields.required(field, 'Give a value.');
    const value = fields.optional(field, () => parse(text));
    const issue =
      value === undefined ? undefined : settings.shape[field].safeParse(value).error?.issues.at(-1);
    if (issue) fields.refuse(field, `This ${issue.message}.`);
    return value ?? 0;
  }
  const values = {
    keepForMs: read('keepForMs', parseDuration),
    keepJobs: read('keepJobs', parseCount),
    keepBackups: read('keepBackups', parseCount),
  };
  return fields.ok ? { settings: values } : { errors: fields.errors };
}
