import { actionOf, JOB_OPTION_LIST, optionValuesOf, patchSpec } from '@lull/core/internal/contract';
import type { JobSpec, SpecPatch } from '@lull/core/internal/contract';
import { draftOf, readSpec } from './spec-draft.ts';

/** The entries of `after` that differ from `before`, with undefined for one that was removed. */
export function changes<Value extends object>(before: Value, after: Value): Partial<Value> {
  const keys = Object.keys({ ...before, ...after }) as (keyof Value)[];
  const changed = keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  return Object.fromEntries(changed.map((key) => [key, after[key]])) as Partial<Value>;
}

/**
 * The stored spec with only the changes that were made in the form, or undefined if there are none. Saving the
 * form's own spec would turn a list of words into a shell line, and would drop the PATH and a workflow's file name.
 * The changes are applied to `current`, which keeps what was changed elsewhere since the form opened.
 */
export function editSpec(stored: JobSpec, typed: JobSpec, current = stored): JobSpec | undefined {
  const [opened, values] = [optionValuesOf(readSpec(draftOf(stored)).spec), optionValuesOf(typed)];
  const changed: SpecPatch = changes(opened, values);
  if (Object.keys(changed).length === 0) return undefined;

  // With another action the form shows other fields, and an option that it does not show must not stay set.
  const isNewAction = actionOf(typed) !== actionOf(stored);
  const cleared = JOB_OPTION_LIST.filter(
    ({ field }) => values[field] === undefined && (isNewAction || field in changed),
  );
  return patchSpec(current, {
    ...changed,
    ...Object.fromEntries(cleared.map(({ field }) => [field, null])),
    workflow: changed.workflow && { ...current.workflow, ...changed.workflow },
  });
}
