import {
  ACTION_WORDS,
  actionOf,
  describeEditedField,
  diffSpecs,
  formatCommand,
  hideAddress,
  JOB_OPTION_LIST,
  optionValuesOf,
  type EditedField,
  type JobSpec,
  type ValueType,
} from '../../../contract/index.ts';
import type { JobDefinition } from '../../../queue/context.ts';
import { readFullSpec, readSpec } from './stored-spec.ts';

function summarizeAction(spec: JobSpec): string {
  if (spec.command !== undefined) return formatCommand(spec.command);
  if (spec.http) return hideAddress(spec.http.url);
  return spec.batch === undefined ? ACTION_WORDS.workflow : `a pass over batch "${spec.batch}"`;
}

/** Two values with one summary, such as a variable's, differ in what the summary hides. */
function toChange(field: string, label: string, from: string | null, to: string | null): EditedField {
  return from === to ? { field, label } : { field, label, from, to };
}

const ACTION_LABELS = { command: 'Command', http: 'Address', batch: 'Batch', workflow: 'Workflow' };

/** How two definitions differ, including the defaults that have followed another option. */
export function listChanges(earlier: JobDefinition, later: JobDefinition): EditedField[] {
  const [before, after] = [readFullSpec(earlier), readFullSpec(later)];
  const patch = diffSpecs(before, after);
  const action = actionOf(patch);
  // A name that is the command itself says nothing more.
  const hasOwnName = (readSpec(earlier).name ?? readSpec(later).name) !== undefined;
  const options = JOB_OPTION_LIST.filter(({ field }) => field in patch && (field !== 'name' || hasOwnName));
  return [
    ...(action
      ? [toChange(action, ACTION_LABELS[action], summarizeAction(before), summarizeAction(after))]
      : []),
    ...options.map(({ field, label, type }): EditedField => {
      if (field === 'stdin' || field === 'body') return { field, label };
      const [from = null, to = null] = [before, after].map((spec) => {
        const value = optionValuesOf(spec)[field];
        return value === undefined ? null : (type as ValueType).describe(value);
      });
      return toChange(field, label, from, to);
    }),
    ...(patch.path !== undefined && !action ? [{ field: 'path', label: 'PATH' }] : []),
  ];
}

const PLAIN_FIELDS = new Set<string>([
  'queue',
  'runAt',
  'after',
  'afterEnd',
  ...JOB_OPTION_LIST.flatMap(({ field, type }) =>
    ['word', 'choice', 'switch'].includes(type.shape) ? field : [],
  ),
]);

/** Free text is only named. A secret that an edit has taken out of a command must not live on in the journal. */
export function describeForJournal(changes: EditedField[]): string {
  return changes
    .map(({ field, label, ...values }) =>
      describeEditedField({ field, label, ...(PLAIN_FIELDS.has(field) && values) }),
    )
    .join('. ');
}
