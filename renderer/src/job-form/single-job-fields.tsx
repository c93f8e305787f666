import { localZone, MERGE_WORDS, mergeRule } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { Field, Select } from '../ui/fields.tsx';
import type { Bind } from '../ui/form.tsx';
import { AfterFields } from './after-fields.tsx';
import type { JobDraft } from './job-draft.ts';

const STARTS = [
  ['now', 'As soon as it can'],
  ['in', 'After a delay'],
  ['at', 'At a time'],
  ['paused', 'When I resume it'],
] as const;
const MERGES = mergeRule.options.map((rule) => [rule, MERGE_WORDS[rule]] as const);

interface Props {
  bind: Bind<JobDraft>;
  /** A job that exists keeps its key, and is paused from its menu. */
  isEdit?: boolean;
}

export function StartFields({ bind, isEdit }: Props): ReactNode {
  const { start } = bind;
  return (
    <div className="grid grid-cols-2 gap-3">
      <Select label="Start" options={STARTS.filter(([value]) => !isEdit || value !== 'paused')} {...start} />
      {start.value === 'in' && <Field label="Delay" hint="Such as 10m or 2 days." {...bind.delay} />}
      {start.value === 'at' && (
        <Field label="Time" hint={`Such as 18:00 or 2027-03-01 18:00, in ${localZone()}.`} {...bind.time} />
      )}
    </div>
  );
}

/** The fields that a single job has, and the job of a schedule or batch does not. */
export function SingleJobFields({ bind, isEdit }: Props): ReactNode {
  return (
    <>
      <StartFields bind={bind} isEdit={isEdit} />
      <AfterFields {...bind.after} />
      {!isEdit && (
        <div className="grid grid-cols-2 gap-3">
          <Field
            label="Key"
            placeholder="None"
            hint="Pending jobs with the same key are merged."
            {...bind.key}
          />
          {bind.key.value.trim() && (
            <Select label="If a pending job has this key" options={MERGES} {...bind.merge} />
          )}
        </div>
      )}
    </>
  );
}
