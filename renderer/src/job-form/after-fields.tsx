import { batchOfTarget, batchTarget, MAX_PAGE, UNFINISHED_STATES } from '@lull/core/internal/contract';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../data/calls.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Field, Select } from '../ui/fields.tsx';
import type { Binding } from '../ui/form.tsx';
import { findAfterError, NEW_AFTER } from './after-draft.ts';
import type { AfterDraft } from './after-draft.ts';

const JOBS_OFFERED = 50;
const TYPED = 'typed';

const ENDINGS = [
  ['after', 'has succeeded'],
  ['afterEnd', 'has ended in any way'],
] as const;

type Choice = readonly [value: string, text: string, group?: string];

function useChoices(): Choice[] {
  const jobs =
    useRead('jobs.list', { states: [...UNFINISHED_STATES], limit: JOBS_OFFERED }).data?.items ?? [];
  const batches = useRead('batches.list', { limit: MAX_PAGE }).data?.items ?? [];
  return [
    ['', 'Choose a job or a batch'],
    [TYPED, 'A job by its number…'],
    ...jobs.map(({ id, name }): Choice => [String(id), `Job ${id} · ${name}`, 'Jobs that have not ended']),
    ...batches.map(({ name }): Choice => [batchTarget(name), `Batch ${name}`, 'The pass of a batch']),
  ];
}

interface SentenceProps {
  draft: AfterDraft;
  number: number;
  error: string | undefined;
  onChange: (draft: AfterDraft) => void;
  onRemove: () => void;
}

function Sentence({ draft, number, error, onChange, onRemove }: SentenceProps): ReactNode {
  const { target, isTyped } = draft;
  const choices = useChoices();
  // The chosen job may have ended since, and must stay chosen.
  if (!isTyped && !choices.some(([value]) => value === target))
    choices.push([target, /^\d+$/.test(target) ? `Job ${target}` : `Batch ${batchOfTarget(target)}`]);
  return (
    <fieldset
      aria-label={`Other work ${number}`}
      className="grid min-w-0 grid-cols-[minmax(0,3fr)_minmax(0,2fr)_auto] items-start gap-x-2 gap-y-1.5 border-b pb-2.5 phone:fields-stacked"
    >
      <Select
        label={number === 1 ? 'Start after' : 'And after'}
        options={choices}
        value={isTyped ? TYPED : target}
        error={isTyped ? undefined : error}
        onChange={(value) =>
          onChange({ ...draft, isTyped: value === TYPED, target: value === TYPED ? '' : value })
        }
      />
      <Select
        label="Once it"
        options={ENDINGS}
        value={draft.field}
        onChange={(field) => onChange({ ...draft, field })}
      />
      <IconButton icon={X} label={`Remove other work ${number}`} className="mt-5.5" onPress={onRemove} />
      {isTyped && (
        <Field
          label="Job number"
          placeholder="12"
          value={target}
          error={error}
          onChange={(text) => onChange({ ...draft, target: text })}
        />
      )}
    </fieldset>
  );
}

export function AfterFields({ value: drafts, onChange, error }: Binding<AfterDraft[]>): ReactNode {
  return (
    <fieldset aria-label="After other work" className="flex min-w-0 flex-col gap-2">
      {drafts.map((draft, index) => (
        <Sentence
          key={index}
          draft={draft}
          number={index + 1}
          error={error && findAfterError(draft)}
          onChange={(changed) => onChange(drafts.with(index, changed))}
          onRemove={() => onChange(drafts.toSpliced(index, 1))}
        />
      ))}
      <div className="flex items-center gap-2">
        <Button small icon={Plus} onPress={() => onChange([...drafts, NEW_AFTER])}>
          Wait for other work
        </Button>
        <p className="text-small text-muted">
          {drafts.some(({ field }) => field === 'after')
            ? 'If that fails, this job is cancelled until that is retried.'
            : 'Another job, or the pass of a batch.'}
        </p>
      </div>
    </fieldset>
  );
}
