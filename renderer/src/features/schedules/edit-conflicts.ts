import {
  ACTIONS,
  JOB_OPTION_LIST,
  listOptions,
  optionValuesOf,
  SCHEDULE_SETTINGS,
} from '@lull/core/internal/contract';
import type { Input } from '@lull/core/internal/contract';
import type { Stored } from './schedule-draft.ts';

/** Each thing that the form can change, as text under its label. */
function valuesOf({ cron, settings, job }: Pick<Stored, 'cron' | 'settings' | 'job'>): Map<string, string> {
  const options = optionValuesOf(job ?? {});
  const values: [string, unknown][] = [
    ['Timing', cron],
    ['What it runs', ACTIONS.map((action) => (action === 'http' ? job?.http?.url : job?.[action]))],
    ...listOptions(SCHEDULE_SETTINGS).map(({ label, field }): [string, unknown] => [label, settings[field]]),
    ...JOB_OPTION_LIST.map(({ label, field }): [string, unknown] => [label, options[field]]),
  ];
  return new Map(values.map(([label, value]) => [label, JSON.stringify(value ?? null)]));
}

/** The labels of what was changed elsewhere since the form opened, and would be changed again by this edit. */
export function listConflicts(opened: Stored, current: Stored, edit: Input<'schedules.edit'>): string[] {
  const { name: _name, cron = current.cron, job = current.job, ...settings } = edit;
  const [before, saved] = [
    valuesOf(opened),
    valuesOf({ cron, job, settings: { ...current.settings, ...settings } }),
  ];
  return [...valuesOf(current)]
    .filter(([label, value]) => value !== before.get(label) && value !== saved.get(label))
    .map(([label]) => label);
}
