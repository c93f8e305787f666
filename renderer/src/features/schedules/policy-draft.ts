import { exactDuration, LIMITS, SCHEDULE_DEFAULTS } from '@lull/core/internal/contract';
import type { CatchUp, Overlap, ScheduleSettings } from '@lull/core/internal/contract';
import { FieldReader, positiveDuration, wholeNumber } from '../../data/fields.ts';
import type { FieldErrors } from '../../data/fields.ts';

/** A schedule's policies as typed. A blank field means the default. */
export interface PolicyDraft {
  tz: string;
  catchUp: CatchUp;
  window: string;
  catchUpMax: string;
  overlap: Overlap | '';
  jitter: string;
  alertAfter: string;
}

export function policiesOf(settings: ScheduleSettings): PolicyDraft {
  return {
    tz: settings.tz ?? '',
    catchUp: settings.catchUp ?? SCHEDULE_DEFAULTS.catchUp,
    window: exactDuration(settings.windowMs),
    catchUpMax: String(settings.catchUpMax ?? ''),
    overlap: settings.overlap ?? '',
    jitter: exactDuration(settings.jitterMs),
    alertAfter: exactDuration(settings.alertAfterMs),
  };
}

export function readPolicies(draft: PolicyDraft): {
  settings: ScheduleSettings;
  errors: FieldErrors<PolicyDraft>;
} {
  const fields = new FieldReader(draft);
  const settings = {
    tz: draft.tz || null,
    catchUp: draft.catchUp,
    windowMs: fields.optional('window', positiveDuration) ?? null,
    catchUpMax: fields.optional('catchUpMax', (text) => wholeNumber(text, LIMITS.catchUpRuns)) ?? null,
    overlap: draft.overlap || null,
    jitterMs: fields.optional('jitter', positiveDuration) ?? null,
    alertAfterMs: fields.optional('alertAfter', positiveDuration) ?? null,
  };
  return { settings, errors: fields.errors };
}
