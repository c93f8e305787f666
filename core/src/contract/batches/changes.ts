import { LullError } from '../base/errors.ts';
import { describeRequest, formatCommand, methodOf } from '../format/command.ts';
import { JOB_OPTION_LIST } from '../jobs/options.ts';
import type { JobSpec } from '../jobs/spec.ts';
import { listOptions, withoutUndefined } from '../options/option-table.ts';
import { SHELL_OPTIONS } from '../shell/shells.ts';
import { isList } from './lists.ts';
import type { BatchChange, BatchSpec } from './models.ts';
import { BATCH_SETTINGS } from './settings.ts';

const OWN_LABELS = {
  folder: 'Folder',
  ...Object.fromEntries(listOptions(BATCH_SETTINGS).map(({ field, label }) => [field, label])),
};

interface Setting {
  field: string;
  label: string;
  ofJob: boolean;
  describe: (value: unknown) => string;
}

const describeOwn = (value: unknown): string =>
  Array.isArray(value) ? value.join(', ') : value === true ? 'on' : String(value);

const describeSetting = (field: string): Setting['describe'] => {
  const type = listOptions(BATCH_SETTINGS).find((option) => option.field === field)?.type;
  return type?.shape === 'word' ? (value) => type.describe(value as never) : describeOwn;
};

const SETTINGS: Setting[] = [
  {
    field: 'command',
    label: 'Command',
    ofJob: true,
    describe: (command) => formatCommand(command as NonNullable<JobSpec['command']>),
  },
  {
    field: 'http',
    label: 'Request',
    ofJob: true,
    describe: (http) => describeRequest(http as NonNullable<JobSpec['http']>),
  },
  ...Object.entries(OWN_LABELS).map(([field, label]) => ({
    field,
    label,
    ofJob: false,
    describe: describeSetting(field),
  })),
  ...JOB_OPTION_LIST.map(({ field, label, type }) => ({
    field,
    label: field === 'cwd' ? 'Working folder' : label,
    ofJob: true,
    describe: (value: unknown) => type.describe(value as never),
  })),
];

/** A form spells these out, where the CLI leaves them unset. */
const DEFAULTS: Record<string, unknown> = { queue: 'default', priority: 'normal', onCrash: 'rerun' };

const storedValue = (spec: BatchSpec, { field, ofJob }: Setting): unknown =>
  ((ofJob ? spec.job : spec) as Record<string, unknown>)[field];

/** Null for each way of leaving a setting unset, so that a form and the CLI agree on what is unchanged. */
function valueOf(spec: BatchSpec, setting: Setting): unknown {
  const value = storedValue(spec, setting) ?? DEFAULTS[setting.field] ?? null;
  if (setting.field === 'http' && value !== null) {
    const { url, body, headers = [] } = value as NonNullable<JobSpec['http']>;
    return { url, method: methodOf(value), body, headers };
  }
  const isEmpty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  return isEmpty || (value === false && !setting.ofJob) ? null : value;
}

const differsIn = (setting: Setting, a: BatchSpec, b: BatchSpec): boolean =>
  JSON.stringify(valueOf(a, setting)) !== JSON.stringify(valueOf(b, setting));

function describeValue(spec: BatchSpec, setting: Setting): string | null {
  const value = valueOf(spec, setting);
  return value === null ? null : setting.describe(value);
}

export function listBatchChanges(before: BatchSpec, after: BatchSpec): BatchChange[] {
  return SETTINGS.filter((setting) => differsIn(setting, before, after)).map((setting) => ({
    field: setting.field,
    label: isList(after) ? setting.label.replace(/\bfile\b(?= each)/, 'line') : setting.label,
    from: describeValue(before, setting),
    to: describeValue(after, setting),
  }));
}

/** Whether a change alters the jobs of a batch's files, and not only which files it takes. */
export function changesJobs({ field }: BatchChange): boolean {
  return ['folder', 'colsep', 'overwrite'].includes(field) || !(field in OWN_LABELS);
}

/** The parts of a job that decide what it makes of a file. Another queue or timeout gives the same result. */
export const COMMAND_FIELDS = ['command', 'shell', 'env', 'stdin'] as const satisfies (keyof JobSpec)[];

/** Whether a change makes the files that are done count as done with an earlier command. */
export function changesCommand({ field }: BatchChange): boolean {
  return [...COMMAND_FIELDS, ...SHELL_OPTIONS, 'http', 'colsep', 'out'].some((each) => each === field);
}

export function describeChangedValues({ from, to }: BatchChange): [from: string, to: string] {
  const unset = from === 'on' || to === 'on' ? 'off' : 'not set';
  // Variables are described by their names alone, since a value may be a secret.
  return [from ?? unset, from === to ? `${to} (changed)` : (to ?? unset)];
}

/** Such as `Watching: on → off`. */
export function describeBatchChange(change: BatchChange): string {
  return `${change.label}: ${describeChangedValues(change).join(' → ')}`;
}

/** Applies to `stored` what differs between `opened` and `edited`. Refuses a setting that both sides have changed. */
export function mergeBatchEdit(stored: BatchSpec, opened: BatchSpec, edited: BatchSpec): BatchSpec {
  const changed = SETTINGS.filter((setting) => differsIn(setting, opened, edited));
  const clashes = changed.filter(
    (setting) => differsIn(setting, opened, stored) && differsIn(setting, edited, stored),
  );
  if (clashes.length > 0) {
    const now = clashes.map(
      (setting) => `${setting.label} is now: ${describeValue(stored, setting) ?? 'not set'}`,
    );
    throw new LullError(
      'conflict',
      `The batch was changed elsewhere while you edited it, so nothing was saved. ${now.join('. ')}`,
      'Open it again to edit what it has now.',
    );
  }
  const valuesOf = (ofJob: boolean): object =>
    Object.fromEntries(
      changed.filter((each) => each.ofJob === ofJob).map((each) => [each.field, storedValue(edited, each)]),
    );
  const job = withoutUndefined({ ...stored.job, ...valuesOf(true) });
  return withoutUndefined({ ...stored, ...valuesOf(false), job });
}
