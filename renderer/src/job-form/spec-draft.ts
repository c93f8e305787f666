import { jobSpec, LullError, messageOf } from '@lull/core/internal/contract';
import type { JobSpec, OnCrash, Priority } from '@lull/core/internal/contract';
import { FieldReader, positiveDuration, trimmed, wholeNumber } from '../data/fields.ts';
import type { FieldErrors } from '../data/fields.ts';
import { readNeed } from './need-draft.ts';
import type { NeedDraft } from './need-draft.ts';

/** What to run and how, as typed. A blank field leaves the choice to the engine. */
export interface SpecDraft {
  kind: 'command' | 'http' | 'batch' | 'workflow';
  workflow: string;
  batch: string;
  command: string;
  url: string;
  method: string;
  headers: string;
  body: string;
  name: string;
  queue: string;
  priority: Priority;
  cwd: string;
  shell: string;
  stdin: string;
  attempts: string;
  backoff: string;
  timeout: string;
  onCrash: OnCrash | '';
  env: string;
  envFile: string;
  needs: NeedDraft[];
}

export const BLANK_SPEC: SpecDraft = {
  kind: 'command',
  workflow: '',
  batch: '',
  command: '',
  url: '',
  method: '',
  headers: '',
  body: '',
  name: '',
  queue: 'default',
  priority: 'normal',
  cwd: '',
  shell: '',
  stdin: '',
  attempts: '',
  backoff: '',
  timeout: '',
  onCrash: '',
  env: '',
  envFile: '',
  needs: [],
};

/** Each line split at its first separator. */
function pairs(text: string, separator: string, example: string): [string, string][] {
  return text.split('\n').flatMap((line, index): [string, string][] => {
    if (line.trim() === '') return [];
    const at = line.indexOf(separator);
    if (at < 0)
      throw new LullError(
        'invalid',
        `Line ${index + 1} has no "${separator}".`,
        `Write each like ${example}`,
      );
    return [[line.slice(0, at).trim(), line.slice(at + 1)]];
  });
}

function readRequest(draft: SpecDraft, fields: FieldReader<SpecDraft>): JobSpec['http'] {
  return {
    url: fields.required('url', 'Give the address to request, such as https://example.com/ping.'),
    method: fields.optional('method', (text) => text.trim().toUpperCase()),
    headers: fields.optional('headers', (text) =>
      pairs(text, ':', 'Accept: application/json').map(([name, value]): [string, string] => [
        name,
        value.trim(),
      ]),
    ),
    body: draft.body || undefined,
  };
}

function readWork(draft: SpecDraft, fields: FieldReader<SpecDraft>): JobSpec {
  if (draft.kind === 'batch') return { batch: fields.required('batch', 'Choose the batch to run again.') };
  if (draft.kind === 'workflow') {
    fields.required('workflow', 'Write the workflow to start.');
    return { workflow: { text: draft.workflow }, cwd: fields.optional('cwd', trimmed) };
  }
  const surroundings = {
    timeoutMs: fields.optional('timeout', positiveDuration),
    env: fields.optional('env', (text) => Object.fromEntries(pairs(text, '=', 'NAME=value'))),
    envFile: fields.optional('envFile', trimmed),
  };
  if (draft.kind === 'http') return { http: readRequest(draft, fields), ...surroundings };
  return {
    command: fields.required('command', 'Give a command to run, as you would type it in a shell.'),
    cwd: fields.optional('cwd', trimmed),
    shell: fields.optional('shell', trimmed),
    stdin: draft.stdin || undefined,
    ...surroundings,
  };
}

function readNeeds({ needs }: SpecDraft, fields: FieldReader<SpecDraft>): JobSpec['needs'] {
  try {
    return needs.length > 0 ? needs.map(readNeed) : undefined;
  } catch (error) {
    fields.refuse('needs', messageOf(error));
    return undefined;
  }
}

/** The spec is only to be used when there are no errors. */
export function readSpec(draft: SpecDraft): { spec: JobSpec; errors: FieldErrors<SpecDraft> } {
  const fields = new FieldReader(draft);
  // A workflow's steps have attempts of their own, and the engine refuses any for the whole.
  const retries = draft.kind !== 'workflow';
  const spec: JobSpec = {
    ...readWork(draft, fields),
    name: fields.optional('name', trimmed),
    queue: draft.queue,
    priority: draft.priority,
    attempts: retries ? fields.optional('attempts', wholeNumber) : undefined,
    backoffMs: retries ? fields.optional('backoff', positiveDuration) : undefined,
    onCrash: draft.onCrash || undefined,
    needs: readNeeds(draft, fields),
  };

  for (const { path, message } of jobSpec.safeParse(spec).error?.issues ?? []) {
    const field = String(path[0] === 'http' ? path[1] : path[0]).replace(/Ms$/, '') as keyof SpecDraft;
    const subject = field === 'headers' ? `Header ${Number(path[2]) + 1}` : 'This';
    fields.refuse(field, `${subject} ${message}.`);
  }
  return { spec, errors: fields.errors };
}
