import { useState } from 'react';
import type { ReactNode } from 'react';
import { Field } from '../../ui/fields.tsx';
import type { Bind } from '../../ui/form.tsx';
import { Link } from '../../ui/link.tsx';
import { PathField } from '../../ui/path-field.tsx';
import type { BatchDraft } from './batch-draft.ts';
import { endingOf, joinOut, withEnding, withResultsFolder } from './result-draft.ts';
import type { ResultDraft } from './result-draft.ts';

interface Props {
  draft: BatchDraft;
  bind: Bind<BatchDraft>;
  onChange: (results: ResultDraft) => void;
}

function describeFolder({ resultsFolder, resultName, kind, cwd, out, isReadyMade }: BatchDraft): string {
  const isInside = resultsFolder !== '' && !/^(?:[~/\\]|\w:)/.test(resultsFolder);
  return [
    isInside && `It is within ${cwd || 'the chosen folder'}.`,
    resultsFolder !== '' && /\{(?:reldir|rel|dir)\}/.test(resultName) && 'Subfolders are mirrored.',
    kind === 'command' &&
      (isReadyMade
        ? 'Only a whole result is kept.'
        : 'The command writes to {out}, and only a whole result is kept.'),
    kind === 'http' &&
      (out === '' ? 'To download, choose a folder.' : 'Each response is saved there once it is whole.'),
  ]
    .filter(Boolean)
    .join(' ');
}

/** Where a batch's results go: a folder and an ending, or on request a pattern for each one's path. */
export function ResultFields({ draft, bind, onChange }: Props): ReactNode {
  const [isAsked, setAsked] = useState(false);
  const ending = endingOf(draft.resultName);
  const showsPattern = isAsked || ending === null || bind.resultName.error !== undefined;
  const isBeside = draft.resultsFolder === '' && joinOut(draft) !== '';
  return (
    <fieldset aria-label="Results" className="flex min-w-0 flex-col gap-1">
      <div className={`grid gap-3 ${showsPattern ? '' : 'grid-cols-[minmax(0,1fr)_6rem]'}`}>
        <PathField
          kind="folder"
          label="Put results in"
          placeholder={isBeside ? 'Beside each file' : 'No results folder'}
          {...bind.resultsFolder}
          onChange={(folder) => {
            bind.resultsFolder.onChange(folder);
            onChange(withResultsFolder(draft, folder));
          }}
        />
        {showsPattern ? (
          <Field
            code
            label="Path of each result"
            {...bind.resultName}
            onChange={(name) => {
              setAsked(true);
              bind.resultName.onChange(name);
            }}
          />
        ) : (
          <Field
            code
            label="Ending"
            placeholder="The same"
            value={ending}
            onChange={(typed) => bind.resultName.onChange(withEnding(draft.resultName, typed))}
          />
        )}
      </div>
      <p className="text-small text-muted">
        {describeFolder(draft)}{' '}
        {!showsPattern && <Link onPress={() => setAsked(true)}>Edit the pattern</Link>}
      </p>
    </fieldset>
  );
}
