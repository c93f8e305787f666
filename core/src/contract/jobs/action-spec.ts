import { LullError } from '../base/errors.ts';
import type { ValuesOf } from '../options/option-table.ts';
import { ACTIONS, JOB_OPTION_LIST, type Action, type JobOptionsFor } from './options.ts';
import type { JobSpec } from './spec.ts';

/** A spec with exactly one action, and only the options which that action uses. */
export type ActionSpec = {
  [A in Action]: { action: A; path?: string | undefined } & Record<A, NonNullable<JobSpec[A]>> &
    ValuesOf<JobOptionsFor<'job' | 'planning' | 'payload', A>>;
}[Action];

export function actionOf(spec: { [A in Action]?: unknown }): Action | undefined {
  return ACTIONS.find((action) => spec[action] !== undefined);
}

/** Drops the options that the action ignores, and throws for one that it refuses. */
export function toActionSpec(spec: JobSpec): ActionSpec {
  const [action, second] = ACTIONS.filter((each) => spec[each] !== undefined);
  if (!action || second) {
    const message = 'A job is a command, an HTTP request, a pass over a batch or a workflow.';
    throw new LullError('invalid', message, 'Give exactly one of them.');
  }
  const kept: Record<string, unknown> = { ...spec, action };
  for (const { field, key, actions } of JOB_OPTION_LIST) {
    if (actions[action] === 'refuses' && kept[field] !== undefined) {
      const hint = `Give "${key}" to its steps, in the file.`;
      throw new LullError('invalid', `A workflow as a whole has no ${key}.`, hint);
    }
    if (actions[action] !== 'uses') delete kept[field];
  }
  return kept as ActionSpec;
}
