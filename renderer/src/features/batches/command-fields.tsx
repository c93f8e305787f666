import type { ItemNoun } from '@lull/core/internal/contract';
import type { ReactNode } from 'react';
import { ShellField } from '../../editor/shell-field.tsx';
import { ShellOptionFields } from '../../job-form/shell-option-fields.tsx';
import { Field } from '../../ui/fields.tsx';
import type { Bind } from '../../ui/form.tsx';
import { Link } from '../../ui/link.tsx';
import type { BatchDraft } from './batch-draft.ts';
import { lacksLongestSide, longestSideOf, withLongestSide } from './longest-side.ts';
import { Placeholders } from './placeholders.tsx';

interface Props {
  job: BatchDraft;
  bind: Bind<BatchDraft>;
  noun: ItemNoun;
  /** Given while the command is folded away. */
  onUnfold: (() => void) | undefined;
}

/** The command with its placeholders. Of a ready-made one it shows only the picture's size, until asked. */
export function CommandFields({ job, bind, noun, onUnfold }: Props): ReactNode {
  const placeholders = <Placeholders noun={noun} hasColumns={job.colsep !== ''} />;
  if (job.kind !== 'command') return placeholders;
  const side = job.isReadyMade ? longestSideOf(job.command) : null;
  const isOfSide = side !== null && lacksLongestSide(job.command);
  return (
    <>
      {side !== null && (
        <div className="w-56">
          <Field
            label="Longest side"
            value={side}
            error={isOfSide ? bind.command.error : undefined}
            onChange={(typed) => bind.command.onChange(withLongestSide(job.command, typed))}
            action={<span className="self-center text-muted">pixels</span>}
          />
        </div>
      )}
      {onUnfold ? (
        <p className="-mt-1.5 text-small text-muted">
          {side !== null && 'A smaller picture keeps its size. '}
          <Link onPress={onUnfold}>Show the command</Link>
        </p>
      ) : (
        <>
          <ShellField
            purpose="command"
            first={job.isReadyMade}
            lines={2}
            label="Command"
            placeholder={`Runs once for each ${noun}`}
            {...bind.command}
            error={isOfSide ? undefined : bind.command.error}
          />
          {placeholders}
          <ShellOptionFields draft={job} bind={bind} />
        </>
      )}
    </>
  );
}
