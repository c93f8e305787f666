import { actionOf, JOB_OPTION_LIST, optionValuesOf } from '@lull/core/internal/contract';
import type { JobSpec } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { describeNeeds } from '../../job-form/need-draft.ts';
import { optionFacts } from '../../job-form/option-facts.tsx';
import { extraOptionsFor } from '../../job-form/spec-draft.ts';

/** No other variable is shown, and no other command of borg's, since they can hold the secret itself. */
const passwordFileOf = ({ env }: JobSpec): string | undefined =>
  env?.RESTIC_PASSWORD_FILE ?? /^cat (.+)/.exec(env?.BORG_PASSCOMMAND ?? '')?.[1];

/** Of the form's own fields, those that say how long and how often a job may try. */
const LIMITING = ['timeoutMs', 'attempts', 'backoffMs', 'priority'];

/** What a schedule's jobs wait for, their limits, and each option that is added on request, such as a hook or a lock. */
export function jobFacts(job: JobSpec | null): Record<string, ReactNode> {
  if (job === null) return {};
  const extras = extraOptionsFor(actionOf(job) ?? 'command');
  const shown = JOB_OPTION_LIST.filter(
    (option) => LIMITING.includes(option.field) || extras.includes(option),
  );
  return {
    'Password file': passwordFileOf(job),
    'Waits for': describeNeeds(job.needs),
    'Needs throughout': describeNeeds(job.while),
    ...optionFacts(optionValuesOf(job), shown),
  };
}
