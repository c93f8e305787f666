import { FolderSync, Globe, SquareTerminal, Workflow } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import type { FieldErrors } from '../data/fields.ts';
import { Disclosure } from '../ui/disclosure.tsx';
import { Field, Select } from '../ui/fields.tsx';
import type { Bind } from '../ui/form.tsx';
import { PathField } from '../ui/path-field.tsx';
import { Segments } from '../ui/segments.tsx';
import { WorkflowFields } from './workflow-fields.tsx';
import { BatchChoice } from './batch-choice.tsx';
import { RunFields } from './run-fields.tsx';
import type { SpecDraft } from './spec-draft.ts';

const KINDS = [
  [
    'command',
    <>
      <SquareTerminal /> Shell line
    </>,
  ],
  [
    'http',
    <>
      <Globe /> HTTP request
    </>,
  ],
  [
    'batch',
    <>
      <FolderSync /> Batch
    </>,
  ],
  [
    'workflow',
    <>
      <Workflow /> Workflow
    </>,
  ],
] as const;
const ITSELF = {
  command: 'The command itself',
  http: 'The request itself',
  batch: 'After the batch',
  workflow: 'After the workflow',
};
export const PRIORITY_OPTIONS = [
  ['high', 'High'],
  ['normal', 'Normal'],
  ['low', 'Low'],
] as const;

/** Every other field is under the disclosure. */
const IN_VIEW = new Set([
  'kind',
  'workflow',
  'batch',
  'command',
  'url',
  'method',
  'headers',
  'body',
  'name',
  'queue',
  'priority',
  'cwd',
]);

/** Whether anything under the disclosure is filled in, and so must not start out hidden. */
export function usesMoreOptions<Draft extends SpecDraft>(draft: Draft, blank: Draft): boolean {
  return Object.entries(draft).some(
    ([field, value]) =>
      !IN_VIEW.has(field) && JSON.stringify(value) !== JSON.stringify(blank[field as keyof Draft]),
  );
}

function RequestFields({ bind }: { bind: Bind<SpecDraft> }): ReactNode {
  return (
    <>
      <div className="grid grid-cols-[6rem_1fr] gap-3">
        <Field code label="Method" placeholder={bind.body.value ? 'POST' : 'GET'} {...bind.method} />
        <Field code label="URL" placeholder="https://" {...bind.url} />
      </div>
      <Field
        code
        lines={2}
        label="Headers"
        hint="Name: value, one a line. $NAME stands for a variable or a value in the env file."
        {...bind.headers}
      />
      <Field code lines={2} label="Body" {...bind.body} />
    </>
  );
}

interface Props {
  bind: Bind<SpecDraft>;
  errors: FieldErrors<SpecDraft>;
  startExpanded: boolean;
  /** The form has a name of its own, which comes first and which the jobs take. */
  ofSchedule?: boolean;
  /** More fields for under the disclosure. */
  children?: ReactNode;
}

/** The fields of a `SpecDraft`, for any form that says what to run and how. */
export function SpecFields({ bind, errors, startExpanded, ofSchedule, children }: Props): ReactNode {
  const queue = bind.queue;
  const names = useRead('queues.list', {}).data?.map(({ name }) => name) ?? [];
  const queues = [...new Set([...names, queue.value])].map((name) => [name, name] as const);
  const kind = bind.kind.value;

  const [expanded, setExpanded] = useState(startExpanded);
  const hidesError = Object.entries(errors).some(([field, error]) => error && !IN_VIEW.has(field));
  if (hidesError && !expanded) setExpanded(true);

  return (
    <>
      <Segments label="Kind of job" options={KINDS} {...bind.kind} />
      {kind === 'command' && (
        <>
          <Field
            first={!ofSchedule}
            code
            lines={2}
            label="Command"
            placeholder="What you would type in a terminal"
            {...bind.command}
          />
          <PathField kind="folder" label="Folder" placeholder="Your home folder" {...bind.cwd} />
        </>
      )}
      {kind === 'http' && <RequestFields bind={bind} />}
      {kind === 'batch' && <BatchChoice {...bind.batch} />}
      {kind === 'workflow' && <WorkflowFields text={bind.workflow} cwd={bind.cwd} />}
      <div className="grid grid-cols-[2fr_1fr_1fr] gap-3">
        <Field
          label={ofSchedule ? 'Job title' : 'Name'}
          placeholder={ofSchedule ? 'The schedule’s name' : ITSELF[kind]}
          {...bind.name}
        />
        <Select label="Queue" options={queues} {...queue} />
        <Select label="Priority" options={PRIORITY_OPTIONS} {...bind.priority} />
      </div>
      <Disclosure label="More options" expanded={expanded} onChange={setExpanded} />
      {expanded && (
        <>
          <RunFields bind={bind} />
          {children}
        </>
      )}
    </>
  );
}
