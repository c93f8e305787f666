import { LIST_SETTINGS } from '@lull/core/internal/contract';
import { Globe, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { RequestFields } from '../../job-form/spec-fields.tsx';
import { Checkbox, Field } from '../../ui/fields.tsx';
import type { Bind } from '../../ui/form.tsx';
import { PathField } from '../../ui/path-field.tsx';
import { Segments } from '../../ui/segments.tsx';
import type { BatchDraft } from './batch-draft.ts';

const SOURCES = [
  ['folder', 'A folder'],
  ['paste', 'A pasted list'],
  ['file', 'A list file'],
] as const;

const ACTIONS = [
  ['command', 'Shell line', SquareTerminal],
  ['http', 'Download or HTTP request', Globe],
] as const;

/** A batch that exists stays a folder's or a list's. */
export function SourceChoice({ bind, isNew }: { bind: Bind<BatchDraft>; isNew: boolean }): ReactNode {
  if (!isNew && bind.source.value === 'folder') return null;
  return <Segments label="What it takes" options={isNew ? SOURCES : SOURCES.slice(1)} {...bind.source} />;
}

/** The list, the choice between a command and a request, and the request. */
export function ListFields({ bind, isNew }: { bind: Bind<BatchDraft>; isNew: boolean }): ReactNode {
  const hasLines = bind.hasLines.value;
  return (
    <>
      {bind.source.value === 'file' ? (
        <PathField
          kind="file"
          label="List file"
          placeholder="A text file, read again in each pass"
          {...bind.listFile}
        />
      ) : (
        <Field
          first
          code
          lines={4}
          label={hasLines ? 'More lines' : 'List'}
          placeholder={
            hasLines
              ? 'Leave it empty to go over the lines that the batch has'
              : 'One path, address or other text on each line'
          }
          {...bind.listText}
        />
      )}
      {!isNew && bind.source.value === 'paste' && bind.listText.value.trim() !== '' && (
        <Checkbox label="Remove the other lines, and cancel those that wait" {...bind.dropOthers} />
      )}
      <Segments label="For each line" options={ACTIONS} {...bind.kind} />
      {bind.kind.value === 'http' && (
        <RequestFields bind={bind} placeholder="The line itself, or an address with {} in it" />
      )}
    </>
  );
}

/** Under "More options". */
export function ListOptions({ bind }: { bind: Bind<BatchDraft> }): ReactNode {
  return (
    <>
      <div className="grid grid-cols-[2fr_1fr] gap-3">
        <PathField kind="folder" label="Working folder" placeholder="Your home folder" {...bind.listFolder} />
        <Field
          code
          label={LIST_SETTINGS.colsep.label}
          placeholder="None"
          hint="\t is a tab."
          {...bind.colsep}
        />
      </div>
      {bind.source.value === 'file' && (
        <Checkbox label="A NUL ends each line, in place of a line break" {...bind.zero} />
      )}
    </>
  );
}
