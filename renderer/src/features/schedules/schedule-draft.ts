import type { Input, ScheduleDetail } from '@lull/core/internal/contract';
import type { FieldErrors } from '../../data/fields.ts';
import { BLANK_SPEC, draftOf, readSpec } from '../../job-form/spec-draft.ts';
import type { SpecDraft } from '../../job-form/spec-draft.ts';
import { policiesOf, readPolicies } from './policy-draft.ts';
import type { PolicyDraft } from './policy-draft.ts';
import { changes, editSpec } from '../../job-form/spec-edit.ts';
import { BLANK_TIMING, readTiming, timingOf } from './timing-draft.ts';
import type { TimingDraft } from './timing-draft.ts';

export interface ScheduleDraft extends SpecDraft, TimingDraft, PolicyDraft {
  /** The schedule's name. `name` is the name of its jobs. */
  schedule: string;
}

export type Stored = Pick<ScheduleDetail, 'name' | 'cron' | 'job' | 'settings' | 'queue'>;
type Read<Value> = { input: Value } | { errors: FieldErrors<ScheduleDraft> };

export const BLANK_SCHEDULE: ScheduleDraft = {
  ...BLANK_SPEC,
  ...BLANK_TIMING,
  ...policiesOf({}),
  schedule: '',
};

export function scheduleDraftOf({ name, cron, job, settings, queue }: Stored): ScheduleDraft {
  return { ...draftOf(job ?? { queue }), ...timingOf(cron), ...policiesOf(settings), schedule: name };
}

function inputOrErrors<Value>(input: Value, errors: FieldErrors<ScheduleDraft>): Read<Value> {
  return Object.keys(errors).length > 0 ? { errors } : { input };
}

export function readPreview(draft: ScheduleDraft): Read<Input<'schedules.preview'>> {
  const timing = readTiming(draft);
  // A policy that is half typed counts as its default, so the next runs stay in view.
  return inputOrErrors(
    { ...readPolicies(draft).settings, cron: timing.expression, queue: draft.queue },
    timing.errors,
  );
}

export function readNew(draft: ScheduleDraft): Read<Input<'schedules.add'>> {
  const [timing, policies, job] = [readTiming(draft), readPolicies(draft), readSpec(draft)];
  const name = draft.schedule.trim();
  return inputOrErrors(
    { ...policies.settings, name, cron: timing.expression, job: job.spec },
    {
      ...(name === '' && { schedule: 'Give the schedule a name.' }),
      ...timing.errors,
      ...policies.errors,
      ...job.errors,
    },
  );
}

/** Sends only what was changed. Even an equivalent timing would count as new, and move the next run. */
export function readEdit(
  stored: Stored,
  draft: ScheduleDraft,
  current = stored,
): Read<Input<'schedules.edit'>> {
  const opened = scheduleDraftOf(stored);
  const [timing, policies, job] = [readTiming(draft), readPolicies(draft), readSpec(draft)];
  const sameTiming = timing.expression === stored.cron || timing.expression === readTiming(opened).expression;
  return inputOrErrors(
    {
      ...changes(readPolicies(opened).settings, policies.settings),
      name: stored.name,
      cron: sameTiming ? undefined : timing.expression,
      job: stored.job ? editSpec(stored.job, job.spec, current.job ?? stored.job) : undefined,
    },
    { ...timing.errors, ...policies.errors, ...(stored.job && job.errors) },
  );
}
