import {
  CATCH_UP_WORDS,
  catchUp,
  formatDuration,
  overlap,
  OVERLAP_WORDS,
  SCHEDULE_DEFAULTS,
} from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { ExtraOptions } from '../../job-form/option-fields.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Field, Select } from '../../ui/fields.tsx';
import type { Bind } from '../../ui/form.tsx';
import { EXTRA_SETTINGS } from './policy-draft.ts';
import type { PolicyDraft } from './policy-draft.ts';

const CATCH_UPS = catchUp.options.map((policy) => [policy, CATCH_UP_WORDS[policy]] as const);
const OVERLAPS = [
  ['', 'Let Lull choose'] as const,
  ...overlap.options.map((policy) => [policy, OVERLAP_WORDS[policy]] as const),
];

function zoneOptions(chosen: string): [string, string][] {
  const zones = new Set(['', 'UTC', ...Intl.supportedValuesOf('timeZone'), chosen]);
  return [...zones].map((zone) => [zone, zone.replaceAll('_', ' ') || 'Follow this machine']);
}

interface Props {
  bind: Bind<PolicyDraft>;
  /** False if every timing counts from the schedule's own runs, and so is never missed. */
  canMiss: boolean;
}

export function PolicyFields({ bind, canMiss }: Props): ReactNode {
  const advanced = [
    bind.tz,
    bind.windowMs,
    bind.catchUpMax,
    bind.overlap,
    bind.jitterMs,
    ...EXTRA_SETTINGS.map(({ field }) => bind[field]),
  ];
  const isSet = advanced.some(({ value }) => value !== '');
  const hasError = advanced.some(({ error }) => error);
  return (
    <>
      <div className="grid grid-cols-2 gap-3 phone:grid-cols-1">
        {canMiss && <Select label="If runs are missed" options={CATCH_UPS} {...bind.catchUp} />}
        <Field
          label="Alert me if it has not succeeded for"
          placeholder="Never"
          hint="Such as 48h."
          {...bind.alertAfterMs}
        />
      </div>
      <Disclosure label="Zone, overlap and limits" startExpanded={isSet} hasError={hasError}>
        <div className="grid grid-cols-2 gap-3 phone:grid-cols-1">
          <Select label="Time zone" options={zoneOptions(bind.tz.value)} {...bind.tz} />
          <Select label="If the last run is unfinished" options={OVERLAPS} {...bind.overlap} />
          <Field
            label="Do not catch up runs older than"
            placeholder={formatDuration(SCHEDULE_DEFAULTS.windowMs)}
            {...bind.windowMs}
          />
          <Field label="Vary the start by up to" placeholder="Start on time" {...bind.jitterMs} />
          {(bind.catchUp.value === 'all' || bind.catchUpMax.value !== '') && (
            <Field
              label="Maximum runs to catch up"
              placeholder={String(SCHEDULE_DEFAULTS.catchUpMax)}
              {...bind.catchUpMax}
            />
          )}
        </div>
        <ExtraOptions options={EXTRA_SETTINGS} added={bind.extraSettings} bind={bind} />
      </Disclosure>
    </>
  );
}
