import { JOB_OPTIONS } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import type { FieldErrors } from '../data/fields.ts';
import { ShellField, ShellScope } from '../editor/shell-field.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Field, Select } from '../ui/fields.tsx';
import type { Bind } from '../ui/form.tsx';
import { Segments } from '../ui/segments.tsx';
import { WorkflowFields } from './workflow-fields.tsx';
import { BatchChoice } from './batch-choice.tsx';
import { KINDS } from './job-kinds.ts';
import { JobWarnings } from './job-warnings.tsx';
import { OptionField } from './option-fields.tsx';
import { RunFields } from './run-fields.tsx';
import { ShellOptionFields } from './shell-option-fields.tsx';
import { shellSettingsOf } from './shell-settings.ts';
import type { SpecDraft } from './spec-draft.ts';

const DEFAULT_NAMES = {
  command: 'The command itself',
  http: 'The request itself',
  batch: 'Named after the batch',
  workflow: 'Named after the workflow',
};
export const PRIORITY_OPTIONS = Object.entries(JOB_OPTIONS.priority.type.choices ?? {});

/** Every other field is under "More options". */
const ALWAYS_VISIBLE = new Set([
  'kind',
  'workflow',
  'batch',
  'command',
  'openedCommand',
  'pipefail',
  'errexit',
  'url',
  'method',
  'headers',
  'body',
  'name',
  'queue',
  'priority',
  'cwd',
]);

/** Whether anything under "More options" is filled in, so that it must start out expanded. */
export function usesMoreOptions<Draft extends SpecDraft>(draft: Draft, blank: Draft): boolean {
  return Object.entries(draft).some(
    ([field, value]) =>
      !ALWAYS_VISIBLE.has(field) &&
      field !== 'extraOptions' &&
      JSON.stringify(value) !== JSON.stringify(blank[field as keyof Draft]),
  );
}

export function RequestFields({
  bind,
  placeholder = 'https://',
}: {
  bind: Bind<SpecDraft>;
  placeholder?: string;
}): ReactNode {
  return (
    <>
      <div className="grid grid-cols-[6rem_1fr] gap-3">
        <OptionField
          option={JOB_OPTIONS.method}
          placeholder={bind.body.value ? 'POST' : 'GET'}
          {...bind.method}
        />
        <Field code label="URL" placeholder={placeholder} {...bind.url} />
      </div>
      <OptionField
        option={JOB_OPTIONS.headers}
        hint="Name: value, one on each line. $NAME stands for a variable or a value in the env file."
        {...bind.headers}
      />
      <OptionField option={JOB_OPTIONS.body} lines={2} {...bind.body} />
    </>
  );
}

interface Props {
  draft: SpecDraft;
  bind: Bind<SpecDraft>;
  errors: FieldErrors<SpecDraft>;
  startExpanded: boolean;
  /** A schedule's form starts with the schedule's name, which its jobs take by default. */
  ofSchedule?: boolean;
  /** More fields to show under "More options". */
  children?: ReactNode;
}

/** The fields of a `SpecDraft`, for the forms of a job and of a schedule. */
export function SpecFields({ draft, bind, errors, startExpanded, ofSchedule, children }: Props): ReactNode {
  const queue = bind.queue;
  const names = useRead('queues.list', {}).data?.map(({ name }) => name) ?? [];
  const queues = [...new Set([...names, queue.value])].map((name) => [name, name] as const);
  const kind = bind.kind.value;

  const hasError = Object.entries(errors).some(([field, error]) => error && !ALWAYS_VISIBLE.has(field));

  return (
    <ShellScope value={{ ...shellSettingsOf(draft, bind.shell), of: ofSchedule ? 'schedule' : undefined }}>
      <Segments label="Kind of job" options={KINDS} {...bind.kind} />
      {kind === 'command' && (
        <>
          <ShellField
            first={!ofSchedule}
            purpose="command"
            lines={2}
            label="Command"
            placeholder="A shell line, such as: rsync -a ~/work /mnt/backup"
            {...bind.command}
          />
          <ShellOptionFields draft={draft} bind={bind} />
          <OptionField option={JOB_OPTIONS.cwd} placeholder="Your home folder" {...bind.cwd} />
        </>
      )}
      {kind === 'http' && <RequestFields bind={bind} />}
      {kind === 'batch' && <BatchChoice {...bind.batch} />}
      {kind === 'workflow' && <WorkflowFields text={bind.workflow} cwd={bind.cwd} />}
      <div className="grid grid-cols-[2fr_1fr_1fr] gap-3 phone:grid-cols-2 phone:*:first:col-span-2">
        <Field
          label={ofSchedule ? 'Job title' : 'Name'}
          placeholder={ofSchedule ? 'The schedule’s name' : DEFAULT_NAMES[kind]}
          {...bind.name}
        />
        <Select label="Queue" options={queues} {...queue} />
        <Select label="Priority" options={PRIORITY_OPTIONS} {...bind.priority} />
      </div>
      <JobWarnings draft={draft} />
      <Disclosure label="More options" startExpanded={startExpanded} hasError={hasError}>
        <RunFields bind={bind} />
        {children}
      </Disclosure>
    </ShellScope>
  );
}
