import { exactDuration, formatCommand } from '@lull/core/internal/contract';
import type { JobSpec } from '@lull/core/internal/contract';
import { needDraftOf } from './need-draft.ts';
import { BLANK_SPEC, readSpec } from './spec-draft.ts';
import type { SpecDraft } from './spec-draft.ts';

const spansLines = ([, value]: [string, string]): boolean => /[\r\n]/.test(value);

/** Variables that a field of one a line cannot hold. */
export function unshownVariables(spec: JobSpec): [string, string][] {
  return Object.entries(spec.env ?? {}).filter(spansLines);
}

function kindOf({ workflow, batch, http }: JobSpec): SpecDraft['kind'] {
  if (workflow) return 'workflow';
  if (batch !== undefined) return 'batch';
  return http ? 'http' : 'command';
}

export function draftOf(spec: JobSpec): SpecDraft {
  const { command = '', http, batch, workflow } = spec;
  return {
    kind: kindOf(spec),
    workflow: workflow?.text ?? '',
    batch: batch ?? '',
    command: formatCommand(command),
    url: http?.url ?? '',
    method: http?.method ?? '',
    headers: http?.headers?.map((pair) => pair.join(': ')).join('\n') ?? '',
    body: http?.body ?? '',
    name: spec.name ?? '',
    queue: spec.queue ?? BLANK_SPEC.queue,
    priority: spec.priority ?? BLANK_SPEC.priority,
    cwd: spec.cwd ?? '',
    shell: spec.shell ?? '',
    stdin: spec.stdin ?? '',
    attempts: String(spec.attempts ?? ''),
    backoff: exactDuration(spec.backoffMs),
    timeout: exactDuration(spec.timeoutMs),
    onCrash: spec.onCrash ?? '',
    env: Object.entries(spec.env ?? {})
      .filter((pair) => !spansLines(pair))
      .map((pair) => pair.join('='))
      .join('\n'),
    envFile: spec.envFile ?? '',
    needs: spec.needs?.map(needDraftOf) ?? [],
  };
}

/** The entries of `after` that differ from `before`, with undefined for one that went. */
export function changes<Value extends object>(before: Value, after: Value): Partial<Value> {
  const keys = Object.keys({ ...before, ...after }) as (keyof Value)[];
  const changed = keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  return Object.fromEntries(changed.map((key) => [key, after[key]])) as Partial<Value>;
}

/**
 * The stored spec with only what was changed in the form, or undefined if nothing was. Reading the form
 * alone would turn a list of words into a shell line, and drop all that has no field.
 */
export function editSpec(stored: JobSpec, typed: JobSpec): JobSpec | undefined {
  const untouched = readSpec(draftOf(stored)).spec;
  const changed = changes(untouched, typed);
  if (Object.keys(changed).length === 0) return undefined;

  const spec = { ...stored, ...changed };
  if (stored.http && untouched.http && typed.http)
    spec.http = { ...stored.http, ...changes(untouched.http, typed.http) };
  if (stored.workflow && typed.workflow) spec.workflow = { ...stored.workflow, ...typed.workflow };
  if (stored.workflow && !typed.workflow && !typed.command) spec.path = undefined;
  if (stored.command && !typed.command) Object.assign(spec, { path: undefined, stdin: undefined });
  if (typed.workflow) spec.env = undefined;
  const unshown = unshownVariables(stored);
  if ('env' in changed && !typed.batch && !typed.workflow && unshown.length > 0)
    spec.env = { ...Object.fromEntries(unshown), ...typed.env };
  return spec;
}
