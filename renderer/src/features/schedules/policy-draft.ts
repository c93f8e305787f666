import { listOptions, SCHEDULE_DEFAULTS, SCHEDULE_SETTINGS } from '@lull/core/internal/contract';
import type { ScheduleSettings } from '@lull/core/internal/contract';
import { FieldReader } from '../../data/fields.ts';
import type { FieldErrors } from '../../data/fields.ts';
import { optionDraftOf, readOptions } from '../../job-form/option-draft.ts';
import type { OptionDraft } from '../../job-form/option-draft.ts';

/** A schedule's settings as typed. */
export interface PolicyDraft extends OptionDraft<typeof SCHEDULE_SETTINGS> {
  /** The settings that were added with "Add an option". */
  extraSettings: string[];
}

const SETTINGS = listOptions(SCHEDULE_SETTINGS);

/** The settings that PolicyFields lays out. Any other is offered on request. */
const LAID_OUT = ['tz', 'catchUp', 'windowMs', 'catchUpMax', 'overlap', 'jitterMs', 'alertAfterMs'];
export const EXTRA_SETTINGS = SETTINGS.filter(({ field }) => !LAID_OUT.includes(field));

export function policiesOf(settings: ScheduleSettings): PolicyDraft {
  const catchUp = settings.catchUp ?? SCHEDULE_DEFAULTS.catchUp;
  const draft = optionDraftOf(SCHEDULE_SETTINGS, { ...settings, catchUp });
  return { ...draft, extraSettings: EXTRA_SETTINGS.flatMap(({ field }) => (draft[field] ? [field] : [])) };
}

export function readPolicies(draft: PolicyDraft): {
  settings: ScheduleSettings;
  errors: FieldErrors<PolicyDraft>;
} {
  const fields = new FieldReader(draft);
  const shown = SETTINGS.filter(({ field }) => [...LAID_OUT, ...draft.extraSettings].includes(field));
  const values = readOptions(shown, draft, fields);
  const settings = Object.fromEntries(SETTINGS.map(({ field }) => [field, values[field] ?? null]));
  return { settings, errors: fields.errors };
}
