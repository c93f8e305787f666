import { batchJob, FILTER_FIELDS } from '@lull/core/internal/contract';
import type { Queue, Starter } from '@lull/core/internal/contract';
import { desktop } from '../../data/connection.ts';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import type { FieldErrors } from '../../data/fields.ts';
import { ShellScope } from '../../editor/shell-field.tsx';
import { JobWarnings } from '../../job-form/job-warnings.tsx';
import { RunFields } from '../../job-form/run-fields.tsx';
import { shellSettingsOf } from '../../job-form/shell-settings.ts';
import { PRIORITY_OPTIONS } from '../../job-form/spec-fields.tsx';
import { describeRules } from '../queues/rule-sentences.ts';
import { Disclosure } from '../../ui/disclosure.tsx';
import { Checkbox, Field, Select } from '../../ui/fields.tsx';
import type { Bind, Binding } from '../../ui/form.tsx';
import { PathField } from '../../ui/path-field.tsx';
import { jobDraftOf } from './batch-draft.ts';
import { HaltField } from './halt-field.tsx';
import type { BatchDraft } from './batch-draft.ts';
import { CommandFields } from './command-fields.tsx';
import { FilterFields } from './filter-fields.tsx';
import { ListFields, ListOptions, SourceChoice } from './list-fields.tsx';
import type { ResultDraft } from './result-draft.ts';
import { ResultFields } from './result-fields.tsx';
import { StarterChoice } from './starter-choice.tsx';

const ALWAYS_VISIBLE = new Set([
  'folder',
  'command',
  'globs',
  'excludes',
  'queue',
  'resultsFolder',
  'resultName',
  ...FILTER_FIELDS,
  'listText',
  'listFile',
  'url',
  'method',
  'headers',
  'body',
]);

function labelQueue({ name, when, hours }: Queue): string {
  if (name === 'idle' && when === 'idle') return 'When I am away';
  return name === 'default' && when === 'always' && hours.length === 0 ? 'Now' : `In the queue ${name}`;
}

function QueueChoice(choice: Binding<string>): ReactNode {
  const queues = useRead('queues.list', {}).data ?? [];
  const chosen = queues.find(({ name }) => name === choice.value);
  const options = queues.map((queue): [string, string] => [queue.name, labelQueue(queue)]);
  if (!chosen) options.push([choice.value, `In the queue ${choice.value}`]);
  const hint = chosen && describeRules(chosen) + (chosen.paused ? ' The queue is paused.' : '');
  return <Select label="When" options={options} hint={hint} {...choice} />;
}

interface Props {
  draft: BatchDraft;
  bind: Bind<BatchDraft>;
  errors: FieldErrors<BatchDraft>;
  /** Given while the command is folded away. */
  onUnfold: (() => void) | undefined;
  onResults: (results: ResultDraft) => void;
  /** Undefined for an existing batch, whose name and starting point cannot be changed. */
  onStarter?: (starter: Starter | undefined) => void;
}

export function BatchFields({ draft, bind, errors, onUnfold, onResults, onStarter }: Props): ReactNode {
  const hasError = Object.entries(errors).some(([field, error]) => error && !ALWAYS_VISIBLE.has(field));
  const isOfList = draft.source !== 'folder';
  const isNew = onStarter !== undefined;
  const noun = isOfList ? 'line' : 'file';
  const job = jobDraftOf(draft);

  return (
    <ShellScope
      value={{ ...shellSettingsOf(job, bind.shell), items: { noun, hasColumns: job.colsep !== '' } }}
    >
      <SourceChoice bind={bind} isNew={isNew} />
      {isOfList ? (
        <ListFields bind={bind} isNew={isNew} />
      ) : (
        <PathField
          first
          kind="folder"
          label="Folder"
          placeholder={
            desktop ? 'Drop a folder here, or choose one' : 'A full path, or one that starts with ~'
          }
          {...bind.folder}
        />
      )}
      {onStarter && !isOfList && <StarterChoice chosen={bind.starter.value} onChoose={onStarter} />}
      <CommandFields job={job} bind={bind} noun={noun} onUnfold={onUnfold} />
      <QueueChoice {...bind.queue} />
      <ResultFields draft={job} bind={bind} onChange={onResults} />
      {!isOfList && (
        <>
          <div className="grid grid-cols-2 gap-3">
            <Field
              code
              label="Only these files"
              placeholder="All files"
              hint="Such as *.jpg, *.png"
              {...bind.globs}
            />
            <Field
              code
              label="Leave out"
              placeholder="Nothing"
              hint="Such as *.tmp, Exports"
              {...bind.excludes}
            />
          </div>
          <div className="flex flex-wrap gap-x-5 gap-y-1">
            <Checkbox label="Include hidden files" {...bind.hidden} />
            <Checkbox label="Watch the folder for new files" {...bind.watch} />
          </div>
          <FilterFields bind={bind} />
        </>
      )}
      <JobWarnings draft={isOfList ? { ...job, cwd: draft.listFolder } : job} schema={batchJob} />
      <Disclosure label="More options" hasError={hasError}>
        <div className="grid grid-cols-[2fr_1fr] gap-3">
          {onStarter && <Field label="Name" placeholder="Chosen by Lull" {...bind.title} />}
          <Select label="Priority" options={PRIORITY_OPTIONS} {...bind.priority} />
        </div>
        <HaltField {...bind.haltAfter} />
        <Checkbox label={`Process every ${noun} each time, including those already done`} {...bind.again} />
        {isOfList ? (
          <ListOptions bind={bind} />
        ) : (
          <>
            <Checkbox label="Process a file again when it is moved or renamed" {...bind.redoMoved} />
            <PathField
              kind="folder"
              label="Run the command in"
              placeholder="The chosen folder"
              {...bind.cwd}
            />
          </>
        )}
        <RunFields omit="out" bind={{ ...bind, kind: { ...bind.kind, value: job.kind } }} />
      </Disclosure>
    </ShellScope>
  );
}
