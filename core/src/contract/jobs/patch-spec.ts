import { withoutUndefined, type ChangesOf } from '../options/option-table.ts';
import { actionOf } from './action-spec.ts';
import { ACTIONS } from './job-option.ts';
import { JOB_OPTION_LIST, soleActionOf, type JOB_OPTIONS } from './options.ts';
import { optionValuesOf, type JobSpec } from './spec.ts';

/** Changes to a spec: at most one new action, and options, of which null unsets one. */
export type SpecPatch = ChangesOf<typeof JOB_OPTIONS> &
  Pick<JobSpec, 'command' | 'batch' | 'workflow' | 'path'> & { http?: { url: string } | undefined };

/**
 * Applies the patch and keeps the rest. A new action replaces the old one, and drops the options that only the old
 * one used. A new spec is a patch of `{}`.
 */
export function patchSpec(earlier: JobSpec, patch: SpecPatch): JobSpec {
  const action = actionOf(patch) ?? actionOf(earlier);
  const keepsPath = action === 'command' || action === actionOf(earlier);
  const values = { ...optionValuesOf(earlier), ...withoutUndefined(patch) };
  const spec: Record<string, unknown> = { path: patch.path ?? (keepsPath ? earlier.path : undefined) };
  const http: Record<string, unknown> = { url: (patch.http ?? earlier.http)?.url };

  for (const option of JOB_OPTION_LIST) {
    const isDropped = action && option.actions[action] === 'ignores' && soleActionOf(option);
    if (!isDropped)
      (option.target === 'request' ? http : spec)[option.field] = values[option.field] ?? undefined;
  }
  if (action) spec[action] = action === 'http' ? withoutUndefined(http) : (patch[action] ?? earlier[action]);
  return withoutUndefined(spec);
}

const differs = (one: unknown, other: unknown): boolean => JSON.stringify(one) !== JSON.stringify(other);

/** The patch that makes `later` of `earlier`, and touches nothing that the two share. */
export function diffSpecs(earlier: JobSpec, later: JobSpec): SpecPatch {
  const [before, after] = [earlier, later].map((spec): Record<string, unknown> => ({
    ...optionValuesOf(spec),
    http: spec.http && { url: spec.http.url },
  }));
  const changed = (fields: readonly string[], ifUnset?: null): [string, unknown][] =>
    fields.flatMap((field) =>
      differs(before?.[field], after?.[field]) ? [[field, after?.[field] ?? ifUnset]] : [],
    );
  const options = JOB_OPTION_LIST.map(({ field }) => field);
  return withoutUndefined(Object.fromEntries([...changed([...ACTIONS, 'path']), ...changed(options, null)]));
}
