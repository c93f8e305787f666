import {
  actionOf,
  describeError,
  findExitCodeClash,
  formatCommand,
  JOB_OPTION_LIST,
  JOB_OPTIONS,
  jobSpec,
  optionValuesOf,
  parseExpectation,
  patchSpec,
} from '@lull/core/internal/contract';
import type {
  Action,
  Expectation,
  JobOption,
  JobOptionField,
  JobSpec,
  SpecPatch,
} from '@lull/core/internal/contract';
import { FieldReader } from '../data/fields.ts';
import type { FieldErrors } from '../data/fields.ts';
import { checkExpectation, rowsOf, textOf } from './expectation-draft.ts';
import { findNeedError, needDraftsOf, readNeeds } from './need-draft.ts';
import type { NeedDraft } from './need-draft.ts';
import { optionDraftOf, readOptions } from './option-draft.ts';
import type { OptionDraft } from './option-draft.ts';
import { readShellOptions } from './shell-option-draft.ts';

/** A job's action and options as typed. */
export interface SpecDraft extends Omit<OptionDraft<typeof JOB_OPTIONS>, 'needs' | 'while' | 'expect'> {
  kind: Action;
  command: string;
  /** The command that the form opened with. */
  openedCommand: string;
  url: string;
  batch: string;
  workflow: string;
  /** Those of `while` too. */
  needs: NeedDraft[];
  expect: Expectation[];
  /** Variables with a line break in their value, which the `env` field cannot show. */
  multilineEnv: Record<string, string>;
  /** The options that were added with "Add an option". */
  extraOptions: string[];
}

const NEEDS: JobOptionField[] = ['needs', 'while'];
const COMMON: JobOptionField[] = ['name', 'queue', 'priority', ...NEEDS];
const RUN: JobOptionField[] = ['attempts', 'backoffMs', 'timeoutMs', 'env', 'envFile', 'onCrash'];

/** The options that SpecFields and RunFields lay out. Any other is offered on request, so do not add new ones here. */
const LAID_OUT: Record<Action, JobOptionField[]> = {
  command: [...COMMON, ...RUN, 'cwd', 'shell', 'pipefail', 'errexit', 'stdin'],
  http: [...COMMON, ...RUN, 'method', 'headers', 'body'],
  batch: COMMON,
  workflow: [...COMMON, 'cwd'],
};

export function extraOptionsFor(action: Action): JobOption[] {
  return JOB_OPTION_LIST.filter(
    ({ field, actions }) => actions[action] === 'uses' && !LAID_OUT[action].includes(field),
  );
}

export function draftOf(spec: JobSpec): SpecDraft {
  const kind = actionOf(spec) ?? 'command';
  const values = optionValuesOf(spec);
  const { queue = 'default', priority = 'normal' } = spec;
  const variables = Object.groupBy(Object.entries(spec.env ?? {}), ([, value]) =>
    /[\r\n]/.test(value) ? 'multiline' : 'plain',
  );
  const env = Object.fromEntries(variables.plain ?? []);
  const { while: _while, ...options } = optionDraftOf(JOB_OPTIONS, { ...values, env, queue, priority });
  return {
    ...options,
    kind,
    command: formatCommand(spec.command ?? ''),
    openedCommand: formatCommand(spec.command ?? ''),
    url: spec.http?.url ?? '',
    batch: spec.batch ?? '',
    workflow: spec.workflow?.text ?? '',
    needs: needDraftsOf(spec),
    expect: (spec.expect ?? []).map(parseExpectation),
    multilineEnv: Object.fromEntries(variables.multiline ?? []),
    extraOptions: extraOptionsFor(kind).flatMap(({ field }) =>
      [values[field] ?? []].flat().length === 0 ? [] : [field],
    ),
  };
}

export const BLANK_SPEC = draftOf({});

function readAction(draft: SpecDraft, fields: FieldReader<SpecDraft>): SpecPatch {
  switch (draft.kind) {
    case 'command':
      return {
        command: fields.required('command', 'Give a command to run, as you would type it in a shell.'),
        ...readShellOptions(draft).values,
      };
    case 'http':
      return {
        http: {
          url: fields.required('url', 'Give the address to request, such as https://example.com/ping.'),
        },
        method: draft.method.trim().toUpperCase() || undefined,
      };
    case 'batch':
      return { batch: fields.required('batch', 'Choose the batch to run again.') };
    case 'workflow':
      fields.required('workflow', 'Write the workflow to start.');
      return { workflow: { text: draft.workflow } };
  }
}

export const canWatchNeeds = (action: Action): boolean => JOB_OPTIONS.while.actions[action] === 'uses';

function readNeedFields({ needs, kind }: SpecDraft, fields: FieldReader<SpecDraft>): SpecPatch {
  const error = findNeedError(needs);
  if (error === undefined) return readNeeds(needs, canWatchNeeds(kind));
  fields.refuse('needs', error);
  return {};
}

function readExpectations({ expect }: SpecDraft, fields: FieldReader<SpecDraft>): string[] | undefined {
  const error = rowsOf(expect).map(checkExpectation).find(Boolean);
  if (error === undefined) return expect.map(textOf);
  fields.refuse('expect', error);
  return undefined;
}

/** Reads only the fields that the form shows for the chosen action. Use the spec only if there are no errors. */
export function readSpec(
  draft: SpecDraft,
  schema = jobSpec,
): { spec: JobSpec; errors: FieldErrors<SpecDraft> } {
  const fields = new FieldReader(draft);
  const shown = [
    ...JOB_OPTION_LIST.filter(({ field }) => !NEEDS.includes(field) && LAID_OUT[draft.kind].includes(field)),
    ...extraOptionsFor(draft.kind).filter(({ field }) => draft.extraOptions.includes(field)),
  ];
  const values: SpecPatch = readOptions(
    shown.filter(({ field }) => field !== 'expect'),
    draft,
    fields,
  );
  if (shown.some(({ field }) => field === 'expect')) values.expect = readExpectations(draft, fields);
  if ('env' in values && Object.keys(draft.multilineEnv).length > 0)
    values.env = { ...draft.multilineEnv, ...values.env };
  const spec = patchSpec({}, { ...values, ...readNeedFields(draft, fields), ...readAction(draft, fields) });

  const clash = findExitCodeClash(spec);
  if (clash) fields.refuse(clash.field, describeError(clash.error));
  for (const { path, message } of schema.safeParse(spec).error?.issues ?? []) {
    const field = path[path[0] === 'http' ? 1 : 0];
    fields.refuse(field === 'while' ? 'needs' : (field as keyof SpecDraft), `This ${message}.`);
  }
  return { spec, errors: fields.errors };
}
