import type { ReactNode } from 'react';
import { Select } from '../../ui/fields.tsx';
import type { Bind } from '../../ui/form.tsx';
import { editorOf, REPEATS } from './timing-draft.ts';
import type { TimingDraft } from './timing-draft.ts';

const OPTIONS = REPEATS.map((repeat) => [repeat, editorOf(repeat).label] as const);

interface Props {
  bind: Bind<TimingDraft>;
  onRepeat: (repeat: TimingDraft['repeat']) => void;
}

export function TimingFields({ bind, onRepeat }: Props): ReactNode {
  const { beside, below } = editorOf(bind.repeat.value);
  return (
    <>
      <div className="grid auto-cols-fr grid-flow-col grid-cols-[12rem] gap-3">
        <Select label="Repeat" options={OPTIONS} value={bind.repeat.value} onChange={onRepeat} />
        {beside?.(bind)}
      </div>
      {below?.(bind)}
    </>
  );
}
